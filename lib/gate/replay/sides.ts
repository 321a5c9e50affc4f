// The two policies that are compared, and what a comparison may see and report of an action.
import type { ReplayGroup } from "../../contract/policy/policy";
import type { Action } from "../action";
import type { InForce } from "../facts";
import { masked, maskedPaths } from "../masking/mask";
import { callOf } from "../scope";

const MOST_LISTED = 100;

export type Side = "before" | "after";
export type Sides = Record<Side, (agent: string) => InForce>;

/** A draft could reveal a sensitive value through its titles, or through which actions its rules stop. */
export function withoutSensitive(real: Action, sides: Sides): Action {
  if (!maskedPaths(real)) return real;
  const { envelope, target, ...shown } = masked(real);
  const call = callOf({ envelope, target: null }, real.createdAt);
  const url = sides.before(envelope.agent).policy.target(call)?.read.url(call);
  const read = target && url?.ok ? { ...target, url: url.value } : target;
  return { ...shown, envelope, target: read, fingerprint: real.fingerprint };
}

export function list(group: ReplayGroup, action: Action): void {
  const { id, title, envelope, state, reason, detail } = action;
  group.count++;
  group.actions.unshift({ id, title, agent: envelope.agent, state, reason, detail });
  if (group.actions.length > MOST_LISTED) group.actions.pop();
}
