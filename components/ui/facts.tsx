import type { ReactNode } from "react";
import { SafeText } from "./text/safe-text";

/** Labelled values. Those that are missing are left out, and strings are drawn as untrusted text. */
export function Facts({
  facts,
  className,
}: {
  facts: Record<string, ReactNode>;
  className: string;
}) {
  return (
    <dl className={className}>
      {Object.entries(facts).map(
        ([label, value]) =>
          Boolean(value) && (
            <div key={label} className="min-w-0">
              <dt className="text-xs text-muted">
                <SafeText text={label} />
              </dt>
              <dd className="wrap-anywhere">
                {typeof value === "string" ? <SafeText text={value} /> : value}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
