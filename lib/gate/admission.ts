// Admission: the one function that says whether an action may run, must wait, or is over.
import { isDeepStrictEqual } from "node:util";
import type { ToolEntry } from "../policy/policy";
import { effectOf, isPaused, type Ruled } from "./action";
import { coverIfAllowed, lapseAllowance } from "./controls/allowance";
import {
  checkApproval,
  checkAuthority,
  lapseApprovals,
  mayBeForgotten,
  quorumIsPossible,
} from "./controls/authority";
import { checkBudgets, drawsAt } from "./controls/budgets";
import { checkAttempts, checkDeadline, checkHalts, checkHolds } from "./controls/limits";
import { assess, checkPolicy, ruledBy, type Assessment } from "./controls/policy";
import { checkUser } from "./controls/requester";
import { isForTerminal } from "./controls/terminal";
import { underObservation } from "./observation";
import { reviseIfChanged } from "./revision";
import { at, type Position, type Step } from "./step";
import { remarked } from "./wording";

const READY = at("ready", null, "");

/** Admits the action under the facts of this moment, and returns what policy made of it. */
export function admit(step: Step, { reread = false } = {}): Assessment | null {
  const { cancellation } = step.action;
  if (cancellation) {
    settle(step, at("cancelled", null, remarked(cancellation, "cancelled it")), null);
    return null;
  }
  const assessment = assess(step.inputs, step.action, reread);
  admitAssessed(step, assessment);
  return assessment;
}

export function admitAssessed(step: Step, assessment: Assessment, { isNew = false } = {}): void {
  // A proposal has recorded this very assessment.
  if (!isNew) record(step, assessment);
  let position = firstStop(step, assessment) ?? READY;
  if (isNew && position.state === "awaiting_approval" && coverIfAllowed(step, assessment))
    position = firstStop(step, assessment) ?? READY;
  if (position.state === "awaiting_approval" && isForTerminal(step) && !assessment.observed) {
    // Unless it can be granted at once, it waits in the console like any other.
    if (!firstStop(step, assessment, { answered: true })) position = READY;
  }
  settle(step, underObservation(step, assessment, position), assessment.entry);
}

function record(step: Step, assessment: Assessment): void {
  const { target } = assessment;
  if (!isDeepStrictEqual(target, step.action.target)) step.emit({ type: "target_read", target });
  const ruled = ruledBy(step.inputs, assessment);
  if (ruled.permitted || (assessment.observed && assessment.entry))
    reviseIfChanged(step, assessment);
  // Keep the terms that the reviews were given under, to compare with those of the next permitted ruling.
  else ruled.approval = step.action.ruled.approval;
  if (!isSameRuling(ruled, step.action.ruled)) step.emit({ type: "ruled", ruled });
  lapseApprovals(step);
  lapseAllowance(step, assessment);
}

/** Compares field by field: most fields are the same object, and `===` is much faster than a deep comparison. */
const isSameRuling = (one: Ruled, other: Ruled): boolean =>
  (Object.keys({ ...one, ...other }) as (keyof Ruled)[]).every(
    (field) => one[field] === other[field] || isDeepStrictEqual(one[field], other[field]),
  );

/** The first control that stops the action, in the order of their precedence. */
function firstStop(step: Step, assessment: Assessment, { answered = false } = {}): Position | null {
  const { action, now } = step;
  const ruling = checkPolicy(action.envelope, assessment);
  step.flag("bad_arguments", "state" in ruling && ruling.byCall === true);
  const late = checkDeadline(action, now);
  if ("state" in ruling) return ruling.state === "policy_unknown" ? (late ?? ruling) : ruling;

  const { limits } = entryOf(assessment);
  return (
    checkAuthority(action, ruling) ??
    checkUser(action, step.facts) ??
    late ??
    checkAttempts(action, limits) ??
    // A restore can bring back removed reviewers, so an approval that only the restore requires waits for its halt.
    (mayBeForgotten(action) && action.ruled.asks === null ? checkHalts(step) : null) ??
    (answered ? null : checkApproval(action)) ??
    checkBudgets(step, drawsAt(ruling, now)) ??
    (assessment.observed ? null : checkHolds(step, limits))
  );
}

function entryOf({ entry }: Assessment): ToolEntry {
  if (!entry) throw new Error("Policy permitted a tool that it has no entry for.");
  return entry;
}

/** While an attempt may have taken effect, the action is either retried safely or unverified. It never just stops. */
export function settle(step: Step, position: Position, entry: ToolEntry | null): void {
  const goesOn = position.state === "awaiting_approval" || position.state === "ready";
  const repeatsNothing = entry?.limits.idempotent || isPaused(step.action);
  if (effectOf(step.action) === "none" || (goesOn && repeatsNothing)) {
    step.move(position);
  } else {
    const why = goesOn ? "The tool is no longer idempotent." : position.detail;
    const detail = `An attempt may have taken effect, and no other will be made. ${why}`;
    step.move(at("unverified", "outcome_ambiguous", detail));
  }
  const isBusy = step.action.reason === "resource_busy";
  step.flag("behind_doubt", isBusy && step.facts.known?.turn?.unverified !== undefined);
  const awaiting = step.action.state === "awaiting_approval";
  step.flag("no_reviewer", awaiting && !quorumIsPossible(step.action, step.facts));
}
