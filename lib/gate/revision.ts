import { isDeepStrictEqual } from "node:util";
import type { Envelope } from "../contract/actions/action";
import { digestOfParts } from "../contract/actions/digest";
import { isWrite } from "../contract/actions/impact";
import { DEFAULT_LIMITS } from "../policy/defaults";
import type { ApprovalTerms } from "../policy/policy";
import type { Action, Twin } from "./action";
import { caseOf, type Assessment } from "./controls/policy";
import type { Revision } from "./events";
import type { Inputs, Step } from "./step";
import { iso } from "./wording";

export const fingerprintOf = ({ agent, tool, args }: Pick<Envelope, "agent" | "tool" | "args">) =>
  digestOfParts([agent, tool, args]);

type Draft = Pick<Action, "envelope" | "personId" | "createdAt" | "requestedDeadline">;

/** The envelope with what policy says of it. Its deadline is fixed when the tool is first classified. */
function classified(draft: Draft, { ruling, entry, bound }: Assessment): Envelope {
  const { envelope, createdAt, requestedDeadline } = draft;
  const allowed = createdAt + (entry?.limits ?? DEFAULT_LIMITS).deadline;
  const deadline =
    envelope.impact === null
      ? iso(Math.min(allowed, requestedDeadline ?? allowed))
      : envelope.deadline;
  if (!("impact" in ruling)) return { ...envelope, deadline };
  const { resource, impact, scopes } = ruling;
  return { ...envelope, resource, impact, scopes, deadline, target: bound };
}

const titleOf = ({ ruling }: Assessment, { tool }: Envelope) =>
  "title" in ruling ? ruling.title : tool;

/** The revision that new arguments make: at a proposal or an amendment, which is when twins are looked up. */
export function revisionFor(
  inputs: Inputs,
  draft: Draft,
  assessment: Assessment,
  fingerprint = fingerprintOf(draft.envelope),
): Revision {
  const envelope = classified(draft, assessment);
  const twin: Twin | null | undefined = isWrite(envelope.impact)
    ? inputs.lookUp({ fact: "twin", fingerprint, except: envelope.id, personId: draft.personId })
    : null;
  const title = titleOf(assessment, envelope);
  return {
    envelope,
    digest: inputs.digestOf(envelope),
    title,
    case: caseOf(assessment.ruling),
    fingerprint,
    twin: twin ?? null,
  };
}

const isClassifiedAlike = (one: Envelope, other: Envelope) =>
  one.resource === other.resource &&
  one.impact === other.impact &&
  one.scopes.length === other.scopes.length &&
  one.scopes.every((scope, index) => scope === other.scopes[index]);

const bindingTerms = (approval: ApprovalTerms) => ({ ...approval, remind: null, chat: null });

const bindsAlike = (one: ApprovalTerms, other: ApprovalTerms) =>
  one === other || isDeepStrictEqual(bindingTerms(one), bindingTerms(other));

/** Makes a new revision if the target or the policy no longer matches what reviewers were shown. */
export function reviseIfChanged(step: Step, assessment: Assessment): void {
  const { action } = step;
  const before = action.envelope;
  const after = classified(action, assessment);
  const { approval } = action.ruled;
  const policyChanged =
    caseOf(assessment.ruling) !== action.case ||
    !isClassifiedAlike(before, after) ||
    !bindsAlike(approval, assessment.entry?.approval ?? approval);
  if (!policyChanged && after.target === before.target) return;

  const envelope = { ...after, revision: before.revision + 1 };
  const targetMoved = after.target !== null && !policyChanged;
  step.emit({
    type: "revised",
    cause: targetMoved ? "target" : "policy",
    envelope,
    digest: step.inputs.digestOf(envelope),
    title: titleOf(assessment, envelope),
    case: caseOf(assessment.ruling),
    fingerprint: action.fingerprint,
    twin: isWrite(envelope.impact) ? twinAsWrite(step) : null,
  });
}

/** A read has no twins, so they are looked up when it turns out to be a write. */
function twinAsWrite({ action, inputs }: Step): Twin | null {
  const { envelope, twin, fingerprint, id, personId } = action;
  if (isWrite(envelope.impact)) return twin;
  return inputs.lookUp({ fact: "twin", fingerprint, except: id, personId }) ?? null;
}
