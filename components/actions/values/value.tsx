import { clsx } from "clsx";
import { useMemo } from "react";
import type { Evidence } from "@/lib/contract/actions/evidence";
import type { Json } from "@/lib/contract/values/json";
import { MASKED } from "@/lib/contract/actions/masked";
import { ASKED, AskedBadge } from "./asked";
import { leavesOf, type Leaf } from "./leaves";
import { LongText, Portion } from "./portion";

export function typeOf(value: Json): string {
  if (value === null) return "null";
  if (value === MASKED) return "";
  if (Array.isArray(value)) return "list";
  return typeof value === "string" ? "text" : typeof value;
}

/** What stands where a value would, and must not be taken for one. */
export const Words = ({ children }: { children: string }) => (
  <span className="text-muted italic">{children}</span>
);

/** A value on one line. Text is quoted, so `120` cannot be taken for `"120"`. */
export function Value({ value, first }: { value: Json | undefined; first?: number }) {
  if (value === undefined) return <Words>absent</Words>;
  if (value === MASKED) return <Words>{MASKED}</Words>;
  const quote = typeof value === "string" && <span className="text-muted">&quot;</span>;
  return (
    <span className="font-mono">
      {quote}
      <LongText text={typeof value === "string" ? value : JSON.stringify(value)} first={first} />
      {quote}
    </span>
  );
}

/** Every leaf of a value as a labelled field. */
export function Fields({ value, first }: { value: Json; first?: number }) {
  const leaves = useMemo(() => leavesOf(value), [value]);
  if (leaves[0]?.path === "")
    return (
      <p className="px-3 py-1.5">
        <Value value={value} />
      </p>
    );
  return <LeafList leaves={leaves} first={first} />;
}

export function LeafList({ leaves, first }: { leaves: Leaf[]; first?: number }) {
  return (
    <Portion items={leaves} noun="field" first={first}>
      {(shown) => (
        <dl className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] divide-y">
          {shown.map((leaf, index) => (
            <div
              key={index}
              className={clsx(
                "col-span-2 grid grid-cols-subgrid gap-x-5 px-3 py-1.5",
                leaf.asks && ASKED,
              )}
            >
              <dt className="min-w-16 text-muted">
                <LongText text={leaf.path} first={400} />
              </dt>
              <dd className="flex items-baseline justify-between gap-2">
                <span className="min-w-0">
                  <Value value={leaf.value} />
                  {leaf.asks && <AskedBadge />}
                </span>
                <span className="shrink-0 text-[11px] text-muted">{typeOf(leaf.value)}</span>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Portion>
  );
}

export const contentOf = (evidence: Evidence): Json => evidence.body ?? evidence.text;
