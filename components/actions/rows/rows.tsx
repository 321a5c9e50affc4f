import { Table2, TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { formatCount, plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { ActionDetail } from "@/lib/contract/console/console";
import type { Evidence } from "@/lib/contract/actions/evidence";
import { compareRows, UNLISTED, type Cells, type RowsPreview } from "@/lib/contract/actions/rows";
import { leadsWithEvidence } from "../detail/leads-with-evidence";
import { Frame } from "../views/frame";
import { RowsTable } from "./rows-table";
import { summaryOf, worstRowsFirst } from "./worst-rows";

const previewIn = ({ body }: Evidence) => body as unknown as RowsPreview;

export const rowsIn = (target: ActionDetail["target"]): RowsPreview | undefined =>
  target?.isRows ? previewIn(target.evidence) : undefined;

/** The target and what was found of it, if the latest check read the rows. */
export function rowsFound(detail: ActionDetail) {
  // Masked cells would all seem to be as predicted.
  if (!leadsWithEvidence(detail) || detail.action.masked) return null;
  const { target, investigation } = detail;
  const { source, observed, latest } = investigation;
  const read = source?.kind === "rows" && latest?.verdict !== "error";
  return read && target?.isRows && observed ? { predicted: target.evidence, observed } : null;
}

/** What the statement would do, which is what an approval is bound to. */
export function PredictedRows({ evidence }: { evidence: Evidence }) {
  const preview = previewIn(evidence);
  const rows = useMemo(() => worstRowsFirst(preview), [preview]);
  const note = (
    <>
      Worked out <Time at={evidence.observedAt} />, without running it
    </>
  );
  return (
    <Frame label={summaryOf(preview)} icon={Table2} note={note}>
      <Cautions preview={preview} />
      {preview.count === 0 && (
        <p className="px-3 py-2 text-muted">As the table stood then, it would do nothing.</p>
      )}
      <RowsTable preview={preview} rows={rows} label="Rows before and after" />
    </Frame>
  );
}

/** The same table once the rows have been read again, with those that are not as predicted first. */
export function ComparedRows({ predicted, observed }: Record<"predicted" | "observed", Evidence>) {
  const preview = previewIn(predicted);
  const [rows, held] = useMemo(() => {
    const all = compareRows(preview, observed.body as Cells[]);
    const holding = all.filter(({ stands }) => stands === "predicted");
    const others = all.filter(({ stands }) => stands !== "predicted");
    return [others.concat(holding), holding.length] as const;
  }, [preview, observed]);
  return (
    <>
      <p className="border-y bg-sunken/60 px-3 py-1.5 font-medium wrap-anywhere">
        {formatCount(held)} of {plural(rows.length, "row")} in <SafeText text={preview.table} /> as
        predicted
      </p>
      <Cautions preview={preview} />
      <RowsTable preview={preview} rows={rows} label="Rows predicted and found" />
    </>
  );
}

function carriedOn(cascades: RowsPreview["cascades"], kind: "delete" | "update") {
  const places = cascades
    .filter(({ does }) => does === kind)
    .map(
      ({ table, count }) => `${count ? plural(count, "row") : "any dependent rows"} of ${table}`,
    );
  // A key that is given the value that it has changes nothing.
  const does = kind === "delete" ? "also delete" : "may also change";
  return places.length > 0 && `Foreign keys ${does} ${places.join(", ")}.`;
}

function Cautions({ preview: { unlisted, triggers, cascades } }: { preview: RowsPreview }) {
  const cautions = [
    unlisted &&
      `The rows are not listed, as ${UNLISTED[unlisted]}. The gate cannot check them afterwards.`,
    carriedOn(cascades, "delete"),
    carriedOn(cascades, "update"),
    triggers.length > 0 &&
      `It sets off ${triggers.join(", ")}. What a trigger or a rule does cannot be predicted, and may change these rows or others.`,
  ].filter((caution) => typeof caution === "string");
  return cautions.map((caution) => (
    <p
      key={caution}
      className="flex gap-2 border-b bg-waiting-soft px-3 py-1.5 text-waiting wrap-anywhere last:border-b-0"
    >
      <TriangleAlert className="mt-0.5 size-4 shrink-0" />
      <SafeText text={caution} />
    </p>
  ));
}
