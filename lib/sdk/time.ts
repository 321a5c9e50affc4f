import { setTimeout as sleep } from "node:timers/promises";

/** Milliseconds, or a number with its unit, such as `"90s"`. */
export type Duration = number | `${number}${"ms" | "s" | "m" | "h"}`;

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export function milliseconds(duration: number | string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)(ms|s|m|h)$/.exec(String(duration)) ?? [];
  const value = typeof duration === "number" ? duration : Number(amount) * (UNITS[unit] ?? NaN);
  if (value >= 0) return value;
  throw new TypeError(`"${duration}" is not a duration such as 500ms, 90s or 5m.`);
}

/** Ends early, and quietly, if the signal aborts. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  try {
    await sleep(ms, undefined, { signal });
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}

/** Doubles from 50 ms to 2 s, with jitter so that agents which failed together do not return together. */
export const backOff = (round: number): number =>
  Math.min(50 * 2 ** round, 2000) * (0.75 + Math.random() / 4);

const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * Runs `work` with a signal that aborts after `ms`, or with `outer`. On Node 20, AbortSignal.any
 * can lose a time-out to the garbage collector.
 */
export async function withTimeout<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => T | PromiseLike<T>,
): Promise<T> {
  const controller = new AbortController();
  const timeUp = () => controller.abort(new DOMException("The time is up.", "TimeoutError"));
  const passOn = () => controller.abort(outer?.reason);
  const timer = setTimeout(timeUp, Math.min(ms, LONGEST_TIMER));
  if (outer?.aborted) passOn();
  outer?.addEventListener("abort", passOn);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", passOn);
  }
}
