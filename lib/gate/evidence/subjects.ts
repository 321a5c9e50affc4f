// What actions can have in common, whatever their tools: the thing that they change.
import { isWrite } from "../../contract/actions/impact";
import { isWaiting } from "../../contract/actions/states";
import type { Verify } from "../../policy/policy";
import { readOf } from "../../policy/tools/sources";
import { effectOf, type Action, isPaused, latestAttempt } from "../action";
import type { ActionEvent } from "../events";
import { attemptedCallOf, targetAnswerOf } from "../scope";
import type { Step } from "../step";

/** The resource. Where policy names none, the table or URL that is read back stands in, or failing that the call. */
export function subjectOf({ action, now, inputs }: Step, verify: Verify | null): string {
  const { tool, resource, args } = action.envelope;
  if (resource !== null) return inputs.digestOf({ resource });
  const read = readOf(verify?.source);
  const table = read?.kind === "rows" && targetAnswerOf(action)?.rowsOf;
  if (table) return inputs.digestOf({ url: table });
  const url = read && !read.needsResult ? read.url(attemptedCallOf(action, now)) : null;
  return inputs.digestOf(url?.ok ? { url: url.value } : [tool, args]);
}

/**
 * Another action that has been granted on the subject since this one first was, unless the evidence is
 * tied to this one. Only a subject's latest grant is stored, so each grant passes the answer on.
 */
export function overtakerOf(step: Step, verify: Verify | null): string | null | undefined {
  const { action, inputs } = step;
  const latest = latestAttempt(action);
  if (!latest || !isWrite(action.envelope.impact)) return null;
  if (verify?.usesActionId || verify?.usesReply) return null;
  // The two differ after a change of policy, and for a grant that an earlier release stored.
  const subjects = [...new Set([latest.subject, subjectOf(step, verify)])];
  return latest.overtakenBy ?? inputs.lookUp({ fact: "supersededBy", subjects, id: action.id });
}

/** Writes that are judged on the same target take turns, since each may change what the next is judged on. */
export function turnOf({ action: { envelope, target }, inputs }: Step): string | null {
  if (!target || !isWrite(envelope.impact)) return null;
  const { resource } = envelope;
  // Two different statements can touch the same rows.
  const url = targetAnswerOf({ target })?.rowsOf ?? target.url;
  return inputs.digestOf({ turn: resource === null ? { url } : { resource } });
}

/**
 * Whether the target is still this action's, and not the asker's. One that goes again in doubt cannot read
 * its target afresh, so it keeps its turn in between. A paused one gives it up, as it may be waiting for a
 * call of its own on the same target.
 */
export const keepsTurn = (action: Action, asker?: string): boolean =>
  action.state === "running" ||
  (action.state === "verifying" && action.reason !== "pending") ||
  (isWaiting(action.state) && effectOf(action) !== "none" && !isPaused(action)) ||
  (mayStillLand(action) && !(action.undo && action.undo.id === asker));

/** Whether its effect could still arrive. The next write would then be judged on a target that lacks it. */
function mayStillLand(action: Action): boolean {
  const effect = effectOf(action);
  const verdict = latestAttempt(action)?.check?.verdict ?? "error";
  // A database that says that a statement has succeeded has committed it.
  if (action.reason === "no_verifier" && targetAnswerOf(action)?.rowsOf) return false;
  return (
    action.state === "unverified" &&
    (effect === "reported" || effect === "unknown") &&
    (verdict === "absent" || verdict === "error")
  );
}

/** The subjects, targets and records that a decision has made this action's. */
export function grantedOn({ action, events }: { action: Action; events: ActionEvent[] }) {
  if (!isWrite(action.envelope.impact)) return [];
  return events.flatMap((event) => {
    if (event.type === "checked" && event.record)
      return { subject: event.record, n: event.attempt };
    if ((event.type !== "granted" && event.type !== "restored") || !event.grant) return [];
    const { subject, turn, n } = event.grant;
    return (turn === null ? [subject] : [subject, turn]).map((subject) => ({ subject, n }));
  });
}
