import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { ReviewRequest } from "../../contract/actions/requests";
import type { Person } from "../../contract/people/roles";
import { isWaiting } from "../../contract/actions/states";
import { approvalsLacking, type Action } from "../action";
import { admit } from "../admission";
import { allowanceFor } from "../controls/allowance";
import { approverAs, refuseDecider } from "../controls/authority";
import { personActor } from "../events";
import type { InForce } from "../facts";
import { masked } from "../masking/mask";
import type { Step } from "../step";
import { catchUp } from "../time/timers";
import { allow } from "./allow";
import { refuseIfObserved, wrongState } from "./wrong-state";

const hasApproved = (action: Action, person: Person) =>
  action.review.approvals.some(({ personId }) => personId === person.id);

export function refuseApproval(action: Action, facts: InForce, person: Person): Refusal | null {
  const approver = approverAs(action, facts, person);
  if (isRefusal(approver)) return approver;
  if (action.state !== "awaiting_approval") return wrongState(action, "be approved");
  if (hasApproved(action, person))
    return refuse("already_reviewed", "You have already approved this; another person must too.");
  const { requester, reviewers } = approvalsLacking(action, action.review.approvals);
  return requester && reviewers === 0 && !approver.as
    ? refuse("already_reviewed", "It now waits only for the person whom it is for.")
    : null;
}

/** One rejection blocks, up to the grant. */
export const refuseRejection = (action: Action, facts: InForce, person: Person): Refusal | null =>
  refuseDecider(action, facts, person) ??
  refuseIfObserved(action, "be rejected") ??
  (action.state === "awaiting_approval" || action.state === "ready"
    ? null
    : wrongState(action, "be rejected"));

/** A person names the envelope as it was shown. Its id and revision stand for the values that were masked. */
export const refuseStaleDigest = (action: Action, digest: string): Refusal | null =>
  digest === masked(action).digest
    ? null
    : refuse(
        "digest_mismatch",
        `This is not the envelope that you saw: the action is at revision ${action.envelope.revision}. Look at it again.`,
      );

const REFUSALS = { approve: refuseApproval, reject: refuseRejection, allow: null };

export function review(step: Step, person: Person, request: ReviewRequest): Refusal | null {
  catchUp(step);
  const { action, facts } = step;
  const { digest, decision } = request;
  const refusal =
    refuseDecider(action, facts, person) ??
    refuseStaleDigest(action, digest) ??
    REFUSALS[decision]?.(action, facts, person);
  if (refusal) return refusal;
  if (decision === "allow") return allow(step, person);
  const allowance = request.allowance ? allowanceFor(action, facts, person, step.now) : null;
  if (isRefusal(allowance)) {
    const advice = "Nothing was approved; approve it without an allowance.";
    return { ...allowance, detail: `${allowance.detail} ${advice}` };
  }

  const approver = approverAs(action, facts, person);
  const as = isRefusal(approver) ? undefined : approver.as;
  const remark = { by: person.email, digest: action.digest, comment: request.comment || null };
  step.emit(
    decision === "approve"
      ? { type: "approved", personId: person.id, ...remark, ...(as && { as }) }
      : { type: "rejected", ...remark },
    personActor(person),
  );
  if (allowance) step.emit({ type: "allowance_given", allowance }, personActor(person));
  admit(step);
  return null;
}

export function refuseWithdrawal(action: Action, person: Person): Refusal | null {
  if (!isWaiting(action.state)) return wrongState(action, "have an approval withdrawn");
  if (hasApproved(action, person)) return null;
  return refuse("wrong_state", "No approval of yours stands on this action.");
}

export function withdraw(step: Step, person: Person): Refusal | null {
  catchUp(step);
  const refusal = refuseWithdrawal(step.action, person);
  if (refusal) return refusal;
  step.emit(
    { type: "approval_withdrawn", personId: person.id, by: person.email },
    personActor(person),
  );
  admit(step);
  return null;
}
