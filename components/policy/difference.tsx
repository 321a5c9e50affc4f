import { clsx } from "clsx";
import { structuredPatch } from "diff";
import { useMemo } from "react";
import { SafeText } from "@/components/ui/safe-text";
import { withPlainLines } from "./use-draft";

const LONGEST_DIFF_MS = 1000;

interface Row {
  sign: string;
  /** Its line in the newer text. A removed line has none. */
  line: number | null;
  text: string;
}

function rowsOf({ lines, newStart }: { lines: string[]; newStart: number }): Row[] {
  let line = newStart;
  return lines
    .filter((row) => !row.startsWith("\\"))
    .map((row) => ({
      sign: row.charAt(0),
      line: row.startsWith("-") ? null : line++,
      text: row.slice(1),
    }));
}

const ended = (source: string) => source && `${withPlainLines(source).trimEnd()}\n`;

export function Difference({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(() => {
    const options = { context: 3, timeout: LONGEST_DIFF_MS };
    return structuredPatch("", "", ended(before), ended(after), "", "", options)?.hunks.map(rowsOf);
  }, [before, after]);

  if (!hunks) return <p className="text-muted">The two differ in too many lines to compare.</p>;
  if (hunks.length === 0) return <p className="text-muted">No line differs.</p>;
  return (
    <div
      role="group"
      aria-label="Difference"
      className="card divide-y overflow-hidden font-mono text-xs leading-5"
    >
      {hunks.map((rows, hunk) => (
        <div key={hunk} className="py-1">
          {rows.map(({ sign, line, text }, index) => (
            <div
              key={index}
              className={clsx(
                "flex gap-2 pr-2",
                sign === "+" && "bg-accent-soft",
                sign === "-" && "bg-stopped-soft",
              )}
            >
              <span className="w-9 shrink-0 text-right text-muted select-none">{line}</span>
              <span className="w-2 shrink-0 select-none">{sign}</span>
              <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
                <SafeText text={text} />
              </span>
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
