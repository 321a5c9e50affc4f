// An undo is an action of its own. These are the moves that the original makes because of it.
import { readJson, type JsonObject } from "../../contract/values/json";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { Person } from "../../contract/people/roles";
import { isOpen, STATES } from "../../contract/actions/states";
import { effectOf, latestAttempt, type Action } from "../action";
import { refuseReviewer } from "../controls/authority";
import { refuseErased } from "../erasure";
import { personActor } from "../events";
import type { InForce } from "../facts";
import { sensitiveIn } from "../masking/later";
import { maskOf } from "../masking/mask";
import { attemptedCallOf } from "../scope";
import { at, type Step } from "../step";
import { catchUp } from "../time/timers";
import { requestCancellation } from "./cancel";
import { wrongState } from "./wrong-state";

interface UndoCall {
  tool: string;
  args: JsonObject;
}

/** Whether evidence shows no effect of this action's. An undo would then be a new change, and reverse nothing. */
function isContradicted(action: Action): boolean {
  const { check, evidence } = latestAttempt(action) ?? {};
  const effect = effectOf(action);
  if (effect === "confirmed" || action.reason === "happened" || action.undo) return false;
  if (effect === "differs") return check?.verdict === "absent";
  return Boolean(evidence) && (check?.verdict !== "pending" || check.proof === "already_so");
}

/** The compensating call, if the action can be undone now. */
export function undoCall(action: Action, facts: InForce, now: number): UndoCall | Refusal {
  if (isOpen(action.state) && action.state !== "unverified") return wrongState(action, "be undone");
  const gone = refuseErased(action);
  if (gone) return gone;
  if (action.unexplained) return refuse("wrong_state", "Nobody proposed it, so it has no undo.");
  if (action.undo?.open)
    return refuse("wrong_state", `Its undo, ${action.undo.id}, is still open.`);
  const effect = effectOf(action);
  if (effect !== "reported" && effect !== "confirmed" && effect !== "differs") {
    return refuse("wrong_state", `Its effect is "${effect}", so there is nothing known to undo.`);
  }
  if (isContradicted(action)) {
    const way = "If you have seen its effect, resolve it as happened first";
    return refuse(
      "wrong_state",
      `The destination shows no change of this action's to undo. ${way}.`,
    );
  }
  const { tool } = action.envelope;
  const undo = facts.policy.tool(tool, action.case)?.undo;
  if (!undo) return refuse("wrong_state", `Policy declares no undo for ${tool}.`);
  const args = undo.args(attemptedCallOf(action, now));
  const cannot = (cause: string) =>
    refuse(
      "wrong_state",
      `The undo's arguments cannot be worked out: ${maskOf(action)?.scrub(cause) ?? cause}.`,
    );
  if (!args.ok) return cannot(args.cause);
  // The arguments come from a destination or a tool, so they get the same checks as an agent's.
  const read = readJson(JSON.stringify({ args: args.value }));
  return read.ok ? { tool: undo.tool, args: args.value } : cannot(`${read.place} ${read.cause}`);
}

/** What is sensitive in an action stays so in its undo, whatever the undo's own tool says. */
export function sensitiveInUndo(action: Action, facts: InForce): string[] {
  const sensitive = sensitiveIn(action) ?? [];
  const carried =
    facts.policy.tool(action.envelope.tool, action.case)?.undo?.carries(sensitive) ?? [];
  return [...carried, ...sensitive.filter((path) => path.startsWith("context"))];
}

export function startUndo(step: Step, person: Person, id: string, comment: string): Refusal | null {
  catchUp(step);
  const { action, facts, now } = step;
  const call = refuseReviewer(action, facts, person) ?? undoCall(action, facts, now);
  if (isRefusal(call)) return call;
  step.emit(
    { type: "undo_moved", undo: { id, open: true, result: null }, comment },
    personActor(person),
  );
  return null;
}

export function followUndo(step: Step, undo: Action): null {
  const known = step.action.undo;
  const result = resultOf(undo);
  const open = isOpen(undo.state);
  // An older undo that a late outcome has revived matters only if it turns out to have worked.
  if (!known || known.result === "reverted" || (known.id !== undo.id && result !== "reverted"))
    return null;
  if (known.result === "called_off" && result !== "reverted") {
    if (known.open !== open) step.emit({ type: "undo_moved", undo: { ...known, open } });
    return null;
  }
  if (known.id === undo.id && known.result === result && known.open === open) return null;

  step.emit({ type: "undo_moved", undo: { id: undo.id, open, result } });
  // An original that a person has retried follows its own attempts.
  if (isOpen(step.action.state) && step.action.state !== "unverified") return null;
  if (step.action.reason === "reverted") {
    const detail = `It was reverted by hand, and its undo, ${undo.id}, has worked too, so it may have been reversed twice.`;
    if (result === "reverted") step.move(at("unverified", "effect_repeated", detail));
  } else if (result === "reverted") {
    step.move(at("resolved", "reverted", `It was undone by ${undo.id}.`));
  } else if (result === "failed" && known.result !== "failed") {
    const went =
      undo.state === "failed" ? "failed" : `became ${STATES[undo.state].label.toLowerCase()}`;
    step.move(at("unverified", "undo_failed", `Its undo, ${undo.id}, ${went}. ${undo.detail}`));
  }
  return null;
}

/** A person has resolved the original, so its undo makes no further attempt. */
export function callOff(step: Step, actor: string): null {
  const { state, cancellation, undoOf } = step.action;
  if (isOpen(state) && !cancellation)
    requestCancellation(step, actor, `${undoOf} has been resolved`);
  return null;
}

function resultOf({ state, reason }: Action): "reverted" | "failed" | null {
  if (state === "verified" || state === "completed" || reason === "happened") return "reverted";
  return state === "unverified" || !isOpen(state) ? "failed" : null;
}
