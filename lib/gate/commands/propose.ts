import type { Envelope } from "../../contract/actions/action";
import { normalTraceId } from "../../contract/values/names";
import { refuse, type Refusal } from "../../contract/http/problem";
import type { Proposal } from "../../contract/actions/requests";
import type { Action } from "../action";
import { admitAssessed } from "../admission";
import { assess, ruledBy } from "../controls/policy";
import type { EventOf } from "../events";
import { begin } from "../evolve";
import { doubtIfRestored } from "../time/restore";
import { revisionFor } from "../revision";
import { Step, type Inputs } from "../step";
import { catchUp } from "../time/timers";
import { grantIfReady, refuseIfHaltedSince } from "./claim";
import { noteDefinition } from "./redefine";

export interface Propose {
  type: "propose";
  /** The id that the action gets, if it is new. */
  id: string;
  agent: string;
  /** The gateway that proposes it for the agent, or that ran the action which it undoes. */
  via?: Action["via"];
  /** The person in the proposal's `onBehalfOf`, if that has been checked. */
  personId?: string;
  proposal: Proposal;
  /** `fingerprintOf` the proposal, which the caller has worked out to look for twins. */
  fingerprint: string;
  /** Set when a person proposes it as an undo. */
  undo?: { of: string; actor: string; sensitive?: string[] };
}

const identityOf = (
  inputs: Inputs,
  { fingerprint, personId, proposal: { onBehalfOf, context } }: Propose,
) =>
  inputs.digestOf([
    fingerprint,
    onBehalfOf ?? null,
    ...(context ? [context] : []),
    ...(personId ? [personId] : []),
  ]);

export function propose(inputs: Inputs, command: Propose): Step {
  const { id, agent, via, personId, proposal, fingerprint, undo } = command;
  const { key, tool, args, context } = proposal;
  const run = proposal.run
    ? {
        traceId: normalTraceId(proposal.run.traceId),
        spanId: proposal.run.spanId ? normalTraceId(proposal.run.spanId) : null,
        taskId: proposal.run.taskId ?? null,
        ...(proposal.run.session && { session: true as const }),
      }
    : null;
  const envelope: Envelope = {
    v: 1,
    id,
    revision: 1,
    agent,
    onBehalfOf: proposal.onBehalfOf ?? null,
    tool,
    args,
    ...(context && { context }),
    resource: null,
    impact: null,
    scopes: [],
    deadline: "",
    target: null,
  };
  const requestedDeadline = proposal.deadline ? Date.parse(proposal.deadline) : null;
  // An undo is a person's call and not the agent's, so it is always enforced.
  const subject = { envelope, run, target: null, attempts: [], observed: !undo, ruled: undo };
  const assessment = assess(inputs, subject, true);
  const draft = { envelope, personId, requestedDeadline, createdAt: inputs.now };

  const proposed: EventOf<"proposed"> = {
    type: "proposed",
    at: inputs.now,
    actor: undo?.actor ?? `agent:${agent}`,
    key,
    proposal: identityOf(inputs, command),
    rationale: proposal.rationale ?? null,
    run,
    undoOf: undo?.of ?? null,
    ...(personId && { personId }),
    ...(proposal.definition && { definition: proposal.definition }),
    ...(via && { via }),
    ...(proposal.readsMcp && !via && { readsMcp: true }),
    requestedDeadline,
    uncounted: !assessment.entry && inputs.lookUp({ fact: "uncounted", tool }) === true,
    ...revisionFor(inputs, draft, assessment, fingerprint),
    target: assessment.target,
    ruled: ruledBy(inputs, assessment),
  };
  const step = new Step(inputs, begin(proposed), [proposed]);
  step.canAsk = Boolean(proposal.canAsk && proposal.claimId);
  doubtIfRestored(step);
  admitAssessed(step, assessment, { isNew: true });
  const { claimId, canReadBefore } = proposal;
  if (claimId) grantIfReady(step, assessment, { claimId, gateway: via?.gateway, canReadBefore });
  return step;
}

/** The key has been used before: the same call gets the same action. */
export function proposeAgain(step: Step, command: Propose): Refusal | null {
  const { key, claimId, canReadBefore } = command.proposal;
  if (step.action.erased) {
    const spent = `The key ${JSON.stringify(key)} names ${step.action.id}, which has been erased.`;
    return refuse("key_conflict", `${spent} Use a new key for a new intent.`);
  }
  if (identityOf(step.inputs, command) !== step.action.proposal) {
    return refuse(
      "key_conflict",
      `The key ${JSON.stringify(key)} already names ${step.action.id}, which has another tool, args, context or onBehalfOf. Use a new key for a new intent.`,
    );
  }
  noteDefinition(step, command.proposal.definition);
  const assessment = catchUp(step);
  // After an amendment the caller is about to run other arguments than the envelope's.
  if (claimId && command.fingerprint === step.action.fingerprint) {
    grantIfReady(step, assessment, { claimId, gateway: command.via?.gateway, canReadBefore });
  }
  return claimId ? refuseIfHaltedSince(step, claimId) : null;
}
