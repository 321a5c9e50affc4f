// The list that the campaign's watch reads: the effects of some tools, and what outsiders write round the gate.
import type { Dice } from "./dice";
import type { CampaignRecord, Effect, Entry } from "./record";
import { WATCHED } from "./terms";

const PAGE = 50;
const OUTSIDERS = 0.05;
const LATE = { share: 0.3, longestMs: 5000 };
/** In this share of its stretches of time, the list is down or breaks off. */
const OUTAGE = { share: 0.3, ms: 2000 };

export function createLedger(dice: Dice, clockSteps: CampaignRecord["clockSteps"]) {
  const entries: (Entry & { shownAt: number })[] = [];
  const openedAt = Date.now();

  function add(action: string | null): void {
    const [id, now] = [`entry-${entries.length}`, Date.now()];
    // The destination's clock steps with the servers', but never to before the watch began.
    const offset = clockSteps.reduce((sum, { at, by }) => sum + (at <= now ? by : 0), 0);
    const at = Math.max(Math.floor((now + offset) / 1000), entries[0]?.at ?? Math.ceil(now / 1000));
    const isLate = dice.roll(`late ${id}`) < LATE.share;
    const shownAt = now + (isLate ? dice.below(`lateness ${id}`, LATE.longestMs) : 0);
    entries.push({ id, at, action, shownAt });
  }

  return {
    entries,
    book: ({ id, tool }: Effect) => WATCHED.tools.includes(tool) && add(id),
    meetOutsider: (key: string) => dice.roll(`round the gate ${key}`) < OUTSIDERS && add(null),
    /** When the last record has shown up. */
    wholeAt: () => entries.reduce((last, { shownAt }) => Math.max(last, shownAt), 0),

    /** Null during an outage. */
    page(query: URLSearchParams) {
      const stretch = Math.floor((Date.now() - openedAt) / OUTAGE.ms);
      if (dice.roll(`outage ${stretch}`) < OUTAGE.share) return null;
      const [from, after] = [Number(query.get("from")), Number(query.get("after") ?? -1)];
      const now = Date.now();
      const listed: (Entry & { n: number })[] = [];
      for (let n = after + 1; n < entries.length && listed.length <= PAGE; n++) {
        const { id, at, action, shownAt } = entries[n] as (typeof entries)[number];
        if (shownAt <= now && at >= from) listed.push({ id, at, action, n });
      }
      return { data: listed.slice(0, PAGE), more: listed.length > PAGE };
    },
  };
}
