// What an unverified action lacks, and the safe next step. A step is named only where it can be taken.
import { PAST_DEADLINE, type Retry } from "../../contract/console/console";
import type { ReasonOf } from "../../contract/actions/states";
import { gateReads } from "../../policy/tools/sources";
import {
  attemptsUsed,
  deadlineOf,
  effectOf,
  latestAttempt,
  showsEffect,
  type Action,
} from "../action";
import { readingGateway } from "../evidence/gateways";
import { checkAt } from "../time/timers";

/** What can be done about this action, as far as it changes the advice. */
interface Means {
  recheck: boolean;
  undo: boolean;
}

interface Advice {
  /** Null where the cause has said it. */
  missing: string | null;
  nextStep: string;
}

const LOOK = "Look in the destination yourself, and resolve it.";

const WHOSE: Advice = {
  missing: "Proof that this call made the state that the destination shows.",
  nextStep: "Look for this call in the destination's own history or log, and resolve it.",
};

export function adviceFor(action: Action, means: Means): Advice {
  const advice = byReason(action, means);
  if (!action.undo?.open || action.undo.result !== null) return advice;
  return { ...advice, nextStep: "Its undo is under way. Once that is verified, this one closes." };
}

function posterOf(action: Action): string {
  const [gateway, observer] = [readingGateway(action), latestAttempt(action)?.observer];
  if (gateway) return `the gateway ${gateway}`;
  return observer ? `the observer ${observer}` : "the agent";
}

function byReason(action: Action, { recheck, undo }: Means): Advice {
  const attempt = latestAttempt(action);
  const poster = posterOf(action);
  const awaitsPost = !gateReads(attempt?.source) && attempt?.unprovable === null;
  const unlessPosted = `If ${poster} posts new evidence, it is judged again. Otherwise look in the destination, and resolve it.`;

  const reason = action.reason as ReasonOf<"unverified">;
  const isWhoseInDoubt = reason === "outcome_ambiguous" || reason === "check_failed";
  if (attempt && showsEffect(attempt) && isWhoseInDoubt) return WHOSE;

  switch (reason) {
    case "already_so":
      return WHOSE;
    case "unexplained":
      return { missing: null, nextStep: unexplainedStep(action) };
    case "no_verifier":
      return {
        missing: "Any evidence at all: there is only the tool's own word.",
        nextStep: attempt?.source
          ? LOOK
          : `${LOOK} With a verify entry in the policy, the gate checks this tool's later calls.`,
      };
    case "outcome_ambiguous":
      return {
        missing: "Proof either way: the request can still land.",
        nextStep:
          "Look in the destination, and resolve it. Say that it did not happen only once the request can no longer arrive.",
      };
    case "executor_lost":
      return {
        missing: "The agent's report, and proof of the effect.",
        nextStep:
          "Find out whether the agent's process is dead or only paused, and stop it if it is still there. Then look in the destination, and resolve it.",
      };
    case "restored":
      return {
        missing: "The record of what happened between the backup and the restore.",
        nextStep:
          "Look in the destination, and resolve it. It may also have been amended, rejected or cancelled since, so ask before you retry it.",
      };
    case "effect_absent":
      return {
        missing: null,
        nextStep: recheck
          ? "Check again in case the destination lags. If it still shows nothing, resolve it."
          : awaitsPost
            ? unlessPosted
            : LOOK,
      };
    case "effect_differs":
      return {
        missing: null,
        nextStep: `${undo ? "Undo it, or correct" : "Correct"} the destination by hand and ${recheck ? "check again" : "resolve it"}.`,
      };
    case "effect_repeated":
      if (attempt?.check?.verdict === "repeated")
        return {
          missing: null,
          nextStep:
            "Put right each record that is one too many, in the destination, and resolve it.",
        };
      return {
        missing: "Proof that it happened only once.",
        nextStep:
          "Count the effects in the destination. Put right any that is one too many, and resolve it.",
      };
    case "effect_failed":
      return {
        missing: null,
        nextStep:
          "The agent may have said that it was on its way. Put that right with whoever is waiting for it, and resolve it.",
      };
    case "effect_reversed":
      return {
        missing: "The effect, which was there and has since failed.",
        nextStep:
          "The agent may have said that it was done. Put that right with whoever was waiting for it, and resolve it.",
      };
    case "still_pending":
      return {
        missing: "The destination's word that it has settled or failed.",
        nextStep: `It can still settle, so do not repeat it. Ask the destination what holds it up, then ${recheck ? "check again" : "resolve it"}.`,
      };
    case "check_failed": {
      const meanwhile = checkAt(action) === null ? "" : " The gate also keeps trying by itself.";
      return {
        missing: "An answer that can be read. The effect may well be there.",
        nextStep: recheck
          ? `Fix what stops the read, then check again.${meanwhile}`
          : awaitsPost
            ? unlessPosted
            : LOOK,
      };
    }
    case "evidence_stale":
      return {
        missing: "Evidence that can be tied to this attempt.",
        nextStep: awaitsPost ? `See that ${poster} is running. ${unlessPosted}` : LOOK,
      };
    case "undo_failed":
      return {
        missing: "Proof that the undo worked: the original effect may still be in place.",
        nextStep: `Open the undo to see what stopped it. Then ${undo ? "undo it again, or " : ""}revert it by hand and resolve it.`,
      };
  }
}

function unexplainedStep({ unexplained }: Action): string {
  if (unexplained?.misread)
    return "Correct the watch in the policy. Each of these records then says whether it names a granted action. Look into the others, and resolve them together.";
  return `Find out who made ${unexplained?.records ? "them" : "it"}, in the destination's own log, and resolve it. If an agent has a credential of its own, revoke that there: a halt stops only the calls that come through the gate.`;
}

/** What would come of letting the agent try again. */
export function retryOf(action: Action, now: number): Retry {
  return { futile: whyFutile(action, now), warning: secondEffect(action) };
}

function whyFutile(action: Action, now: number): string | null {
  if (action.unexplained) return "Nobody proposed it, so there is nothing to retry.";
  if (action.observed) return "It was only observed, and the gate never repeats such a call.";
  if (action.undo?.open) return "Its undo is still open, so it cannot be tried again.";
  if (action.reason === "undo_failed") return "It is the undo that failed, not this action.";
  if (action.cancellation) return "It was cancelled, so a retry would not run.";
  if (now >= deadlineOf(action)) return PAST_DEADLINE;
  return attemptsUsed(action) >= action.ruled.maxAttempts
    ? "Its attempts are used up, so a retry would not run."
    : null;
}

function secondEffect(action: Action): string | null {
  const attempt = latestAttempt(action);
  if (!attempt || attempt.idempotent || action.reason === "effect_failed") return null;
  if (attempt.check?.verdict === "repeated") return "A retry would add yet another effect.";
  if (action.reason === "still_pending")
    return "The destination has accepted it, and this tool is not idempotent: unless it is called off there first, a retry adds a second effect.";
  if (effectOf(action) === "reported" && attempt.check?.verdict === "error")
    return "The tool said it was done, and a read that failed shows nothing against that. This tool is not idempotent: a retry would likely add a second effect.";
  return effectOf(action) === "differs" || effectOf(action) === "confirmed"
    ? "The destination has already been changed, and this tool is not idempotent: a retry would add a second effect."
    : "This tool is not idempotent. If the attempt did take effect, or still does, a retry adds a second effect.";
}
