import { clsx } from "clsx";
import { Badge, WaitingReason } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { isGrave } from "@/lib/contract/actions/worst";
import { HarmBadge } from "../values/harm";
import { WorstLine } from "../views/worst-line";
import { totalOf, type Ranked } from "./standing-out";

/** How one action differs from the rest of its batch. */
export const Marks = ({ action: { reason, marks } }: { action: Ranked }) => (
  <>
    <WaitingReason reason={reason} />
    {marks.map((mark) => (
      <Badge key={mark} tone="waiting">
        <SafeText className="max-w-56 truncate" text={mark} />
      </Badge>
    ))}
  </>
);

export function BatchLine({ action, isCut }: { action: Ranked; isCut?: boolean }) {
  const { title, worst, envelope } = action;
  return (
    <span className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-0.5">
      <span className={clsx("min-w-0 wrap-anywhere", isCut && "line-clamp-4")}>
        <TitleText text={title} />
      </span>
      <WorstLine title={title} part={worst} />
      {envelope.impact !== "destructive" && <HarmBadge harm={worst?.harm} />}
      <Marks action={action} />
    </span>
  );
}

const standsOut = ({ marks, reason, worst }: Ranked) =>
  marks.length > 0 ||
  reason === "possible_duplicate" ||
  worst?.label === "Bcc" ||
  (worst && isGrave({ ...worst, asks: false }));

/**
 * Stands above the buttons: the worst of some actions, how many more stand out, and their total.
 * Where they are all `inView`, only the total is left to say.
 */
export function BatchBrief({ actions, inView }: { actions: Ranked[]; inView?: boolean }) {
  const [worst, ...others] = inView ? [] : actions.filter(standsOut);
  const total = totalOf(actions);
  return (
    <div role="group" aria-label="In brief" className="flex w-full flex-col gap-1 empty:hidden">
      {worst && <BatchLine action={worst} isCut />}
      {others.length > 0 && (
        <p className="text-xs text-muted">
          {formatCount(others.length)} more of those selected{" "}
          {others.length === 1 ? "stands" : "stand"} out.
        </p>
      )}
      {total && (
        <p className="wrap-anywhere">
          <span className="mr-1 text-muted">Total </span>
          <strong>
            <SafeText text={total} />
          </strong>
        </p>
      )}
    </div>
  );
}
