// Kept out of states.ts so that the SDK can import it without loading zod.
import type { Reason } from "./states";

/** Only a person can close these: a later read either cannot clear them, or would hide what happened. */
export const isBeyondEvidence = (reason: Reason | null): boolean =>
  reason === "undo_failed" ||
  reason === "effect_repeated" ||
  reason === "effect_failed" ||
  reason === "effect_reversed";
