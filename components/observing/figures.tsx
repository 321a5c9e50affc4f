// An observed agent's counts. Each links to the actions that it counts.
import { withQuery } from "@/components/api/api";
import { Badge, Dot, StateBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { formatCount, plural } from "@/components/ui/text/format";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { SafeText } from "@/components/ui/text/safe-text";
import { Table } from "@/components/ui/lists/table";
import { STATE_TONES } from "@/components/ui/tone";
import { ADMITTED, type ObservedReport } from "@/lib/contract/actions/observing";
import type { State } from "@/lib/contract/actions/states";
import { WOULD_BE } from "./marks";

interface FigureProps {
  agent: string;
  report: ObservedReport;
}

const actionsOf = ({ agent, report }: FigureProps, filter: Record<string, string | undefined>) =>
  withQuery("/actions", { agent, observed: "any", from: report.from ?? undefined, ...filter });

const CARD = "hover:bg-sunken/60 -outline-offset-2";

export function WouldHave(props: FigureProps) {
  return (
    <ul className="grid grid-cols-2 gap-3 md:grid-cols-5">
      {ADMITTED.map((observed) => (
        <li key={observed} className="card overflow-hidden">
          <Link href={actionsOf(props, { observed })} className={`block p-3 ${CARD}`}>
            <span className="flex items-center gap-2 font-medium">
              <Dot tone={STATE_TONES[observed]} />
              {WOULD_BE[observed]}
            </span>{" "}
            <span className="text-3xl font-semibold tracking-tight">
              {formatCount(props.report.would[observed])}
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

const MEANINGS: Partial<Record<State, string>> = {
  verified: "The destination shows the effect",
  completed: "A read, or only the tool's own word",
  failed: "Nothing happened",
  resolved: "Closed by a person",
};

export function Endings(props: FigureProps) {
  const inDoubt = ({ state }: { state: State }) => Number(state === "unverified");
  const endings = props.report.endings.toSorted((a, b) => inDoubt(b) - inDoubt(a));
  return (
    <ul className="card divide-y overflow-hidden">
      {endings.map(({ state, reason, count }) => (
        <li key={`${state} ${reason}`}>
          <Link
            href={actionsOf(props, { state, reason: reason ?? undefined })}
            className={`flex items-center gap-2 px-3 py-2 ${CARD}`}
          >
            <StateBadge state={state} reason={reason} />{" "}
            <span className="min-w-0 flex-1 text-xs text-muted">{MEANINGS[state]}</span>{" "}
            <span className="font-semibold">{formatCount(count)}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Tools(props: FigureProps) {
  const { tools, would, otherTools } = props.report;
  const columns = ADMITTED.filter((state) => would[state] > 0);
  return (
    <>
      <Table label="Observed calls by tool">
        <thead>
          <tr>
            <th>Tool</th>
            {["Calls", ...columns.map((state) => WOULD_BE[state]), "Unverified"].map((heading) => (
              <th key={heading} className="text-right">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tools.map(({ tool, calls, would, unverified, listed, classified }) => {
            const cell = (heading: string, count: number, filter = {}) => (
              <Count
                key={heading}
                count={count}
                label={withMarks(`${tool}, ${heading.toLowerCase()}: ${formatCount(count)}`)}
                href={actionsOf(props, { tool, ...filter })}
              />
            );
            return (
              <tr key={tool}>
                <td>
                  <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
                    <SafeText className="max-w-80 truncate font-mono text-xs" text={tool} />
                    {!listed && <Badge tone="stopped">Not on its list</Badge>}
                    {!classified && <Badge tone="unknown">No entry</Badge>}
                  </span>
                </td>
                {cell("Calls", calls)}
                {columns.map((observed) => cell(WOULD_BE[observed], would[observed], { observed }))}
                {cell("Unverified", unverified, { state: "unverified" })}
              </tr>
            );
          })}
        </tbody>
      </Table>
      {otherTools > 0 && (
        <p className="text-muted">And {plural(otherTools, "tool")} with fewer calls.</p>
      )}
    </>
  );
}

function Count({ count, label, href }: { count: number; label: string; href: string }) {
  if (count === 0) return <td className="text-right text-muted">–</td>;
  return (
    <td className="text-right">
      <Link href={href} aria-label={label} className="link inline-block min-w-6 py-0.5">
        {formatCount(count)}
      </Link>
    </td>
  );
}
