// How far each watch has got, and what it has made of the records.
import {
  watchAgent,
  type Coverage,
  type RecordCounts,
  type RecordKind,
} from "../../contract/actions/watches";
import { groupBy } from "../../contract/values/group-by";
import { iso } from "../../gate/wording";
import type { Watch } from "../../policy/policy";
import { HOUR_MS, startOf } from "../actions/projections/tallies.store";
import type { Sight } from "../db/sight";
import type { InForceCache } from "../policy/in-force";
import type { Context } from "../runtime/context";
import { countOpen } from "./actions.store";
import { readCounts, summariseWaiting } from "./records.store";
import { listRunning, type WatchRow } from "./watches.store";

const HOURS_CHARTED = 24;

type Services = Context & { inForceCache: InForceCache };

/** One failed read, or a slow one, is not yet a reason to wake anybody. */
export const isBehind = ({ every, grace }: Watch, row: WatchRow, now: number): boolean =>
  now >= (row.readAt ?? row.begunAt) + Math.max(3 * every, grace);

export function countsIn(tallies: { kind: string; count: number }[] = []): RecordCounts {
  const counts = { explained: 0, expected: 0, unexplained: 0 };
  for (const { kind, count } of tallies) counts[kind as RecordKind] += count;
  return counts;
}

/** The watches in force that the caller sees, each with its row. */
export async function watchesInSight({ store, inForceCache, clock }: Services, sight: Sight) {
  return (await listRunning(store, await inForceCache.activePolicy(store.prepared)))
    .filter(({ row }) => sight.sees(watchAgent(row.name)))
    .map(({ watch, row }) => ({ watch, row, behind: isBehind(watch, row, clock.now()) }));
}

export async function listCoverage(services: Services, sight: Sight): Promise<Coverage[]> {
  const { store, clock } = services;
  const thisHour = startOf(HOUR_MS, clock.now());
  const items: Coverage[] = [];
  for (const { watch, row, behind } of await watchesInSight(services, sight)) {
    const tallies = await readCounts(store, row.id);
    const byHour = groupBy(tallies, ({ hour }) => Math.min(hour, thisHour));
    items.push({
      name: watch.name,
      source: watch.read.source,
      tools: watch.tools,
      from: iso(row.begunAt),
      upTo: row.upTo > row.begunAt ? iso(row.upTo) : null,
      readAt: row.readAt === null ? null : iso(row.readAt),
      cause: row.cause === null ? null : (JSON.parse(row.cause) as string),
      behind,
      counts: countsIn(tallies),
      waiting: (await summariseWaiting(store, row.id)).count,
      open: await countOpen(store, sight, watch.name),
      hours: Array.from({ length: HOURS_CHARTED }, (_, index) => {
        const start = thisHour - (HOURS_CHARTED - 1 - index) * HOUR_MS;
        return { start: iso(start), ...countsIn(byHour.get(start)) };
      }),
    });
  }
  return items;
}
