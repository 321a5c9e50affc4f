import { clsx } from "clsx";
import { useMemo } from "react";
import { SafeText } from "@/components/ui/text/safe-text";
import { differenceOf } from "@/lib/contract/policy/difference";

export function Difference({ before, after }: { before: string; after: string }) {
  const difference = useMemo(() => differenceOf(before, after), [before, after]);
  if (!difference)
    return <p className="text-muted">The two differ in too many lines to compare.</p>;
  const { hunks, elsewhere } = difference;
  if (hunks.length === 0) return <p className="text-muted">No line differs.</p>;
  return (
    <div role="group" aria-label="Difference" className="card divide-y overflow-hidden text-xs">
      {elsewhere.length > 0 && (
        <p className="bg-waiting-soft px-3 py-2 text-waiting wrap-anywhere">
          <SafeText text={`These lines also change ${elsewhere.join(", ")}.`} />
        </p>
      )}
      {hunks.map(({ place, rows }, hunk) => (
        <div key={hunk} role="group" aria-label={place} className="font-mono leading-5">
          <p className="bg-sunken px-3 py-0.5 font-semibold wrap-anywhere">
            <SafeText text={place} />
          </p>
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
              <SafeText className="min-w-0 whitespace-pre-wrap wrap-anywhere" text={text} />
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
