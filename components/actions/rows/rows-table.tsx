import { clsx } from "clsx";
import { Check, Minus, Plus, UnfoldHorizontal, X } from "lucide-react";
import { useMemo, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { RowFinding, RowsPreview } from "@/lib/contract/actions/rows";
import { Portion } from "../values/portion";
import { Cell } from "./cell";
import { arrangeColumns, type Column, type Row } from "./columns";

const TINTS = { insert: "bg-good-soft/60", update: "", delete: "bg-stopped-soft/60" };
const CELL = "@max-xl:col-span-2 @max-xl:grid @max-xl:grid-cols-subgrid @max-xl:py-0.5 px-3 py-2";

/** Each row before and after. Where there is no room for the changed columns, a row is a list of its values. */
export function RowsTable({
  preview,
  rows,
  label,
}: {
  preview: RowsPreview;
  rows: Row[];
  label: string;
}) {
  const [unfolded, setUnfolded] = useState(false);
  const { shown, folded, isWide } = useMemo(() => arrangeColumns(preview, rows), [preview, rows]);
  const columns = unfolded ? [...shown, ...folded] : shown;
  const [first] = rows;
  if (!first) return null;
  const isMarked = "stands" in first || preview.verb !== "update";
  return (
    <div className={clsx("@container", isWide && "max-w-[35rem]")}>
      <Portion items={rows} noun="row" first={50}>
        {(drawn) => (
          <div
            role="group"
            aria-label={`${label}, scrolling`}
            tabIndex={0}
            className="relative overflow-x-auto -outline-offset-2"
          >
            <table aria-label={label} className="w-full text-left @max-xl:block">
              <thead className="@max-xl:hidden">
                <tr className="text-xs whitespace-nowrap">
                  {isMarked && (
                    <th className="w-px px-3">
                      <span className="sr-only">Row</span>
                    </th>
                  )}
                  {columns.map((column) => (
                    <Heading
                      key={column.name}
                      column={column}
                      isKey={preview.key.includes(column.name)}
                    />
                  ))}
                </tr>
              </thead>
              <tbody className="align-top @max-xl:grid @max-xl:grid-cols-[fit-content(40%)_minmax(0,1fr)]">
                {drawn.map((row, index) => (
                  <tr
                    key={index}
                    className={clsx(
                      "border-t @max-xl:col-span-2 @max-xl:grid @max-xl:grid-cols-subgrid @max-xl:gap-x-3 @max-xl:py-2 @max-xl:first:border-t-0",
                      !("stands" in row) && TINTS[preview.verb],
                    )}
                  >
                    {isMarked && (
                      <td className="py-2 pl-3 @max-xl:col-span-2 @max-xl:py-0.5">
                        <Mark row={row} />
                      </td>
                    )}
                    {columns.map((column) => (
                      <td
                        key={column.name}
                        className={clsx(CELL, "@xl:[&>div]:w-max @xl:[&>div]:max-w-80")}
                      >
                        <SafeText
                          className="text-muted wrap-anywhere @xl:hidden"
                          text={column.name}
                        />
                        <Cell row={row} column={column} />
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Portion>
      {folded.length > 0 && (
        <button
          type="button"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
          className="flex w-full items-center gap-2 border-t px-3 py-1.5 text-xs text-muted -outline-offset-2 hover:text-ink"
        >
          <UnfoldHorizontal className="size-3.5" />
          {unfolded ? "Hide" : "Show"} {plural(folded.length, "unchanged column")}
        </button>
      )}
    </div>
  );
}

function Heading({ column: { name, type }, isKey }: { column: Column; isKey: boolean }) {
  return (
    <th className="px-3 py-1.5 font-medium">
      <SafeText text={name} />
      <SafeText
        className="block text-[11px] font-normal text-muted"
        text={isKey ? `${type}, key` : type}
      />
    </th>
  );
}

function standingOf({ stands, before, after, found }: RowFinding): string {
  if (stands === "predicted") return !after ? "Deleted" : before ? "As predicted" : "Added";
  if (stands === "before") return !after ? "Still there" : before ? "Unchanged" : "Not added";
  return found ? "Differs" : "Gone";
}

function Mark({ row }: { row: Row }) {
  if ("stands" in row) {
    const holds = row.stands === "predicted";
    return (
      <Badge tone={holds ? "good" : "doubt"}>
        {holds ? <Check /> : <X />}
        {standingOf(row)}
      </Badge>
    );
  }
  return (
    <Badge tone={row.after ? "good" : "stopped"}>
      {row.after ? <Plus /> : <Minus />}
      {row.after ? "Add" : "Delete"}
    </Badge>
  );
}
