// What the model is told of an action.
import { BY_ITS_OWN_ACCOUNT, IN_DOUBT } from "../../contract/actions/sentences";
import type { Reason, State } from "../../contract/actions/states";
import type { Action } from "../action";
import { finishingGateway } from "../late-work";
import type { ActionView } from "../../contract/actions/action";

export type Shown = Omit<ActionView, "guidance">;

const NO_DETOUR = "Do not try it again or look for another way to do it.";

const UNSETTLED = "Do not repeat it. Say that it is on its way, and not that it is complete.";

/** What is known, then what the model should do about it. */
type Sentence = [known: string, advice: string];

const SENTENCES: Record<State, Sentence> = {
  verified: ["This was done, and the destination confirms it.", ""],
  completed: [BY_ITS_OWN_ACCOUNT, ""],
  awaiting_approval: [
    "This has not been done: it is waiting for a person's approval.",
    "Say that it is pending, and do not try another way to do it.",
  ],
  policy_unknown: [
    "This has not been done: the policy cannot decide on it.",
    "Say that it is held, and do not try another way to do it.",
  ],
  ready: [
    "This has not been done yet: it is permitted, and waiting for its turn.",
    "Say that it is pending, and do not try another way to do it.",
  ],
  running: ["This is being carried out, and how it ends is not known yet.", IN_DOUBT],
  verifying: ["This was attempted, and its effect is still being checked.", IN_DOUBT],
  unverified: ["This was attempted, but its effect could not be confirmed.", IN_DOUBT],
  blocked: ["This was refused, and has not been done.", NO_DETOUR],
  exhausted: ["This was stopped by a limit, and has not been done.", NO_DETOUR],
  cancelled: ["This was cancelled, and has not been done.", NO_DETOUR],
  failed: [
    "This failed, and the tool says that nothing was changed.",
    "Do not repeat it as it is.",
  ],
  resolved: ["A person has closed this.", "Report their finding, and do not repeat it."],
};

/** Where the destination has said more than the state does. These take the place of the action's detail. */
const BY_REASON: Partial<Record<Reason, Sentence>> = {
  pending: ["The destination has accepted this, but it has not settled yet.", UNSETTLED],
  still_pending: [
    "The destination accepted this, but it has not settled in the time allowed. It still may.",
    "Do not repeat it. Say that it is overdue, and that a person has to look into it.",
  ],
  effect_repeated: [
    "This appears to have taken effect more than once.",
    "Do not repeat it or try to put it right. Say that a person has to look into it.",
  ],
  effect_failed: [
    "The destination accepted this, but now says that it has failed.",
    "Do not repeat it. Say that it did not go through, and that a person has to look into it.",
  ],
  restored: [
    "The gate has lost its record of this, so it may or may not have been done.",
    IN_DOUBT,
  ],
  effect_reversed: [
    "This was done, but the destination now says that it has failed.",
    "Do not repeat it, and do not say that it succeeded. Say that a person has to look into it.",
  ],
};

/** For a failure that the evidence shows, and that the tool did not report. */
const SHOWN_FAILED: Sentence = [
  "This was attempted, but it did not take effect.",
  SENTENCES.failed[1],
];

/** Replaces the usual "do not try another way" when the model can correct its call or follow a comment. */
function wayOn({ state, reason, flags, review, twin }: Action): string | null {
  if (state === "policy_unknown" && flags.includes("bad_arguments"))
    return "Correct the arguments and call the tool again.";
  const rejection = review.rejection ?? (twin?.as === "rejected" ? twin.rejection : null);
  return reason === "rejected" && rejection?.comment
    ? "Do not repeat this call. Do what the reviewer's comment asks, and nothing else in its place."
    : null;
}

/** `state` differs from the action's own when the tool's word is handed back while the gate still checks. */
export function modelMessage(stored: Action, action: Shown, state: State): string {
  if (action.observed && state === "completed") return BY_ITS_OWN_ACCOUNT;
  const byReason = action.reason && BY_REASON[action.reason];
  const shownFailed = state === "failed" && action.lastAttempt?.outcome !== "failed";
  const [known, usualAdvice] = byReason ?? (shownFailed ? SHOWN_FAILED : SENTENCES[state]);
  const advice = wayOn(stored) ?? usualAdvice;
  const parts = [known];
  if (action.flags.includes("amended")) {
    parts.push(`A reviewer changed the arguments to ${JSON.stringify(action.envelope.args)}.`);
  }
  if (action.lastAttempt?.late) {
    const at = action.lastAttempt.grantedAt;
    parts.push(`It ran at ${at} for the earlier call, and this call has not repeated it.`);
  }
  if (state === "awaiting_approval" && finishingGateway(stored))
    parts.push("Once it is approved, it runs by itself.");
  if (advice === "") return parts.join(" ");

  if (state === action.state && !byReason) parts.push(action.detail);
  const error = action.lastAttempt?.error as { message?: unknown } | null | undefined;
  if (typeof error?.message === "string") {
    parts.push(`The tool's error was ${JSON.stringify(error.message)}.`);
  }
  return [...parts, advice, `See ${action.url}`].filter(Boolean).join(" ");
}
