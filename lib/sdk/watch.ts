import type { ActionView } from "../contract/action";
import { messageOf } from "./errors";
import { milliseconds, pause, type Duration } from "./time";

export interface WatchOptions {
  /** How often to ask the gate. Default: 1 s. */
  interval?: Duration;
  /** How many actions to handle at once. Default: 8. */
  concurrency?: number;
  /** Hears of every fault; the loop carries on. Default: a line on standard error. */
  onError?: (error: unknown) => void;
}

export interface Watcher {
  /** Takes nothing new, and resolves once what was taken has been reported. */
  stop(): Promise<void>;
}

/** Handles whatever `find` yields, again and again, but never one action twice at a time. */
export function watch(
  find: (signal: AbortSignal) => AsyncIterable<ActionView>,
  handle: (action: ActionView, signal: AbortSignal) => Promise<unknown>,
  { interval = 1000, concurrency = 8, onError = logFault }: WatchOptions,
): Watcher {
  if (!(concurrency >= 1)) throw new TypeError(`concurrency is ${concurrency}; the least is 1.`);
  const gap = milliseconds(interval);
  const stopping = new AbortController();
  const { signal } = stopping;
  const busy = new Map<string, Promise<unknown>>();

  async function sweep(): Promise<void> {
    for await (const action of find(signal)) {
      while (busy.size >= concurrency) await Promise.race(busy.values());
      if (signal.aborted) return;
      if (busy.has(action.id)) continue;
      const handled = handle(action, signal).catch(onError);
      busy.set(
        action.id,
        handled.finally(() => busy.delete(action.id)),
      );
    }
  }

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      await sweep().catch((error: unknown) => error === signal.reason || onError(error));
      await pause(gap, signal);
    }
    await Promise.all(busy.values());
  }

  const finished = loop();
  return {
    stop() {
      stopping.abort();
      return finished;
    },
  };
}

const logFault = (error: unknown) => console.error(`countersign: ${messageOf(error)}`);
