// What becomes of an action on which deciding fails. It stops nothing else, and people can see why it waits.
import { isOpen, isWaiting } from "../contract/actions/states";
import { liveAttempt, standingAllowance, type Action } from "./action";
import { settle } from "./admission";
import { requestCancellation } from "./commands/cancel";
import { lapseApprovals } from "./controls/authority";
import { checkDeadline } from "./controls/limits";
import type { Command, Decided } from "./decide";
import type { Facts } from "./facts";
import { followRestoreBlindly } from "./time/restore";
import { at, Inputs, Step } from "./step";

const FAULT = "The gate met a fault on this action, which is in the server's log.";

/** Evaluates none of the action's expressions, so it cannot hit the same fault. */
export function setAside(action: Action, command: Command, facts: Facts, now: number): Decided {
  const step = new Step(new Inputs(facts, now), action);
  if (facts.restored) followRestoreBlindly(step);
  if (command.type === "cancel" && isOpen(action.state) && !action.cancellation)
    requestCancellation(step, command.actor, command.comment);

  const live = liveAttempt(step.action);
  const lost = live && now >= live.expiresAt;
  if (lost) step.emit({ type: "lost", attempt: live.n });
  if (isWaiting(step.action.state)) {
    lapseApprovals(step);
    if (standingAllowance(step.action)) step.emit({ type: "cover_lapsed" });
    const held = checkDeadline(action, now) ?? at("policy_unknown", "undecidable", FAULT);
    settle(step, action.observed ? at("cancelled", null, FAULT) : held, null);
  } else if (lost || step.action.state === "verifying") {
    step.move(at("unverified", "check_failed", FAULT));
  }
  return { action: step.action, events: step.events, refusal: null };
}
