// Allowances: when one may be given, which calls it covers, and when it is over.
import type { AllowedProject } from "../../contract/actions/allowance";
import { digestOf } from "../../contract/actions/digest";
import { isAllowable } from "../../contract/actions/impact";
import type { Json } from "../../contract/values/json";
import { MASKED } from "../../contract/actions/masked";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import { maySee, type Person } from "../../contract/people/roles";
import { peopleNeeded } from "../../policy/tools/approval";
import { standingAllowance, type Action, type Allowance } from "../action";
import { CLOCK_TOLERANCE_MS } from "../time/clock";
import type { ActionEvent } from "../events";
import type { InForce } from "../facts";
import { scrubJson } from "../masking/echoes";
import { masked, maskedPaths, maskOf } from "../masking/mask";
import { callOf } from "../scope";
import type { Step } from "../step";
import { isAmong, personNeededAnyway, refuseApprover } from "./authority";
import type { Assessment } from "./policy";

const refused = (why: string) => refuse("allowance_refused", why);

/** What calls in different runs must share. */
export function projectOf({ envelope }: Action): AllowedProject | null {
  const root = envelope.context?.root;
  return typeof root === "string" && root !== ""
    ? { root, onBehalfOf: envelope.onBehalfOf ?? null }
    : null;
}

/** What policy offers for calls like this one, and what makes a call like it. */
function offerFor(action: Action, { policy }: InForce, now: number) {
  const { agent, tool } = action.envelope;
  const entry = policy.tool(tool, action.case);
  const digest = entry?.approval.allowance && policy.entryDigest(tool);
  if (!entry?.approval.allowance || !digest)
    return refused("Policy offers no allowance for this call.");
  if (!isAllowable(entry.impact)) return refused(`No allowance covers a ${entry.impact} call.`);
  if (peopleNeeded(entry.approval) > 1) return refused("No allowance stands in for a quorum.");
  const across = entry.approval.allowance.across === "runs";
  const traceId = across ? null : action.run?.traceId;
  if (traceId === undefined)
    return refused("An allowance is for one run, and this call names none.");
  const project = across ? [projectOf(action)] : [];
  if (project.includes(null))
    return refused("This allowance is for one project, and the call has no context.root.");
  const value = entry.allowanceBy(callOf(action, now));
  if (!value.ok) return refused(`The allowance's by cannot be evaluated: ${value.cause}.`);
  // Calls that have nothing in common but the lack of a value are not alike.
  if (value.value === "null") return refused("The allowance's by has no value for this call.");
  const like = { agent, tool, case: action.case ?? null, traceId };
  const user = action.personId === undefined ? [] : [action.personId];
  const defined = action.definition === undefined ? [] : [{ definition: action.definition }];
  const covers = digestOf([
    like,
    value.value,
    ...project.map((one) => ({ ...one })),
    ...user,
    ...defined,
  ]);
  return { terms: entry.approval.allowance, like, covers, entry: digest, value: value.value };
}

/** The allowance that this person would give by approving now. */
export function allowanceFor(
  action: Action,
  facts: InForce,
  person: Person,
  now: number,
): Allowance | Refusal {
  const offer = offerFor(action, facts, now);
  if (isRefusal(offer)) return offer;
  const { terms, like, covers, entry } = offer;
  const earlier = action.review.allowancesGiven?.length;
  const allowance: Allowance = {
    id: action.id.replace(/^act/, "alw") + (earlier ? `_${earlier + 1}` : ""),
    actionId: action.id,
    personId: person.id,
    givenBy: person.email,
    givenAt: now,
    expiresAt: now + terms.for,
    calls: terms.calls,
    ...like,
    by: terms.by ?? null,
    covers,
    entry,
  };
  return giverOf(allowance, facts)
    ? allowance
    : refused("An escalation lets you decide on this action, and not on later ones.");
}

/** The value of its `by`, masked. Only a digest is stored, so the value is worked out again from the approved action. */
export function shownByValue(
  allowance: Allowance,
  approved: Action,
  facts: InForce,
): Json | undefined {
  const offer = approved.erased ? null : offerFor(approved, facts, allowance.givenAt);
  if (!offer || isRefusal(offer) || offer.covers !== allowance.covers) return undefined;
  if (offer.value === null) return undefined;
  const entry = facts.policy.tool(allowance.tool, allowance.case);
  if (entry?.allowanceByReads(maskedPaths(approved) ?? [])) return MASKED;
  const value = JSON.parse(offer.value) as Json;
  const mask = maskOf(approved);
  return mask ? scrubJson(value, mask.scrub) : value;
}

/** The project of one that covers later runs, as people are shown it. */
export function shownProject({ traceId }: Allowance, approved: Action): AllowedProject | undefined {
  if (traceId !== null || approved.erased) return undefined;
  return projectOf(masked(approved)) ?? { root: MASKED, onBehalfOf: null };
}

/** Who gave it, so long as they may review its calls and the tool's entry is the one that offered it. */
export function giverOf(allowance: Allowance, { policy, people }: InForce): Person | null {
  const entry = policy.tool(allowance.tool, allowance.case);
  if (!entry || policy.entryDigest(allowance.tool) !== allowance.entry) return null;
  const giver = people.find(({ id }) => id === allowance.personId);
  // A requester's allowance covers only calls that they could approve. `coveringAllowance` checks that for each call.
  if (giver && entry.approval.requester) return giver.needsSecondFactor ? null : giver;
  if (!giver || !maySee(giver, policy.visibleTo(allowance.agent))) return null;
  return isAmong(giver, entry.approval.reviewers) ? giver : null;
}

/** A clock that has stepped back to before it was given must not lengthen it. */
export const isInTerm = ({ givenAt, expiresAt }: Allowance, now: number): boolean =>
  now >= givenAt - CLOCK_TOLERANCE_MS && now < expiresAt;

/** An allowance that covers the action at this moment: the one named, or any with calls left. */
function coveringAllowance(step: Step, { ruling, entry, observed }: Assessment, id: string | null) {
  const { action, facts, inputs, now } = step;
  if (!entry?.approval.allowance || !action.ruled.permitted || observed) return undefined;
  const forImpactAlone = ruling.kind === "permitted" && ruling.ask?.rule === null;
  if (!forImpactAlone || personNeededAnyway(action) || action.undoOf) return undefined;
  const offer = offerFor(action, facts, now);
  if (isRefusal(offer)) return undefined;

  const { covers } = offer;
  return inputs.lookUp({ fact: "allowances", covers, id })?.find((allowance) => {
    const giver = isInTerm(allowance, now) && giverOf(allowance, facts);
    return giver && !refuseApprover(action, facts, giver);
  });
}

/** Called only at a proposal, so the store's order decides which calls come after an allowance. No clock does. */
export function coverIfAllowed(step: Step, assessment: Assessment): boolean {
  const allowance = coveringAllowance(step, assessment, null);
  if (!allowance) return false;
  const { id, actionId, givenBy, expiresAt } = allowance;
  step.emit({ type: "covered", allowance: { id, actionId, givenBy, expiresAt } });
  return true;
}

export function lapseAllowance(step: Step, assessment: Assessment): void {
  const used = standingAllowance(step.action);
  if (used && !coveringAllowance(step, assessment, used.id)) step.emit({ type: "cover_lapsed" });
}

/** Whoever takes back an approval, or rejects the call after all, ends what was given with it. */
export const allowancesTakenBack = ({ review }: Action, events: ActionEvent[]): string[] =>
  events.some(({ type }) => type === "approval_withdrawn" || type === "rejected")
    ? (review.allowancesGiven ?? [])
    : [];
