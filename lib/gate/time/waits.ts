// When the clock steps forward, a wait for a tool or a destination would end early, so it is extended.
import { latestAttempt, settlesAt, type Action } from "../action";
import type { InForce } from "../facts";
import { pinnedVerify } from "../scope";
import type { Step } from "../step";

const MEASURING_TOLERANCE_MS = 100;

interface Wait {
  /** Tells it from the action's other waits. */
  of: string;
  endsAt: number;
  /** The wait's length, if its end can lead to a retry. Each server then times all of it on its own steady clock. */
  mustBeMeasured: number | null;
}

/** The wait for an attempt's report, or for `within`. */
export function waitOf(action: Action, facts: InForce): Wait | null {
  const attempt = latestAttempt(action);
  if (!attempt) return null;
  const { n, outcome, expiresAt, pendingEndedAt, within } = attempt;
  const of = `${n} ${outcome} ${pendingEndedAt !== null}`;
  if (action.state === "running") return { of, endsAt: expiresAt, mustBeMeasured: null };
  if (action.state !== "verifying" || action.reason === "pending") return null;
  const retries = outcome === "ambiguous" && pinnedVerify(action, facts)?.authoritative;
  return { of, endsAt: settlesAt(action), mustBeMeasured: retries ? within : null };
}

export function extendWait(step: Step): void {
  const { action, facts, now } = step;
  const { waitLeft = 0 } = facts;
  if (waitLeft <= MEASURING_TOLERANCE_MS) return;
  if (now < (waitOf(action, facts)?.endsAt ?? Infinity)) return;
  const until = Math.ceil(now + waitLeft);
  step.emit({ type: "wait_extended", attempt: action.attempts.length, until });
}
