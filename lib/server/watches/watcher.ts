// Starts each watch's read when it is due, and tells people of one that has fallen behind.
import { watchAgent } from "../../contract/actions/watches";
import { CLOCK_TOLERANCE_MS } from "../../gate/time/clock";
import { iso } from "../../gate/wording";
import type { Watch } from "../../policy/policy";
import { isBehind } from "./coverage";
import { readWatch } from "./round";
import type { WatchServices } from "./watch-services";
import { LEASE_MS, listRunning, makeDue, tellOnce, type WatchRow } from "./watches.store";

/** After a start or a step of the clock, every watch seems behind. Its next read gets this long before anyone is told. */
const TO_CATCH_UP_MS = 30_000;

export class Watcher {
  /** When this server first saw each watch behind, by a clock that cannot step. */
  private readonly seenBehind = new Map<string, number>();

  constructor(private readonly services: WatchServices) {}

  async tend(): Promise<void> {
    const { store, inForceCache, checks, clock } = this.services;
    const policy = await inForceCache.activePolicy(store.prepared);
    for (const { watch, row } of await listRunning(store, policy)) {
      if (row.dueAt === null) continue;
      const now = clock.now();
      const lane = checks.laneOf(watch.read, watch.name);
      if (row.dueAt <= now)
        lane.add(watchAgent(watch.name), null, () => readWatch(this.services, row.id, lane));
      // The clock has stepped back since this was set.
      else if (row.dueAt > now + Math.max(watch.every, LEASE_MS) + CLOCK_TOLERANCE_MS)
        await makeDue(store, row, now);
      await this.tellIfBehind(watch, row, now);
    }
  }

  private async tellIfBehind(watch: Watch, row: WatchRow, now: number): Promise<void> {
    if (!isBehind(watch, row, now)) return void this.seenBehind.delete(row.id);
    const seenAt = this.seenBehind.get(row.id) ?? performance.now();
    this.seenBehind.set(row.id, seenAt);
    if (row.toldAt !== null || (row.cause === null && performance.now() < seenAt + TO_CATCH_UP_MS))
      return;
    await tellOnce(this.services.store, row, {
      kind: "watch_behind",
      actionId: "",
      agent: watchAgent(watch.name),
      title: `${watch.name}, which has been read only up to ${iso(row.upTo)}`,
      groups: watch.reviewers,
      at: now,
    });
  }
}
