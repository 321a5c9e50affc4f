import { isHigh, isWrite } from "../contract/actions/impact";
import { isOpen } from "../contract/actions/states";
import { effectOf, type Action, type Twin } from "./action";
import { mayBeUnanswered } from "./evidence/gateways";
import { awaitsItsCaller, LATE_RESULT_MS } from "./late-work";

const TWIN_WINDOW_MS = 10 * 60_000;

/** What an action means for a later write with the same agent, tool and arguments, and until when. */
export function twinship(action: Action): { twin: Twin; until: number } | null {
  const { id, state, since, envelope } = action;
  const { rejection } = action.review;
  if (!isWrite(envelope.impact) || action.erased) return null;
  if (isOpen(state)) return { twin: { id, as: "duplicate" }, until: Number.MAX_SAFE_INTEGER };

  const until = since + TWIN_WINDOW_MS;
  const effect = effectOf(action);
  // Only a direct rejection starts the window. One inherited from twin to twin would never expire.
  if (rejection && state === "blocked") return { twin: { id, as: "rejected", rejection }, until };
  const tookEffect = effect !== "none" && effect !== "reverted";
  const counts = isHigh(envelope.impact) || mayBeUnanswered(action);
  if (!counts || !tookEffect) return null;
  const twin = { id, as: "duplicate" } as const;
  return { twin, until: awaitsItsCaller(action) ? since + LATE_RESULT_MS : until };
}
