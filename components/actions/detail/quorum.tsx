import { clsx } from "clsx";
import { Check } from "lucide-react";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { ActionDetail } from "@/lib/contract/console/console";
import { isWaiting } from "@/lib/contract/actions/states";

export function Quorum({ detail: { action, reviews } }: { detail: ActionDetail }) {
  if (!action.approval || !isWaiting(action.state)) return null;
  const { approvals, quorum, reviewers, requester, validUntil } = action.approval;
  if (quorum + (requester ? 1 : 0) === 1 && reviews.length === 0) return null;
  const lapses = validUntil && (
    <>
      {" "}
      · lapses <Time at={validUntil} />
    </>
  );
  return (
    <div className="flex flex-col gap-1">
      {requester && (
        <p>
          <span className="font-medium">
            {requester === "approved" ? "Confirmed by" : "Waits for"}
          </span>{" "}
          <span className="text-muted">
            <SafeText text={action.envelope.onBehalfOf ?? "the person whom it is for"} />
            {quorum === 0 && lapses}
          </span>
        </p>
      )}
      {quorum > 0 && (
        <p className="flex flex-wrap items-center gap-x-2">
          <span aria-hidden className="flex gap-0.5">
            {Array.from({ length: quorum }, (_, n) => (
              <span
                key={n}
                className={clsx(
                  "h-1.5 w-5 rounded-full",
                  n < approvals ? "bg-accent" : "bg-line-strong",
                )}
              />
            ))}
          </span>
          <span className="font-medium">
            {approvals} of {quorum} {quorum === 1 ? "approval" : "approvals"}
          </span>
          <span className="text-muted">
            from <SafeText text={reviewers.join(" or ") || "any reviewer"} />
            {lapses}
          </span>
        </p>
      )}
      {reviews.map(({ by, at, comment }) => (
        <p key={by} className="text-muted">
          <Check className="mr-1.5 inline size-3.5 text-accent" />
          <SafeText className="text-ink" text={by} /> approved <Time at={at} />
          {comment && (
            <>
              : “<SafeText text={comment} />”
            </>
          )}
        </p>
      ))}
    </div>
  );
}
