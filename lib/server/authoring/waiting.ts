// Counts the waiting actions that a change of policy would release. It reads no others, so it is quick to repeat.
import { plural } from "../../contract/values/plural";
import { mostReleasedBy, type Publication, type WaitingReport } from "../../contract/policy/policy";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import { WaitingCheck } from "../../gate/replay/waiting";
import type { ActionServices } from "../actions/action-services";
import type { Sight } from "../db/sight";
import type { Db } from "../db/store";
import type { Guard } from "../policy/versions";
import { play, sidesOfDraft } from "./replay";
import { presentRuns } from "./runs-on-record";
import { listWaiting, PAGE, readWaiting } from "./use.store";

type Proposed = Pick<Publication, "source" | "agents">;

/** Each call of the result adds the actions that have come since the last. */
async function counterFor(services: ActionServices, sight: Sight, proposed: Proposed) {
  const sides = await sidesOfDraft(services, proposed);
  if (isRefusal(sides)) return sides;
  const check = new WaitingCheck(sides, services.clock.now());
  const counted = new Set<number>();
  return async (db: Db): Promise<WaitingReport> => {
    const fresh = (await listWaiting(db, sight)).filter((seq) => !counted.has(seq));
    for (const seq of fresh) counted.add(seq);
    for (let rest = fresh; rest.length > 0;) {
      const asked = rest.slice(0, PAGE);
      const page = await readWaiting(db, sight, asked);
      await play(check, page, presentRuns(services, sight, sides, db));
      const last = page.at(-1)?.seq;
      rest = rest.slice(last === undefined ? PAGE : asked.indexOf(last) + 1);
    }
    return check.report;
  };
}

export async function waitingUnder(
  services: ActionServices,
  sight: Sight,
  proposed: Proposed,
): Promise<WaitingReport | Refusal> {
  const count = await counterFor(services, sight, proposed);
  return typeof count === "function" ? count(services.store.db) : count;
}

/** Most of the counting is done before the transaction, which holds up the gate. */
export function releaseGuard(
  services: ActionServices,
  sight: Sight,
  { mostReleased }: Pick<Publication, "mostReleased">,
): Guard | undefined {
  if (mostReleased === undefined) return undefined;
  return async (proposed) => {
    const count = await counterFor(services, sight, proposed);
    if (typeof count !== "function") return () => Promise.resolve(count);
    await count(services.store.db);
    return async (tx) => {
      const released = mostReleasedBy(await count(tx));
      if (released <= mostReleased) return null;
      const detail = `This could now release ${plural(released, "waiting action")}, and you agreed to ${mostReleased}. Nothing was changed.`;
      return refuse("conflict", detail);
    };
  };
}
