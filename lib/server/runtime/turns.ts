import { performance } from "node:perf_hooks";
import { setImmediate as yieldToOthers, setTimeout as sleep } from "node:timers/promises";

/** A call needs several passes of the event loop, so after a step this long it is given time for them all. */
const LONG_STEP_MS = 30;
const REST_MS = 12;

/** The time that this thread has spent working, and not waiting. */
const busyMs = () => performance.eventLoopUtilization().active;

let [line, resumedAt] = [Promise.resolve(), 0];

/** Long steps go one at a time, or several in one pass would add up. */
const restInLine = () =>
  (line = line.then(async () => {
    await yieldToOthers();
    if (busyMs() - resumedAt >= LONG_STEP_MS) await sleep(REST_MS);
    resumedAt = busyMs();
  }));

/** For long work. Await what it returns between steps, and others get their turn every few milliseconds. */
export function takingTurns(turnMs = 10): () => Promise<void> {
  let turnAt = busyMs();
  // All who wait share the next turn. With one each, a pass would grow with their number.
  let next: Promise<void> | undefined;
  function begin() {
    [turnAt, next] = [busyMs(), undefined];
  }
  return async () => {
    const spent = busyMs() - turnAt;
    if (spent >= LONG_STEP_MS) await restInLine().then(begin);
    else if (spent >= turnMs) await (next ??= yieldToOthers().then(begin));
  };
}

/** Between the steps of any request. SQLite answers at once, so waiting for it lets nobody else in. */
export const giveWay = takingTurns();

/** For steps so small that a look at the clock after each would cost more. */
export async function inTurns(steps: Iterator<unknown>): Promise<void> {
  for (let count = 0; !steps.next().done; count++) if (count % 100 === 0) await giveWay();
}

export async function mapInTurns<Item, T>(items: Item[], make: (item: Item) => T): Promise<T[]> {
  const made: T[] = [];
  for (const item of items) {
    await giveWay();
    made.push(make(item));
  }
  return made;
}
