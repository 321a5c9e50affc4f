// When the gate next acts on an action by itself, and what it does then.
import { isBeyondEvidence } from "../../contract/actions/beyond-evidence";
import { isOpen, isWaiting } from "../../contract/actions/states";
import { gateReads } from "../../policy/tools/sources";
import {
  deadlineOf,
  endedAt,
  latestAttempt,
  liveAttempt,
  pendingUntil,
  settlesAt,
  showsEffect,
  standingAllowance,
  type Action,
} from "../action";
import { admit } from "../admission";
import { stepBack } from "./clock";
import { approvalExpiresAt } from "../controls/authority";
import type { Assessment } from "../controls/policy";
import { followAttempt, weighEvidence } from "../evidence/judgement";
import { waitsUntil } from "../observation";
import type { Step } from "../step";
import { extendWait } from "./waits";

const FIRST_CHECKS_MS = 250;
const FIRST_RECHECKS_MS = 1000;
const LONGEST_PAUSE_MS = 30 * 60_000;
const RECHECK_FOR_MS = 24 * 3_600_000;

/** Pauses grow with the time already waited, so the delay in noticing is a fraction of the outage. */
const backOff = (waited: number, shortest: number) =>
  Math.min(Math.max(waited, shortest), LONGEST_PAUSE_MS);

function earliest(...times: (number | null)[]): number | null {
  const time = Math.min(...times.map((time) => time ?? Infinity));
  return time === Infinity ? null : time;
}

function reminderAt(action: Action): number | null {
  const deadline = deadlineOf(action);
  const time = deadline - (action.ruled.approval.remind ?? (deadline - action.createdAt) / 4);
  return action.review.reminded || time <= action.since ? null : Math.ceil(time);
}

function escalationAt({ ruled, flags, since }: Action): number | null {
  const { escalate } = ruled.approval;
  return escalate && !flags.includes("escalated") ? since + escalate.after : null;
}

export function targetRereadAt({ reason, target, since }: Action): number | null {
  if (reason !== "target_unreadable" || !target) return null;
  const { observedAt } = target.reading;
  return Math.ceil(observedAt + backOff((observedAt - since) / 2, FIRST_RECHECKS_MS));
}

/** When the clock alone next changes the action. */
export function timerAt(action: Action): number | null {
  switch (action.state) {
    case "awaiting_approval":
      return earliest(deadlineOf(action), reminderAt(action), escalationAt(action));
    case "policy_unknown":
    case "ready":
      return earliest(
        waitsUntil(action),
        approvalExpiresAt(action),
        standingAllowance(action)?.expiresAt ?? null,
      );
    case "running":
      return liveAttempt(action)?.expiresAt ?? null;
    case "verifying":
      return gateReads(latestAttempt(action)?.source)
        ? null
        : (pendingUntil(action) ?? settlesAt(action));
    default:
      return null;
  }
}

/** Whether new evidence can still move an action that has no live attempt. */
export function awaitsEvidence(action: Action): boolean {
  const { state, reason, since, undo } = action;
  const attempt = latestAttempt(action);
  if (attempt?.unprovable !== null || undo?.open || action.erased) return false;
  if (state === "verified")
    return attempt.recheckFor > 0 && (attempt.check?.recordedAt ?? 0) < since + attempt.recheckFor;
  // Another read cannot tell who caused a state that is already there. A list, though, can still gain a record.
  if (state === "unverified" && showsEffect(attempt) && !attempt.before?.records) return false;
  return state === "verifying" || (state === "unverified" && !isBeyondEvidence(reason));
}

/** When the gate next reads the destination back. */
export function checkAt(action: Action): number | null {
  const attempt = latestAttempt(action);
  if (!attempt || !gateReads(attempt.source) || !awaitsEvidence(action)) return null;
  const { check } = attempt;
  const ended = endedAt(action);
  if (action.state !== "verified" && (!check || check.recordedAt < ended)) return ended;

  const { since } = action;
  const recordedAt = check?.recordedAt ?? since;
  if (action.state === "verifying") {
    const pending = pendingUntil(action);
    const from = pending === null ? settlesAt(action) - attempt.within : ended;
    const next = recordedAt + backOff(recordedAt - from, FIRST_CHECKS_MS);
    return Math.min(pending ?? settlesAt(action), next);
  }
  const time = Math.ceil(recordedAt + backOff((recordedAt - since) / 2, FIRST_RECHECKS_MS));
  if (action.state === "verified") return Math.min(time, since + attempt.recheckFor);
  return time <= since + RECHECK_FOR_MS ? time : null;
}

/** The next time that the gate has anything to do for the action. */
export const dueAt = (action: Action): number | null =>
  earliest(timerAt(action), checkAt(action), targetRereadAt(action));

/** Brings the action up to this moment. Every command begins with it, so a late sweep changes nothing. */
export function catchUp(step: Step, { reread = false } = {}): Assessment | null {
  const { now } = step;
  const back = isOpen(step.action.state) ? stepBack(step.action, now) : 0;
  if (back > 0) step.emit({ type: "clock_stepped", back });
  extendWait(step);
  const live = liveAttempt(step.action);
  if (live && now >= live.expiresAt) {
    step.emit({ type: "lost", attempt: live.n });
    followAttempt(step);
  } else if (step.action.state === "verifying" && now >= (timerAt(step.action) ?? Infinity)) {
    weighEvidence(step);
  }
  if (!isWaiting(step.action.state)) return null;

  if (step.action.state === "awaiting_approval" && now < deadlineOf(step.action)) {
    if (now >= (escalationAt(step.action) ?? Infinity)) step.flag("escalated");
    if (now >= (reminderAt(step.action) ?? Infinity)) step.emit({ type: "reminded" });
  }
  return admit(step, { reread });
}
