// Whatever a server acknowledged must be in the store that is left after every server is killed,
// and whatever it refused must not.
import type { Acknowledgement, CampaignRecord, Stored } from "../record";
import { only, type Check } from "./history";

function isKept({ path, request, attempt }: Acknowledgement, { key, events }: Stored): boolean {
  const granted = only("granted", events).find(({ grant }) => grant.n === attempt?.n);
  if (attempt && granted?.grant.claimId !== request.claimId) return false;

  const [last, n] = path.split("/").reverse();
  switch (last) {
    case "actions":
      return key === request.key;
    // Neither need write anything: a claim may be turned down, and evidence may repeat the last.
    case "attempts":
    case "evidence":
      return true;
    case "receipt":
      return only("answered", events).length > 0;
    case "outcome":
      return only("reported", events).some(
        ({ attempt, outcome }) => attempt === Number(n) && outcome === request.outcome,
      );
    case "reviews":
      return only(request.decision === "approve" ? "approved" : "rejected", events).some(
        ({ digest }) => digest === request.digest,
      );
    case "amendments":
      return only("revised", events).some(({ cause }) => cause === "amendment");
    case "cancel":
      return only("cancellation_requested", events).length > 0;
    case "resolution":
      return only("resolved", events).some(({ reason }) => reason === request.reason);
    default:
      throw new Error(`The checker does not know what ${path} writes.`);
  }
}

export const writeLost: Check = function* ({ stored, acknowledgements }) {
  for (const acknowledgement of acknowledgements) {
    if (!stored || !isKept(acknowledgement, stored))
      yield `${acknowledgement.path} was acknowledged, but is not in the store`;
  }
};

export const refusalMade: Check = function* ({ stored }, { refused }) {
  for (const event of stored?.events ?? []) {
    const { comment } = (event.type === "revised" ? event.amendment : event) ?? {};
    if (comment && refused.has(comment))
      yield `${event.actor} was refused, and the history has it as ${event.type}`;
  }
};

export function* lostPublishes({ acknowledgements, policies }: CampaignRecord): Iterable<string> {
  for (const { version, request } of acknowledgements) {
    const kept = (policy: (typeof policies)[number]) =>
      policy.version === version && policy.source === request.source;
    if (version !== undefined && !policies.some(kept))
      yield `version ${version} was acknowledged, but is not in the store`;
  }
}
