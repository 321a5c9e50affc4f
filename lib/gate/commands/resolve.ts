import { plural } from "../../contract/values/plural";
import { refuse, type Refusal } from "../../contract/http/problem";
import type { Resolution } from "../../contract/actions/requests";
import type { Person } from "../../contract/people/roles";
import { effectOf, latestAttempt, standingAllowance, type Action } from "../action";
import { admit } from "../admission";
import { refuseReviewer } from "../controls/authority";
import { personActor } from "../events";
import type { InForce } from "../facts";
import { at, type Step } from "../step";
import { catchUp } from "../time/timers";
import { remarked } from "../wording";
import { refuseIfObserved, wrongState } from "./wrong-state";

export const FOUND: Record<Resolution["reason"], string> = {
  happened: "found that it happened",
  did_not_happen: "found that it did not happen",
  handled: "handled it another way",
  reverted: "reverted it by hand",
};

const UNDO_FAILED = refuse(
  "wrong_state",
  "It is the undo that failed, and this would write off or repeat the original. Undo it again, or revert it by hand and resolve it as reverted.",
);

export const refuseResolution = (action: Action, facts: InForce, person: Person): Refusal | null =>
  refuseReviewer(action, facts, person) ??
  (action.state === "unverified" ? null : wrongState(action, "be resolved"));

/** Whether the destination shows a change. A caller that sends no `saw` may have decided before that appeared. */
function showsSomething(action: Action): boolean {
  const { verdict, proof } = latestAttempt(action)?.check ?? {};
  const isThere = (verdict === "present" || verdict === "pending") && proof !== "already_so";
  return isThere || effectOf(action) === "differs" || action.reason === "effect_repeated";
}

export function resolve(step: Step, person: Person, resolution: Resolution): Refusal | null {
  catchUp(step);
  const { action } = step;
  const { attempts, saw, reason, comment, retry, explainedBy } = resolution;
  const refusal = refuseResolution(action, step.facts, person);
  if (refusal) return refusal;
  if (attempts !== action.attempts.length) {
    const made = plural(action.attempts.length, "attempt");
    return refuse("wrong_state", `The action has had ${made}, not ${attempts}. Look at it again.`);
  }
  if (action.reason === "undo_failed" && reason === "did_not_happen") {
    if (retry || effectOf(action) === "confirmed") return UNDO_FAILED;
  }
  const effect = effectOf(action);
  const is = `It is unverified/${action.reason}, with the effect "${effect}"`;
  if (saw && (saw.reason !== action.reason || saw.effect !== effect))
    return refuse("wrong_state", `The action has changed. ${is}. Look at it again.`);
  if (!saw && reason === "did_not_happen" && showsSomething(action)) {
    const way = 'To say that it did not happen all the same, send that reason and effect in "saw"';
    return refuse("wrong_state", `${is}: the destination has changed. ${way}.`);
  }
  const records = action.unexplained?.records;
  if (saw?.records && saw.records !== records)
    return refuse("wrong_state", `It now stands for ${records} records. Look at it again.`);
  if (explainedBy && (!action.unexplained || records))
    return refuse("wrong_state", "Only a single unexplained record is explained by an action.");
  if (retry && action.unexplained)
    return refuse("wrong_state", "Nobody proposed it, so there is nothing to retry.");
  if (retry && action.observed) return refuseIfObserved(action, "be retried");
  if (retry && action.undo?.open) {
    return refuse(
      "wrong_state",
      `It cannot be retried while its undo, ${action.undo.id}, is open.`,
    );
  }

  step.emit({ type: "resolved", reason, comment, retry, explainedBy }, personActor(person));
  if (action.undo?.open && reason !== "happened")
    step.emit({ type: "undo_moved", undo: { ...action.undo, result: "called_off" } });
  if (!retry) {
    const found = explainedBy ? `found that it is ${explainedBy}` : FOUND[reason];
    step.move(at("resolved", reason, remarked({ by: person.email, comment }, found)));
    return null;
  }
  if (action.review.approvals.length > 0) step.emit({ type: "approval_lapsed", lapse: null });
  if (standingAllowance(action)) step.emit({ type: "cover_lapsed" });
  step.flag("restored", false);
  admit(step, { reread: true });
  return null;
}
