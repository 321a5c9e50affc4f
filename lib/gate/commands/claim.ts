import { digestOfParts } from "../../contract/actions/digest";
import { refuse, type Refusal } from "../../contract/http/problem";
import type { Claim } from "../../contract/actions/requests";
import { DEFAULT_LIMITS } from "../../policy/defaults";
import { effectOf, liveAttempt, type Action, type Grant } from "../action";
import { admit } from "../admission";
import { baselineFor, type Runner } from "../evidence/baseline";
import { checkApproval } from "../controls/authority";
import { drawsAt, holding } from "../controls/budgets";
import { checkHalts } from "../controls/limits";
import type { Assessment } from "../controls/policy";
import { agentActor } from "../events";
import { termsOfGrant, verifyOf } from "../evidence/grant-terms";
import { awaitedBy, rememberedAtGrant } from "../run/remembering";
import type { Step } from "../step";
import { overtakerOf, turnOf } from "../evidence/subjects";
import { catchUp } from "../time/timers";
import { noteDefinition } from "./redefine";

const MISMATCHES_RECORDED = 10;

export function claim(
  step: Step,
  { claimId, tool, args, canReadBefore, before, definition }: Claim,
  { gateway, late }: Pick<Grant, "gateway" | "late">,
): Refusal | null {
  noteDefinition(step, definition);
  const assessment = catchUp(step);
  const digest = digestOfParts({ ...step.action.envelope, tool, args });
  if (digest !== step.action.digest) {
    const n = (step.action.mismatches ?? 0) + 1;
    if (n <= MISMATCHES_RECORDED)
      step.emit({ type: "claim_mismatched", tool, digest, n }, agentActor(step.action));
    return refuse(
      "envelope_mismatch",
      "The tool or args differ from the action's envelope. Run the envelope's, or propose a new action.",
    );
  }
  grantIfReady(step, assessment, { claimId, gateway, late, canReadBefore, before });
  return refuseIfHaltedSince(step, claimId);
}

/** A caller that repeats a claim never received its grant. Answering it now would start the tool after the halt. */
export function refuseIfHaltedSince(step: Step, claimId: string): Refusal | null {
  const halted = liveAttempt(step.action)?.claimId === claimId && checkHalts(step);
  if (!halted) return null;
  return refuse(
    "wrong_state",
    `This claim was granted, but is not answered again: ${halted.detail}`,
  );
}

const isGrantable = ({ state, reason }: Action) => state === "ready" && reason === null;

/** `admitted` must be this moment's admission: no attempt is granted on an older one. */
export function grantIfReady(
  step: Step,
  admitted: Assessment | null,
  runner: Runner & Pick<Grant, "claimId" | "late">,
): void {
  const { claimId, gateway, late } = runner;
  const { attempts, run, envelope } = step.action;
  if (!isGrantable(step.action) || attempts.some((attempt) => attempt.claimId === claimId)) return;

  const assessment = admitted?.entry?.target ? admit(step, { reread: true }) : admitted;
  const { policy, policyVersion } = step.facts;
  if (!isGrantable(step.action) || !assessment) return;
  const { ruling, entry, observed } = assessment;
  if (!observed && ruling.kind !== "permitted") return;
  if (policyVersion === null) throw new Error("A call was permitted with no policy in force.");

  const verify = verifyOf(entry);
  const before = verify && baselineFor(step, verify, runner);
  if (before === undefined) return;
  // An observed call did not wait for its turn on the target, so it must not take the turn from another action.
  const turn = observed ? null : turnOf(step);
  // An action with a turn has just reread its target, unless it is in doubt, so earlier writes cannot confuse it.
  const startsAfresh = turn !== null && effectOf(step.action) === "none";
  const overtakenBy = verify && !startsAfresh ? overtakerOf(step, verify) : null;
  const grant: Grant = {
    ...termsOfGrant(step, entry),
    claimId,
    ...(gateway && { gateway }),
    ...(late && { late }),
    // An observed tool with no entry has no attemptTimeout, so it gets the default deadline.
    expiresAt: step.now + (entry?.limits.attemptTimeout ?? DEFAULT_LIMITS.deadline),
    policyVersion,
    case: step.action.case,
    turn,
    ...(overtakenBy && { overtakenBy }),
    ...(before && { before }),
    idempotent: entry?.limits.idempotent ?? false,
    ...rememberedAtGrant(step, entry),
    ...awaitedBy(step.action, entry),
    ...(run && policy.keeps(envelope.agent).results && { keep: true }),
  };
  const draws = !observed && ruling.kind === "permitted" ? drawsAt(ruling, step.now) : [];
  if (!observed && checkApproval(step.action)) step.flag("terminal");
  step.emit({ type: "granted", grant, ...holding(step.action, draws) }, agentActor(step.action));
}
