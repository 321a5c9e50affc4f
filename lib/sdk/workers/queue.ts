import { once } from "node:events";
import type { ActionAnswer, ActionView } from "../../contract/actions/action";
import type { ActionsApi, Claiming } from "../http/actions-api";
import { reportAttempt, runAttempt, type Tool } from "../calls/attempt";
import { follow } from "../calls/follow";
import type { GuardOptions } from "../calls/guard";
import { claimAfterReading } from "../calls/read-back";
import type { Reported } from "../calls/report";
import { milliseconds, withTimeout } from "../time";
import type { Pool } from "./watch";

export interface Job<Args, Result> extends Pick<
  GuardOptions<Args>,
  "verify" | "signed" | "settleWait"
> {
  run: Tool<Args, Result>;
  reported?: (result: Result, action: ActionView) => Reported;
  definitionNow?: Claiming["definitionNow"];
  /** Stop waiting for the tool at its time-out. Its outcome is still reported if it ever comes. */
  leavesOverdue?: boolean;
}

/** Only the run that paused can carry a paused attempt on. A worker would start the tool afresh. */
const isForWorker = ({ reason, lastAttempt }: ActionView): boolean =>
  reason !== "halted" && lastAttempt?.outcome !== "paused";

/** One tool's `ready` actions. They are claimed oldest first, each once the claim before it is answered. */
export class Queue<Args, Result> {
  /** This worker's attempts that have not been reported. */
  readonly #live = new Set<Promise<unknown>>();
  /** How many of those there were when the gate last said that the tool was full. */
  #room = Infinity;
  readonly #settleWait: number;

  constructor(
    private readonly api: ActionsApi,
    private readonly job: Job<Args, Result>,
  ) {
    this.#settleWait = milliseconds(job.settleWait ?? Infinity);
  }

  async sweep(waiting: AsyncIterable<ActionView> | ActionView[], pool: Pool): Promise<void> {
    // If one action must wait for its resource, so must those after it.
    const heldResources = new Set<string>();
    for await (const ready of waiting) {
      const { resource } = ready.envelope;
      if (!isForWorker(ready) || (resource !== null && heldResources.has(resource))) continue;
      let action: ActionView | undefined;
      do {
        await this.#untilRoom(pool);
        const live = this.#live.size;
        action = await this.#claim(ready, pool);
        if (action?.reason === "at_capacity") this.#room = live;
      } while (action?.reason === "at_capacity");
      if (action?.state === "ready" && resource !== null) heldResources.add(resource);
    }
  }

  /** This worker cannot see other workers' attempts end, so it asks the gate again after an interval. */
  async #untilRoom({ interval, signal }: Pool): Promise<void> {
    if (this.#live.size < this.#room) return;
    await withTimeout(interval, signal, (timeUp) =>
      timeUp.aborted ? null : Promise.race([...this.#live, once(timeUp, "abort")]),
    );
    if (this.#live.size >= this.#room) this.#room = Infinity;
  }

  /** Resolves as soon as the claim is answered, while a granted attempt runs on. */
  #claim(ready: ActionView, pool: Pool): Promise<ActionView | undefined> {
    return new Promise((answered, stopped) => {
      const work = async () => {
        const { signed, verify, definitionNow } = this.job;
        const terms = { signed, definitionNow };
        let answer = await this.api.claim(ready, { ...terms, canReadBefore: verify && true });
        if (answer.readBefore && verify)
          answer = await claimAfterReading(this.api, verify, answer, terms);
        const ran = this.#run(answer, pool.signal);
        answered(answer.action);
        await ran;
      };
      pool
        .start(ready.id, work)
        .then((started) => started?.ended)
        .then(() => answered(undefined), stopped);
    });
  }

  // One attempt only: a retry comes round again as a `ready` action.
  async #run({ action, attempt }: ActionAnswer, signal: AbortSignal): Promise<void> {
    if (!attempt) return;
    const { run, verify, leavesOverdue } = this.job;
    const reported = runAttempt(this.api, run, action, attempt).then((settled) => {
      if ("result" in settled) settled.reported = this.job.reported?.(settled.result, action);
      return reportAttempt(this.api, action, settled);
    });
    const timeLeft = leavesOverdue ? this.api.timeUntil(attempt.expiresAt) : null;
    const ended = timeLeft === null ? reported : unlessOverdue(reported, timeLeft);
    const live: Promise<unknown> = Promise.allSettled([ended]).then(() => this.#live.delete(live));
    this.#live.add(live);
    const latest = await ended;
    const following = { waitUntil: 0, settleWait: this.#settleWait, claims: false, verify, signal };
    if (latest && verify) await follow(this.api, { action: latest }, following);
  }
}

const unlessOverdue = <T>(work: Promise<T>, ms: number): Promise<T | null> =>
  withTimeout(ms, undefined, (timeUp) =>
    Promise.race([work, once(timeUp, "abort").then(() => null)]),
  );
