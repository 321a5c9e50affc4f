import { useState } from "react";
import { Outdated } from "@/components/ui/notice";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionView } from "@/lib/contract/actions/action";
import type { ActionDetail, Move } from "@/lib/contract/console/console";
import { canonical } from "@/lib/contract/actions/digest";
import { REASONS, STATES } from "@/lib/contract/actions/states";

/** What each move rests on, beside the envelope. A move that stops a call rests on little else. */
const RESTS_ON: Record<Move, ("state" | "reason" | "effect" | "attempts")[]> = {
  approve: ["state", "reason"],
  reject: [],
  allow: [],
  withdraw: [],
  amend: [],
  cancel: ["attempts"],
  recheck: [],
  resolve: ["state", "reason", "effect", "attempts"],
  undo: ["state", "reason", "effect", "attempts"],
};

const standingOf = ({ state, reason }: ActionView) =>
  `It is now “${STATES[state].label}${reason ? `: ${REASONS[reason].label}` : ""}”.`;

/** How an action has changed in a way that bears on a move, as a sentence. */
export function changeOf(move: Move, then: ActionView, now: ActionView): string | undefined {
  if (then.digest !== now.digest) return `It is now at revision ${now.envelope.revision}.`;
  const records = now.unexplained?.records;
  if (records && records !== then.unexplained?.records)
    return `It now stands for ${plural(records, "record")}.`;
  return RESTS_ON[move].some((it) => then[it] !== now[it]) ? standingOf(now) : undefined;
}

function changeOfDetail(move: Move, then: ActionDetail, now: ActionDetail): string | undefined {
  const permission = now.moves[move] ?? standingOf(now.action);
  const differs = (read: (detail: ActionDetail) => object | null) =>
    canonical(read(then)) !== canonical(read(now));
  if (permission !== true) return changeOf(move, then.action, now.action) ?? permission;
  if ((move === "approve" || move === "allow") && differs(({ offer }) => offer))
    return "Policy offers another allowance.";
  if (move === "undo" && differs(({ undo }) => undo.call))
    return "Policy undoes it by another call.";
  return changeOf(move, then.action, now.action);
}

/**
 * How a dialog's action has changed since the dialog opened. A change that is taken back still
 * counts. What arrives while its own request `isSent` may be that request's doing, and is not told.
 */
export function useChangeSince(move: Move, then: ActionDetail, now: ActionDetail, isSent: boolean) {
  const [known, setKnown] = useState<string>();
  const change = isSent ? undefined : changeOfDetail(move, then, now);
  if (change !== undefined && change !== known) setKnown(change);
  return change ?? known;
}

export function ChangedMeanwhile({ change, onLook }: { change: string; onLook: () => void }) {
  return (
    <Outdated onClick={onLook}>
      <strong>This action changed after you opened it.</strong> <SafeText text={change} />
    </Outdated>
  );
}
