// Authority: does the agent hold the scopes, and did a person approve exactly this?
import { isWrite } from "../../contract/actions/impact";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import {
  asEntitled,
  hasRole,
  maySee,
  NEEDS_SECOND_FACTOR,
  type Person,
} from "../../contract/people/roles";
import { plural } from "../../contract/values/plural";
import type { ApprovalTerms } from "../../policy/policy";
import { reviewersNeeded } from "../../policy/tools/approval";
import { approvalsLacking, standingAllowance, type Action, type Approval } from "../action";
import type { InForce } from "../facts";
import { at, type Position, type Step } from "../step";
import { anyOf, remarked } from "../wording";
import type { Permitted } from "./policy";
import { isOnBehalfOf, isRequester } from "./requester";

/** A missing scope or a rejection: no approval can lift either. */
export function checkAuthority(action: Action, { missingScopes }: Permitted): Position | null {
  if (missingScopes.length > 0) {
    return at("blocked", "scope_missing", `The agent does not hold ${missingScopes.join(", ")}.`);
  }
  if (action.review.rejection)
    return at("blocked", "rejected", remarked(action.review.rejection, "rejected it"));
  if (action.twin?.as === "rejected") {
    const did = `rejected the same call (${action.twin.id}) in the last 10 minutes`;
    return at("blocked", "rejected", remarked(action.twin.rejection, did));
  }
  return null;
}

const duplicateOf = ({ twin, ruled }: Action): string | null =>
  twin?.as === "duplicate" && !ruled.repeats ? twin.id : null;

/** Whether the write was proposed during a restore's halt, and so may repeat a call that the store has forgotten. */
export const mayBeForgotten = ({ flags, envelope, attempts }: Action): boolean =>
  flags.includes("restored") && isWrite(envelope.impact) && !attempts.at(-1)?.presumed;

/** Why a person is needed, or null if none is. */
export const personNeeded = (action: Action): string | null =>
  personNeededAnyway(action) ?? (standingAllowance(action) ? null : action.ruled.asks);

/** Why a person is needed whatever policy says of the call. */
export function personNeededAnyway(action: Action): string | null {
  const twin = duplicateOf(action);
  if (twin) return `It may repeat ${twin}, which has the same tool and arguments.`;
  if (mayBeForgotten(action))
    return "It was proposed after a restore, so it may repeat a call that the store has forgotten.";
  return action.review.amendedBy.length > 0 ? "It was amended, so a person must approve it." : null;
}

const LAPSES = {
  approval_expired: "Its approval expired before it ran.",
  approval_stale: "Policy changed what it is or who approves it, so earlier reviews lapsed.",
  tool_changed: "Its server changed the tool's description or schema, so earlier reviews lapsed.",
  target_changed: "The target changed after it was reviewed, so earlier reviews lapsed.",
};

export function checkApproval(action: Action): Position | null {
  const why = personNeeded(action);
  if (why === null || action.review.approvedAt !== null) return null;
  if (action.review.lapse)
    return at("awaiting_approval", action.review.lapse, LAPSES[action.review.lapse]);
  if (duplicateOf(action) || mayBeForgotten(action))
    return at("awaiting_approval", "possible_duplicate", why);
  const unclear = action.envelope.impact === "unclear";
  return at("awaiting_approval", unclear ? "impact_unclear" : "approval_required", why);
}

export const approvalExpiresAt = ({ review: { approvedAt }, ruled }: Action): number | null =>
  approvedAt === null ? null : approvedAt + ruled.approval.validFor;

/** Drops the approvals that have run out, or whose giver is no longer entitled. */
export function lapseApprovals(step: Step): void {
  if (step.now >= (approvalExpiresAt(step.action) ?? Infinity)) {
    step.emit({ type: "approval_lapsed", lapse: "approval_expired" });
  }
  for (const { personId, by, as } of step.action.review.approvals) {
    const person = step.facts.people.find(({ id }) => id === personId);
    const now = person && approverAs(step.action, step.facts, person);
    if (!now || isRefusal(now) || (as && now.as !== as && now.as !== "both")) {
      step.emit({ type: "approval_withdrawn", personId, by });
    }
  }
}

export function reviewerGroups(action: Action, terms = action.ruled.approval): string[] {
  const { reviewers, escalate } = terms;
  const widened = reviewers.length > 0 && escalate && action.flags.includes("escalated");
  return widened ? [...new Set([...reviewers, ...escalate.to])] : reviewers;
}

function termsNow(action: Action, { policy }: InForce): ApprovalTerms {
  const [{ tool }, { approval }] = [action.envelope, action.ruled];
  if (!action.unexplained) return policy.tool(tool, action.case)?.approval ?? approval;
  return { ...approval, reviewers: (policy.watches.get(tool) ?? approval).reviewers };
}

/** Whether the person may review for these groups. With none, any reviewer may. */
export const isAmong = (person: Person, groups: string[]): boolean =>
  hasRole(asEntitled(person).role, "reviewer") &&
  (groups.length === 0 || groups.some((group) => person.groups.includes(group)));

/** Only the tool's reviewers may review, amend, resolve or undo. That binds admins too. */
export function refuseReviewer(action: Action, facts: InForce, person: Person): Refusal | null {
  if (person.needsSecondFactor) return refuse("not_a_reviewer", NEEDS_SECOND_FACTOR);
  if (!hasRole(person.role, "reviewer")) {
    const may = mustConfirm(action, facts, person) ? "approve or reject their own call" : "look";
    return refuse("not_a_reviewer", `A viewer can only ${may}.`);
  }
  if (!maySee(person, facts.policy.visibleTo(action.envelope.agent)))
    return refuse("not_a_reviewer", "Only people who can see an action may decide on it.");
  const groups = reviewerGroups(action, termsNow(action, facts));
  if (isAmong(person, groups)) return null;
  const inCase = action.case ? ` in the case "${action.case}"` : "";
  return refuse(
    "not_a_reviewer",
    `Only people in ${anyOf(groups)} may decide on ${action.envelope.tool}${inCase}.`,
  );
}

/** Whether policy asks for this person as the one whom the call is for. Their role plays no part. */
export const mustConfirm = (action: Action, facts: InForce, person: Person): boolean =>
  Boolean(termsNow(action, facts).requester) &&
  !person.needsSecondFactor &&
  isRequester(action, facts, person);

/** Whoever may approve or reject. */
export const refuseDecider = (action: Action, facts: InForce, person: Person): Refusal | null =>
  mustConfirm(action, facts, person) ? null : refuseReviewer(action, facts, person);

/** What the person's approval would count as. */
export function approverAs(
  action: Action,
  facts: InForce,
  person: Person,
): Pick<Approval, "as"> | Refusal {
  const refusal = refuseInQuorum(action, facts, person);
  if (mustConfirm(action, facts, person)) return { as: refusal ? "requester" : "both" };
  return refusal ?? {};
}

export function refuseApprover(action: Action, facts: InForce, person: Person): Refusal | null {
  const approver = approverAs(action, facts, person);
  return isRefusal(approver) ? approver : null;
}

function refuseInQuorum(action: Action, facts: InForce, person: Person): Refusal | null {
  if (reviewersNeeded(termsNow(action, facts)) === 0 && !person.needsSecondFactor)
    return refuse("not_a_reviewer", "Only the person whom this call is for may approve it.");
  const outsider = refuseReviewer(action, facts, person);
  if (outsider || termsNow(action, facts).selfApproval) return outsider;
  if (action.review.amendedBy.includes(person.id)) {
    return refuse("self_approval", "You amended this action, so someone else must approve it.");
  }
  if (isOnBehalfOf(action, person) || action.envelope.onBehalfOf === person.email) {
    return refuse(
      "self_approval",
      "This action is on your behalf, so someone else must approve it.",
    );
  }
  return null;
}

export function quorumIsPossible(action: Action, facts: InForce): boolean {
  const possible = facts.people.flatMap((person) => {
    const approver = approverAs(action, facts, person);
    return person.cannotSignIn || isRefusal(approver) ? [] : approver;
  });
  return !approvalsLacking(action, possible).any;
}

/** What is still needed, as in "1 approval from finance". */
export function stillNeeded(action: Action): string {
  const { requester, reviewers } = approvalsLacking(action, action.review.approvals);
  const ofReviewers = `${plural(reviewers, "approval")} from ${anyOf(reviewerGroups(action))}`;
  if (!requester) return ofReviewers;
  const own = "the approval of the person whom it is for";
  return reviewers > 0 ? `${own}, and ${ofReviewers}` : own;
}
