import type { ActionAnswer } from "../../contract/actions/action";
import type { Json } from "../../contract/values/json";
import { LIMITS } from "../../contract/http/limits";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { Caller } from "../../contract/people/roles";
import { liveAttempt } from "../../gate/action";
import { readBeforeOf } from "../../gate/views/read-to-make";
import { giveWay } from "../runtime/turns";
import type { ActionServices } from "./action-services";
import type { Result } from "./engine/gate";
import { gatewayOf } from "./late-work";

/** Room for the largest arguments when a client escapes every character outside ASCII. */
export const ARGS_BODY_BYTES = 3 * LIMITS.argsBytes + 128 * 1024;

export function refuseOversized(
  field: string,
  value: Json | undefined,
  max: number,
): Refusal | null {
  if (Buffer.byteLength(JSON.stringify(value ?? null)) <= max) return null;
  const message = `is larger than ${max} bytes`;
  return refuse("too_large", `${field}: ${message}`, [{ field, message }]);
}

/** The answer carries the live attempt only to the claim that it was granted to. With no `caller` it is masked. */
export async function answerOf(
  services: ActionServices,
  result: Result,
  claim?: { caller?: Caller; claimId?: string | null; signed?: boolean; canReadBefore?: boolean },
): Promise<ActionAnswer | Refusal> {
  if (isRefusal(result)) return result;
  if (!claim?.caller) await giveWay();
  const action = services.actions.viewFor(claim?.caller, result);
  if (claim?.canReadBefore && action.state === "ready" && action.reason === null) {
    const { inForceCache, store, clock } = services;
    const facts = await inForceCache.of(store.db, { ...action.envelope, action: result.action });
    const gateway = gatewayOf(claim.caller);
    return {
      action,
      readBefore: readBeforeOf(result.action, facts, { gateway, now: clock.now() }),
    };
  }
  const live = liveAttempt(result.action);
  if (!live || live.claimId !== claim?.claimId) return { action };
  const attempt = {
    n: live.n,
    idempotencyKey: action.id,
    expiresAt: new Date(live.expiresAt).toISOString(),
  };
  return {
    action,
    attempt: claim.signed
      ? { ...attempt, grant: await services.grants.sign(action, attempt) }
      : attempt,
  };
}
