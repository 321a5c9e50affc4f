import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { plural } from "@/components/ui/text/format";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Table } from "@/components/ui/lists/table";
import { Tabs } from "@/components/ui/tabs";
import {
  DIMENSIONS,
  type Figure,
  type Insights,
  type Slice,
} from "@/lib/contract/console/insights";
import { FigureLink, meanWait, percent, stepName, type Counted } from "./figure";

const VIEWS = [...DIMENSIONS, "time"] as const;
const LABELS = { agent: "Agent", tool: "Tool", case: "Case", rule: "Rule", time: "Time" };
const TABS = VIEWS.map((value) => ({ value, label: LABELS[value] }));
const viewParser = parseAsStringLiteral(VIEWS).withDefault("case");

type Cell = (row: Counted) => ReactNode;

function count(figure: Figure): Cell {
  return function Count(row) {
    return <FigureLink of={row} figure={figure} />;
  };
}

function partOf(part: Figure, whole: Figure): Cell {
  return function Part(row) {
    if (!row.figures[whole]) return <span className="text-muted">–</span>;
    return (
      <>
        <FigureLink of={row} figure={part} /> <span className="text-muted">of</span>{" "}
        <FigureLink of={row} figure={whole} />
      </>
    );
  };
}

const COLUMNS: Record<string, Cell> = {
  Calls: count("calls"),
  Asked: (row) => (
    <>
      <FigureLink of={row} figure="asked" />{" "}
      <span className="inline-block w-10 text-xs text-muted">
        {percent(row.figures.asked, row.figures.calls)}
      </span>
    </>
  ),
  "Mean wait": (row) => (
    <FigureLink of={row} figure="waited">
      {meanWait(row.figures)}
    </FigureLink>
  ),
  Approved: count("approved"),
  Amended: count("amended"),
  Rejected: count("rejected"),
  Expired: count("unanswered"),
  "Writes verified": partOf("verified", "wrote"),
  "Doubt cleared": partOf("doubt_cleared", "doubted"),
};

const nameOf = ({ agent, tool, case: name, noCase, rule }: Slice) =>
  [agent, tool, name, noCase && "no case", rule].filter(Boolean).join(" · ");

interface BreakdownProps {
  insights: Insights;
  slice: Slice;
  onNarrow: (slice: Slice) => void;
}

export function Breakdown({
  insights: { from, to, by, series, step },
  slice,
  onNarrow,
}: BreakdownProps) {
  const [view, setView] = useQueryState("by", viewParser);
  const withCases = new Set(by.case.rows.flatMap((row) => (row.slice.case ? row.slice.tool : [])));
  const labelled = (own: Slice) => ({ ...own, noCase: own.noCase && withCases.has(own.tool) });
  const rows: (Counted & { name: ReactNode })[] =
    view === "time"
      ? series
          .filter(({ figures }) => figures.calls)
          .map(({ figures, ...stretch }) => ({
            name: <span className="whitespace-nowrap">{stepName(step, stretch.from)}</span>,
            figures,
            among: { ...slice, ...stretch },
          }))
          .reverse()
      : by[view].rows.map(({ slice: own, figures }) => ({
          name: <Name slice={labelled(own)} onClick={() => onNarrow(own)} />,
          figures,
          among: { ...slice, ...own, from, to },
        }));
  const more = view === "time" ? 0 : by[view].more;
  return (
    <Section
      title="Break it down"
      actions={<Tabs label="By" tabs={TABS} value={view} onChange={(it) => void setView(it)} />}
    >
      {rows.length === 0 ? (
        <p className="card p-3 text-muted">No rule decided any of these calls.</p>
      ) : (
        <Table label={`By ${view}`}>
          <thead>
            <tr>
              <th>{LABELS[view]}</th>
              {Object.keys(COLUMNS).map((title) => (
                <th key={title} className="text-right">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={JSON.stringify(row.among)}>
                <td className="sticky left-0 bg-surface">{row.name}</td>
                {Object.entries(COLUMNS).map(([title, cell]) => (
                  <td key={title} className="text-right whitespace-nowrap">
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {more > 0 && (
        <p className="text-xs text-muted">
          Not shown: {plural(more, "row")} that asked less. Pick an agent or a tool to see them.
        </p>
      )}
    </Section>
  );
}

function Name({ slice, onClick }: { slice: Slice; onClick: () => void }) {
  const { agent, tool, ...rest } = slice;
  return (
    <button
      type="button"
      title="Chart only this"
      onClick={onClick}
      className="min-h-6 w-max max-w-36 text-left wrap-anywhere hover:text-accent md:max-w-md"
    >
      <SafeText className="font-mono text-xs" text={agent ?? tool ?? ""} />
      {nameOf(rest) && (
        <span className={slice.noCase ? "text-muted" : undefined}>
          {" · "}
          <SafeText text={nameOf(rest)} />
        </span>
      )}
    </button>
  );
}
