// A trouble is a lasting problem, such as a spent budget or a burst of blocked calls. Each call
// that meets it queues a sign, and this turns many signs into one notice.
import type { NoticeDraft } from "../../contract/people/notices";
import type { Visibility } from "../policy/visibility.store";

const MINUTE_MS = 60_000;
const BURST = { calls: 10, withinMs: 5 * MINUTE_MS };
/** A trouble is over once it has shown no sign for this long. */
const CALM_MS = 60 * MINUTE_MS;
const REMIND_MS = 24 * 60 * MINUTE_MS;

export interface Trouble {
  key: string;
  /** When its latest signs came, oldest first. */
  times: number[];
  toldAt?: number;
}

/**
 * Troubles are tracked for each audience, since people who were told of one call may not see
 * another.
 */
const keyOf = ({ kind, trouble, groups, agent = "" }: NoticeDraft, visibility: Visibility) =>
  JSON.stringify([kind, trouble, groups, visibility.get(agent)]);

const isOver = ({ times }: Trouble, now: number) => now - (times.at(-1) ?? 0) >= CALM_MS;

/** Returns the signs to send as notices, and the troubles that are still going on. */
export function weighSigns(
  known: Trouble[],
  signs: NoticeDraft[],
  visibility: Visibility,
): { told: NoticeDraft[]; troubles: Trouble[] } {
  const troubles = new Map(known.map((trouble) => [trouble.key, trouble]));
  const told: NoticeDraft[] = [];
  for (const sign of signs) {
    const { trouble: _about, ...notice } = sign;
    const { at, kind } = sign;
    const key = keyOf(sign, visibility);
    const before = troubles.get(key);
    const going = before && !isOver(before, at) ? before : null;
    const needed = kind === "blocked_burst" ? BURST.calls : 1;
    const recent = going?.times.filter((time) => at - time < BURST.withinMs) ?? [];
    const times = [...recent, at].slice(-needed);
    const tells = times.length === needed && at - (going?.toldAt ?? -Infinity) >= REMIND_MS;
    if (tells) told.push(notice);
    troubles.set(key, { key, times, toldAt: tells ? at : going?.toldAt });
  }
  const now = signs.at(-1)?.at ?? 0;
  return { told, troubles: [...troubles.values()].filter((trouble) => !isOver(trouble, now)) };
}
