import type { ActionView } from "../../contract/actions/action";
import { STATES } from "../../contract/actions/states";
import { LIMITS } from "../../contract/http/limits";
import { reviewersNeeded } from "../../policy/tools/approval";
import {
  approvalsLacking,
  flagsOf,
  effectOf,
  latestAttempt,
  repliedAttempt,
  type Action,
  type Attempt,
  type Unexplained,
} from "../action";
import { approvalExpiresAt, personNeeded, reviewerGroups } from "../controls/authority";
import { promptOf } from "../controls/terminal";
import { iso } from "../wording";
import { controlsOf } from "./controls";
import { guidanceOf } from "./guidance";
import { nextOf } from "./next";

const isoOrNull = (time: number | null) => (time === null ? null : iso(time));

export function attemptSummary(attempt: Attempt): NonNullable<ActionView["lastAttempt"]> {
  const { n, claimId, outcome, retryable } = attempt;
  return {
    n,
    claimId,
    ...(attempt.presumed && { presumed: true }),
    ...(attempt.gateway && { gateway: attempt.gateway }),
    ...(attempt.late && { late: true }),
    grantedAt: iso(attempt.grantedAt),
    expiresAt: iso(attempt.expiresAt),
    endedAt: isoOrNull(attempt.endedAt),
    outcome,
    retryable,
    error: attempt.error ?? null,
    needs: attempt.needs ?? [],
    ...(attempt.remembers && { remembers: true }),
    ...(attempt.keep && { keep: LIMITS.keptBytes }),
  };
}

function approvalOf(action: Action): ActionView["approval"] {
  const [terms, { approvals }] = [action.ruled.approval, action.review];
  const requester = approvalsLacking(action, approvals).requester ? "awaited" : "approved";
  return {
    reviewers: reviewerGroups(action),
    quorum: reviewersNeeded(terms),
    approvals: approvals.filter(({ as }) => as !== "requester").length,
    ...(terms.requester && { requester }),
    validUntil: isoOrNull(approvalExpiresAt(action)),
  };
}

function unexplainedView({ source, recordId, madeAt, ...it }: Unexplained) {
  const { names = null, records = null, explainedBy = null } = it;
  return { source, recordId, madeAt: isoOrNull(madeAt), names, records, explainedBy };
}

export function actionView(
  action: Action,
  agentSeenAt: number | null,
  publicUrl: string,
): ActionView {
  const { id, key, state, reason, title, envelope, digest, ruled, undoOf, run } = action;
  const attempt = latestAttempt(action);
  const { observed, erased, allowance } = action;
  const next = nextOf(action);
  const url = `${publicUrl}/actions/${id}`;
  const shown = {
    id,
    key,
    state,
    reason,
    detail: action.detail || next?.text || `${STATES[state].label}.`,
    effect: effectOf(action),
    title,
    case: action.case ?? null,
    observed: observed ? { state: observed.state, reason: observed.reason } : null,
    envelope,
    ...(action.personId && { onBehalfOfChecked: true as const }),
    digest,
    ...(erased && { erased: { by: erased.by, at: iso(erased.at), reason: erased.comment } }),
    ...(action.unexplained && { unexplained: unexplainedView(action.unexplained) }),
    policyVersion: ruled.policyVersion,
    flags: flagsOf(action),
    attempts: action.attempts.length,
    lastAttempt: attempt ? attemptSummary(attempt) : null,
    result: repliedAttempt(action)?.result ?? null,
    evidenceSource: (attempt ?? ruled).source,
    approval: !observed && personNeeded(action) ? approvalOf(action) : null,
    approvedBy: action.review.approvals.map(({ by }) => by),
    allowance: allowance
      ? { id: allowance.id, givenBy: allowance.givenBy, actionId: allowance.actionId }
      : null,
    undoOf,
    agentSeenAt: isoOrNull(agentSeenAt),
    run,
    url,
    ...(action.flags.includes("terminal") && { prompt: promptOf(action, url) }),
    controls: controlsOf(action),
    next,
    createdAt: iso(action.createdAt),
    since: iso(action.since),
  };
  return Object.assign(shown, { guidance: guidanceOf(action, shown) });
}
