import type { ActionAnswer, ActionView } from "../../contract/actions/action";
import type { ActionsApi, Claiming } from "../http/actions-api";
import { BRIEF_PATIENCE } from "../http/connection";
import { claimAfterReading, readBack, type Reader } from "./read-back";
import { backOff, pause } from "../time";

export interface Following<Args> extends Pick<Claiming, "definitionNow"> {
  /** When to stop waiting for a person, by `performance.now()`. */
  waitUntil: number;
  /** How long to wait for evidence, in milliseconds. Default: until the gate has judged it. */
  settleWait?: number;
  /** False to stop at a `ready` action instead of claiming it. */
  claims: boolean;
  /** Default: a random one. */
  newClaimId?: () => string;
  signed?: boolean;
  signal?: AbortSignal;
  verify?: Reader<Args>;
  /** Stops the waiting early when it returns true. */
  until?: (action: ActionView) => boolean;
  onWait?: (action: ActionView) => void;
}

// Under the idle time-out of common proxies.
const LONGEST_HOLD_SECONDS = 25;
const PATIENCE = 15_000;

/** Does as the gate's guidance says, until an attempt is granted or there is nothing more to wait for. */
export async function follow<Args>(
  api: ActionsApi,
  first: ActionAnswer,
  following: Following<Args>,
): Promise<ActionAnswer> {
  const {
    waitUntil,
    settleWait = Infinity,
    claims,
    signed,
    signal,
    verify,
    definitionNow,
  } = following;
  const claiming = (patience: number) => ({
    signed,
    patience,
    definitionNow,
    claimId: following.newClaimId?.(),
  });
  let answer = first;
  let since: string | undefined;
  let round = 0;
  let settleUntil = Infinity;
  try {
    while (!answer.attempt) {
      if (answer.readBefore && verify && !signal?.aborted) {
        answer = await claimAfterReading(api, verify, answer, claiming(PATIENCE));
        if (answer.attempt) break;
      }
      let { action } = answer;
      if (verify && action.guidance.readBack)
        action = await readBack(api, verify, action, { patience: PATIENCE });
      answer = { action };
      round = action.since === since ? round + 1 : 0;
      since = action.since;

      const { guidance } = action;
      const { waitsFor } = guidance;
      if (round === 0 && waitsFor === "person") following.onWait?.(action);
      const now = performance.now();
      settleUntil = waitsFor === "evidence" ? Math.min(settleUntil, now + settleWait) : Infinity;
      const waitLeft = (waitsFor === "person" ? waitUntil : settleUntil) - now;
      const isNotOurs = claims ? waitsFor === "evidence" && action.observed : waitsFor === "turn";
      if (following.until?.(action)) break;
      if (guidance.do === "stop" || waitLeft <= 0 || isNotOurs || signal?.aborted) break;

      // Keep retrying through an outage for as long as the call would wait for a person.
      const left = Math.min(waitLeft, api.timeUntil(action.envelope.deadline));
      const patience = waitsFor === "person" ? Math.max(left, BRIEF_PATIENCE) : PATIENCE;
      const held = guidance.do === "wait" && waitsFor !== "turn" && !(verify && guidance.readBack);
      const hold = held ? Math.min(Math.ceil(waitLeft) / 1000, LONGEST_HOLD_SECONDS) : 0;
      // A server that is shutting down answers a held request at once, so even those are spaced out.
      if (round > 0) await pause(Math.min(backOff(held ? 0 : round), waitLeft), signal);
      signal?.throwIfAborted();
      answer = await (claims && guidance.do === "claim"
        ? api.claim(action, { ...claiming(patience), canReadBefore: verify && true })
        : api.read(action.id, hold, { patience, signal }));
    }
  } catch (error) {
    if (error !== signal?.reason) throw error;
  }
  return answer;
}
