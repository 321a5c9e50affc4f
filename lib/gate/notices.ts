import type { NoticeDraft } from "../contract/people/notices";
import { STATES } from "../contract/actions/states";
import { reviewersNeeded } from "../policy/tools/approval";
import type { Action } from "./action";
import { mustConfirm, reviewerGroups } from "./controls/authority";
import type { Decided } from "./decide";
import type { InForce } from "./facts";
import { masked } from "./masking/mask";

/** These reasons send a notice even if the action was already unverified. */
const WORSE: Action["reason"][] = ["undo_failed", "effect_repeated", "effect_failed"];

type Kind = NoticeDraft["kind"];

/** Whom a decision must tell, given the action as it was before. */
export function noticesFor(
  before: Action | null,
  decided: Decided & { facts: InForce },
  now: number,
): NoticeDraft[] {
  const { action, facts } = decided;
  const kinds = action.observed || action.unexplained?.quiet ? [] : kindsDue(before, decided);
  if (kinds.length === 0) return [];
  const { id: actionId, title } = masked(action);
  const { agent, tool } = action.envelope;
  const shared = decided.events.findLast((event) => event.type === "moved")?.budget;
  const budget = () => facts.policy.tool(tool, action.case)?.limits.budget?.pattern ?? tool;
  const requester = requesterOf(action, facts);
  return kinds.map((kind) => ({
    kind,
    actionId,
    agent,
    title,
    groups: kind === "blocked_burst" ? [] : reviewerGroups(action),
    ...(requester && kind !== "no_reviewer" && { requester }),
    at: now,
    ...(kind === "approval_needed" && action.ruled.approval.chat && { chat: true }),
    ...(kind === "blocked_burst" && { trouble: agent }),
    ...(kind === "budget_spent" && { trouble: budget() }),
    ...(kind === "budget_spent" && shared && { budget: shared, trouble: `shared\t${shared}` }),
  }));
}

function requesterOf(action: Action, facts: InForce): NoticeDraft["requester"] {
  const { approval } = action.ruled;
  if (action.state !== "awaiting_approval" || !approval.requester) return undefined;
  const person = facts.people.find((one) => mustConfirm(action, facts, one));
  return person && { id: person.id, alone: reviewersNeeded(approval) === 0 };
}

function kindsDue(before: Action | null, { action, events }: Decided): Kind[] {
  const { state, reason } = action;
  const entered = state !== before?.state;
  if (state === "unverified") {
    const due = entered || (reason !== before.reason && WORSE.includes(reason));
    return due ? [reason === "effect_failed" ? reason : "unverified"] : [];
  }
  if (reason === "budget") return entered ? ["budget_spent"] : [];
  // Only a call that is blocked at its proposal counts towards a burst. A later stop is not the agent's doing.
  if (STATES[state].queue === "blocked") return before ? [] : ["blocked_burst"];
  if (state !== "awaiting_approval") return [];

  const raised = (flag: string) =>
    events.some((event) => event.type === "flagged" && event.flag === flag && event.raised);
  const due: [Kind, boolean][] = [
    ["approval_needed", entered || action.digest !== before.digest],
    ["reminder", events.some(({ type }) => type === "reminded")],
    ["escalated", raised("escalated")],
    ["no_reviewer", raised("no_reviewer")],
  ];
  return due.filter(([, holds]) => holds).map(([kind]) => kind);
}
