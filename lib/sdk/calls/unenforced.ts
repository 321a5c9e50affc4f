// Calls that the gate does not stand in the way of: an observed agent's, and one that is run while it is down.
import { once } from "node:events";
import type { ActionView } from "../../contract/actions/action";
import { digestOf } from "../../contract/actions/digest";
import type { Proposal } from "../../contract/actions/requests";
import type { ActionsApi } from "../http/actions-api";
import { outsideAttempts, reportAttempt, type AttemptContext } from "./attempt";
import { BRIEF_PATIENCE } from "../http/connection";
import { messageOf } from "../errors";
import { follow, type Following } from "./follow";
import { ownResult, type OwnResult } from "./guard-result";
import { isPause } from "./pause";
import type { Settled } from "./report";
import { withTimeout } from "../time";
import { toJson } from "./to-json";

/** What a tool is given by a guard that may run it with no action. */
export type MaybeGatedContext = Omit<AttemptContext, "action"> & { action: ActionView | null };

export type MaybeGatedTool<Args, Result> = (
  args: Args,
  context: MaybeGatedContext,
) => Result | PromiseLike<Result>;

/** The gate could not be reached, and has no record of the call. */
export type UngatedResult<Result> = OwnResult<Result> & { url: null; action: null };

/** Whether the agent must get the tool's own reply or error, and no word from the gate. */
export const isUnenforced = ({ action }: MaybeGatedContext): boolean =>
  action === null || Boolean(action.observed);

/** Delays the agent only briefly. The report and any read-back continue in the background. */
export async function reportObserved<Args>(
  api: ActionsApi,
  granted: ActionView,
  settled: Settled<unknown>,
  { verify }: Pick<Following<Args>, "verify">,
): Promise<ActionView> {
  const warn = (fault: unknown) => {
    process.emitWarning(`${granted.url} may be left unverified: ${messageOf(fault)}`);
    return granted;
  };
  const reported = reportAttempt(api, granted, settled).then((action) => {
    if (verify) follow(api, { action }, { waitUntil: 0, claims: false, verify }).catch(warn);
    return action;
  }, warn);
  return withTimeout(BRIEF_PATIENCE, undefined, (timeUp) =>
    Promise.race([reported, once(timeUp, "abort").then(() => granted)]),
  );
}

export async function runUngated<Args, Result>(
  tool: MaybeGatedTool<Args, Result>,
  { key, tool: name, args }: Pick<Proposal, "key" | "tool" | "args">,
  cause: unknown,
): Promise<UngatedResult<Result>> {
  process.emitWarning(`${name} runs unchecked and unrecorded. ${messageOf(cause)}`);
  const sent = JSON.parse(toJson(args)) as Args;
  const context = {
    idempotencyKey: `ungated_${digestOf([key, name, sent]).slice(-32)}`,
    signal: new AbortController().signal,
    attempt: 1,
    grant: undefined,
    action: null,
  };
  const unrecorded = { url: null, action: null };
  try {
    const result = await outsideAttempts(() => tool(sent, context));
    return { ...ownResult({ result }), ...unrecorded };
  } catch (error) {
    if (isPause(error)) throw error;
    return { ...ownResult<Result>({ error }), ...unrecorded };
  }
}
