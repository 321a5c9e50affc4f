import { digestOf } from "../../contract/actions/digest";
import { isWrite } from "../../contract/actions/impact";
import { LIMITS } from "../../contract/http/limits";
import { refuse, type Refusal } from "../../contract/http/problem";
import type { Report } from "../../contract/actions/requests";
import { isOpen, isWaiting } from "../../contract/actions/states";
import {
  effectOf,
  liveAttempt,
  mayHaveRepeated,
  showsEffect,
  type Action,
  type Attempt,
  type Ending,
} from "../action";
import { agentActor } from "../events";
import { followAttempt } from "../evidence/judgement";
import { rememberedOf, storesResult } from "../run/remembering";
import { attemptedCallOf, pinnedEntry } from "../scope";
import type { Step } from "../step";
import { catchUp } from "../time/timers";

const forgotten = (n: number) =>
  refuse("no_grant", `The store was restored, and knows of no grant of attempt ${n}.`);

export function report(step: Step, n: number, sent: Report, gateway?: string): Refusal | null {
  const reply = sent.outcome === "paused" && JSON.stringify([sent.result, sent.error]);
  if (reply && new Blob([reply]).size > LIMITS.pauseBytes)
    return refuse(
      "too_large",
      `A pause's result and error may be ${LIMITS.pauseBytes} bytes together.`,
    );
  catchUp(step);
  const before = step.action;
  const attempt = before.attempts[n - 1];
  if (!attempt) {
    if (before.attempts.some(({ presumed }) => presumed)) return forgotten(n);
    step.flag("effect_without_grant");
    return refuse("no_grant", `Attempt ${n} of ${before.id} was never granted.`);
  }
  if (attempt.gateway !== gateway)
    return refuse("forbidden", `Attempt ${n} is reported only by whoever it was granted to.`);
  const ending = endingOf(step, attempt, sent);
  if (attempt.report === ending.report) return null;
  // A presumed attempt also stands for later forgotten ones, so one failure cannot clear it.
  if (attempt.presumed && ending.outcome !== "succeeded") return forgotten(n);
  if (attempt.report !== null) {
    return refuse("outcome_conflict", `Attempt ${n} has already been reported differently.`);
  }

  const late = attempt.outcome === "lost";
  const isSuccess = sent.outcome === "succeeded" && ending.outcome !== "failed";
  Object.assign(ending, isSuccess && rememberedOf(step, attempt, sent.result));
  if (!storesResult(step, attempt)) delete ending.result;
  step.emit({ type: "reported", attempt: n, late, ...ending }, agentActor(before));
  const unjudged = sent.outcome === "succeeded" && ending.outcome === "ambiguous";
  if (unjudged) step.flag("result_missing");
  const repeated = mayHaveRepeated(step.action) && !mayHaveRepeated(before);
  if (
    !late ||
    (repeated && !liveAttempt(step.action)) ||
    movedByLateOutcome(before, attempt, unjudged ? sent : ending)
  ) {
    followAttempt(step);
  }
  return null;
}

function endingOf(step: Step, attempt: Attempt, sent: Report): Ending {
  const { outcome, result, error } = sent;
  const retryable = outcome === "failed" && sent.retryable === true;
  const report = digestOf([outcome, retryable, result ?? null, error ?? null]);
  const refused = isRefused(step, attempt, sent);
  if (refused) return { outcome: "failed", retryable: false, result, error, report };
  return { outcome: refused === null ? "ambiguous" : outcome, retryable, result, error, report };
}

/** What `failedWhen` makes of a report. Null if a write claims success without the result to be judged by. */
function isRefused({ action, facts, now }: Step, attempt: Attempt, sent: Report): boolean | null {
  const failedWhen = pinnedEntry(action, attempt, facts)?.failedWhen;
  if (!failedWhen || sent.outcome === "paused") return false;
  const owesResult = sent.outcome === "succeeded" && isWrite(action.envelope.impact);
  return failedWhen({
    ...attemptedCallOf(action, now),
    result: owesResult ? sent.result : (sent.result ?? null),
    error: sent.error ?? null,
  });
}

function movedByLateOutcome(action: Action, attempt: Attempt, { outcome }: Report): boolean {
  const { state, reason } = action;
  const latest = attempt.n === action.attempts.length;
  const turnsOnOutcome =
    reason === "executor_lost" ||
    reason === "restored" ||
    (reason === "outcome_ambiguous" && showsEffect(attempt));
  if (latest && (state === "verifying" || (turnsOnOutcome && !action.undo?.open))) return true;
  const endedWithNothing = !isOpen(state) && effectOf(action) === "none";
  return outcome === "succeeded" && (isWaiting(state) || endedWithNothing);
}
