import { clsx } from "clsx";
import type { ReactNode } from "react";
import { OtherAction } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { STATE_TONES, TONES } from "@/components/ui/tone";
import type { ActionView, Next } from "@/lib/contract/actions/action";
import type { ActionDetail } from "@/lib/contract/console/console";
import { isWaiting } from "@/lib/contract/actions/states";
import { NoWorker } from "../moves/no-worker";
import { WhoRuns } from "../moves/who-runs";
import { LongText } from "../values/portion";
import { Owner, Seen } from "./inquiry";
import { failedAtDestination, leadsWithEvidence } from "./leads-with-evidence";
import { Quorum } from "./quorum";
import { isStopped, wayOn, WayOnLink } from "./way-on";

const MOVERS: Record<Next["who"], string> = {
  requester: "the person whom it is for",
  reviewer: "a reviewer",
  admin: "an admin",
  agent: "the agent",
  observer: "the observer",
  gateway: "the gateway",
  gate: "the gate",
};

const FAILED_LATER =
  "It had no effect, and the gate will not try it again. The agent may have said that it was on its way: if it is still wanted, it needs a new call.";

/** The card's heading, and its sentences. An unverified action's cause stands above it. */
function wordsOf(shown: ActionDetail): [string, ...(string | undefined)[]] {
  const { action, investigation } = shown;
  const { next, detail } = action;
  if (isStopped(action)) return [wayOn(action).fault, detail, wayOn(action).advice];
  const heading = next ? `Next: ${MOVERS[next.who]}` : "Finished";
  if (failedAtDestination(shown)) return [heading, FAILED_LATER];
  if (investigation.nextStep) return [heading, investigation.nextStep];
  return [
    heading,
    leadsWithEvidence(shown) && (!next || action.reason === "pending") ? undefined : detail,
    next?.text,
  ];
}

const CARD = "card relative flex flex-col gap-2.5 overflow-hidden py-3 pr-4 pl-5";

interface NextStepProps {
  detail: ActionDetail;
  /** The moves leave the card, and stay at the foot of the screen while their parent is on it. */
  floats: boolean;
  children: ReactNode;
}

export function NextStep({ detail, floats, children }: NextStepProps) {
  const { action, investigation, undo } = detail;
  const [heading, ...sentences] = wordsOf(detail);
  const text = [...new Set(sentences)].filter(Boolean).join(" ");
  return (
    <section
      aria-label="What happens next"
      className={clsx("wrap-anywhere", floats ? "contents" : CARD)}
    >
      <div className={floats ? CARD : "contents"}>
        <span
          className={clsx("absolute inset-y-0 left-0 w-1", TONES[STATE_TONES[action.state]].fill)}
        />
        <div className="flex flex-col gap-1">
          <div className="flex flex-wrap items-baseline justify-between gap-x-4">
            <h2 className="text-base font-semibold">{heading}</h2>
            <p className="text-xs text-muted">
              <Timing action={action} />
            </p>
          </div>
          {text && (
            <p>
              <LongText text={text} />
            </p>
          )}
          {investigation.missing && (
            <p className="text-muted">
              <span className="font-medium">What is missing.</span>{" "}
              <SafeText text={investigation.missing} />
            </p>
          )}
          {isWaiting(action.state) && !action.undoOf && <WhoRuns detail={detail} />}
        </div>
        {investigation.retry?.warning && (
          <Notice tone="waiting">{investigation.retry.warning}</Notice>
        )}
        {action.undoOf && action.state === "ready" && undo.worker && (
          <NoWorker worker={undo.worker} />
        )}
        <Quorum detail={detail} />
        <OtherAction label="Undo:" to={undo.action} />
        <OtherAction label="Waits for:" to={detail.context.waitsFor} />
        {isStopped(action) && (
          <div className="flex flex-wrap items-center gap-2 empty:hidden">
            <WayOnLink action={action} />
            <Seen detail={detail} />
          </div>
        )}
      </div>
      <div
        className={
          floats
            ? "card sticky bottom-0 z-10 flex flex-col gap-2.5 border-line-strong p-3 shadow-[0_-4px_16px_#0000001a] max-md:-mx-4 max-md:rounded-none max-md:border-x-0 max-md:px-4"
            : "contents"
        }
      >
        {children}
      </div>
      <Owner detail={detail} />
    </section>
  );
}

function Timing({ action }: { action: ActionView }) {
  const { next, since, state, envelope, observed } = action;
  const hasDeadline = isWaiting(state) && !observed;
  if (!next) return <Time at={since} />;
  return (
    <>
      Waiting <Time at={since} as="elapsed" />
      {hasDeadline && (
        <>
          {" "}
          · deadline <Time at={envelope.deadline} />
        </>
      )}
      {next.by && !(hasDeadline && next.by === envelope.deadline) && (
        <>
          {" "}
          · the gate acts <Time at={next.by} as="due" />
        </>
      )}
    </>
  );
}
