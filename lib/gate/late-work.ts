// What a gateway runs once the caller has gone, and how the result reaches a call that is made again.
import { isWrite } from "../contract/actions/impact";
import { MCP_METHODS } from "../contract/http/gateway";
import { latestAttempt, type Action } from "./action";
import { personNeeded } from "./controls/authority";

/** How long a gateway leaves a ready action to its caller, which claims at once if it is still waiting. */
const CALLERS_TURN_MS = 2000;
/** A caller that is silent for this long has gone. One that waits is heard from twice as often. */
const CALLER_GONE_MS = 10_000;

/** For this long, the same call made again is given the result. */
export const LATE_RESULT_MS = 24 * 3_600_000;

/**
 * The gateway that runs the action if no caller does. A call that was only held up, by a halt or a gap
 * in policy, is not among them: nobody has said that it is still wanted.
 */
export function finishingGateway(action: Action): string | null {
  const { via, envelope, review, attempts, undoOf, observed } = action;
  if (!via || via.runLate === false || observed) return null;
  if (!isWrite(envelope.impact) || MCP_METHODS.includes(envelope.tool)) return null;
  const isWanted =
    undoOf !== null || attempts.length > 0 || review.everApproved || personNeeded(action) !== null;
  return isWanted ? via.gateway : null;
}

/** The gateway that would run an action's undo. */
export const undoingGateway = (action: Action): string | undefined =>
  action.via?.runLate === false ? undefined : latestAttempt(action)?.gateway;

/** A caller has the first turn, since its own session with the server may hold what the call needs. */
export function isLeftToGateway(action: Action, agentSeenAt: number | null, now: number): boolean {
  if (action.state !== "ready" || action.reason === "halted") return false;
  const afterCaller = action.undoOf ? 0 : action.since + CALLERS_TURN_MS;
  return now >= Math.max(afterCaller, (agentSeenAt ?? 0) + CALLER_GONE_MS);
}

/** It ran with no caller waiting, and none has been told how it ended. */
export function awaitsItsCaller(action: Action): boolean {
  const attempt = latestAttempt(action);
  return attempt?.late === true && !attempt.answered && action.undoOf === null;
}
