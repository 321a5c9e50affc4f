import { AsyncLocalStorage } from "node:async_hooks";
import type { ActionView, AttemptView } from "../../contract/actions/action";
import type { ActionsApi } from "../http/actions-api";
import { BRIEF_PATIENCE } from "../http/connection";
import { NothingHappened } from "../errors";
import { withTimeout } from "../time";
import { reportOf, type Settled } from "./report";

export interface AttemptContext {
  /** The same on every attempt of an action. Pass it to the destination. */
  idempotencyKey: string;
  /** Aborts when the attempt's time is up, unless the agent is only observed. */
  signal: AbortSignal;
  /** 1 for the first attempt. */
  attempt: number;
  /** The signed grant for the destination, if `signed` was set. */
  grant: string | undefined;
  action: ActionView;
}

export type Tool<Args, Result> = (
  args: Args,
  context: AttemptContext,
) => Result | PromiseLike<Result>;

const LONGEST_REPORT_PATIENCE = 30_000;

const attempts = new AsyncLocalStorage<AttemptContext | undefined>();

/** The attempt that the caller is inside, for a tool whose parameters belong to its framework. */
export const currentAttempt = (): AttemptContext | undefined => attempts.getStore();

/** Keeps an ungated tool from taking the idempotency key of an attempt that it is nested in. */
export const outsideAttempts = <T>(work: () => T): T => attempts.run(undefined, work);

/** Runs the envelope's arguments. It waits for the tool even past the time-out, because until then it may still act. */
export async function runAttempt<Args, Result>(
  api: ActionsApi,
  tool: Tool<Args, Result>,
  action: ActionView,
  { n, idempotencyKey, expiresAt, grant }: AttemptView,
): Promise<Settled<Result>> {
  const timeLeft = action.observed ? Infinity : api.timeUntil(expiresAt);
  if (timeLeft <= 0) {
    const error = new NothingHappened("The grant expired before it was used.", { retryable: true });
    return { n, error };
  }
  try {
    const args = structuredClone(action.envelope.args) as Args;
    const result = await withTimeout(timeLeft, undefined, (signal) => {
      const context = { idempotencyKey, signal, attempt: n, grant, action };
      return attempts.run(context, tool, args, context);
    });
    return { n, result };
  } catch (error) {
    return { n, error };
  }
}

/** Keeps trying while the attempt is live, since a report that arrives in time leaves no doubt behind. */
export async function reportAttempt(
  api: ActionsApi,
  action: ActionView,
  settled: Settled<unknown>,
): Promise<ActionView> {
  const timeLeft = api.timeUntil(action.lastAttempt?.expiresAt ?? action.since);
  const patience = Math.min(Math.max(timeLeft, BRIEF_PATIENCE), LONGEST_REPORT_PATIENCE);
  const answer = await api.report(action.id, settled.n, reportOf(action, settled), { patience });
  return answer.action;
}
