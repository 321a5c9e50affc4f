import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

const PAUSE_AFTER_FAULT_MS = 1000;

/** True if more is waiting, or a number of milliseconds to pause for besides. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- most rounds return nothing
type More = boolean | number | void;

/** Background work. Long work does one slice a round. */
export interface Job<Services> {
  everyMs: number;
  /** The pause between slices, which leaves the store to callers. */
  restMs?: number;
  round(services: Services): More | Promise<More>;
  /** Waits for what its rounds have left under way. */
  finish?(services: Services): Promise<unknown>;
}

/** Runs each job round after round. What it returns stops them, and resolves once they have ended. */
export function runJobs<Services extends { log: Logger }>(
  services: Services,
  jobs: Record<string, Job<Services>>,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function run(name: string, job: Job<Services>): Promise<void> {
    while (!signal.aborted) {
      let pause: number;
      try {
        const more = await job.round(services);
        pause = more === true ? (job.restMs ?? 0) : job.everyMs + Number(more ?? 0);
      } catch (err) {
        if (!signal.aborted) services.log.error({ err }, `${name} failed and will run again`);
        pause = Math.max(job.everyMs, PAUSE_AFTER_FAULT_MS);
      }
      // The sleep rejects only when it is cut short.
      await Promise.allSettled([sleep(pause, undefined, { signal })]);
    }
    await job.finish?.(services);
  }

  setMaxListeners(0, signal);
  const running = Object.entries(jobs).map(([name, job]) => run(name, job));
  return async () => {
    stopping.abort();
    await Promise.all(running);
  };
}
