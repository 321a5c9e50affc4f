import { clsx } from "clsx";
import { Check, X } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { SafeText } from "@/components/ui/safe-text";
import type { Expectation } from "@/lib/contract/evidence";
import { Value } from "../values/value";

function Verdict({ holds, judged }: { holds: boolean; judged: boolean }) {
  if (!judged) return <Badge>Not seen</Badge>;
  return holds ? (
    <Badge tone="good">
      <Check />
      Holds
    </Badge>
  ) : (
    <Badge tone="doubt">
      <X />
      Does not hold
    </Badge>
  );
}

/** `judged` is false while there is no evidence to hold them against. */
export function Expectations({
  expectations,
  judged,
}: {
  expectations: Expectation[];
  judged: boolean;
}) {
  return (
    <ul aria-label="Expectations" className="card divide-y overflow-hidden">
      {expectations.map(({ source, holds, promised, observed, cause }, index) => (
        <li
          key={index}
          className={clsx(
            "grid grid-cols-2 gap-x-4 gap-y-1 px-3 py-2 @2xl:grid-cols-4",
            judged && !holds && "bg-doubt-soft/40",
          )}
        >
          <div className="col-span-2 flex flex-col items-start gap-1 wrap-anywhere">
            <Verdict holds={holds} judged={judged} />
            <code className="text-xs">
              <SafeText text={source} />
            </code>
            {judged && cause && (
              <p className="text-xs text-muted">
                <SafeText text={cause} />
              </p>
            )}
          </div>
          {(promised !== undefined || observed !== undefined) &&
            Object.entries({ Promised: promised, Observed: observed }).map(([side, value]) => (
              <p key={side}>
                <span className="block text-xs leading-5 text-muted">{side}</span>
                <Value value={value} first={300} />
              </p>
            ))}
        </li>
      ))}
    </ul>
  );
}
