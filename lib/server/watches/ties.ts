// Explains each waiting record that is, by its id, the one that verified an action.
import { isRefusal } from "../../contract/http/problem";
import { effectOf, latestAttempt, type Action } from "../../gate/action";
import { canBeReadBack } from "../../gate/views/moves";
import { firstGrantOf, isOwnRecord, keysVerifying } from "../../gate/watches/records";
import { Sight } from "../db/sight";
import { giveWay } from "../runtime/turns";
import { grantedWithoutRecord } from "./actions.store";
import { findRecords, rowOf, saveRecords } from "./records.store";
import type { Round } from "./watch-services";

/** Whether its evidence is yet to come, which may show that one of the records is its own. */
function isUndecided(action: Action): boolean {
  const { source = null } = latestAttempt(action) ?? {};
  const isUnderWay = action.state === "running" || action.state === "verifying";
  return isUnderWay && action.reason !== "pending" && source !== null && source !== "none";
}

/**
 * Says from when a record may still turn out to be an action's, and how many actions that
 * took effect have no record. With `reports`, a record is about to be reported.
 */
export async function tieToEvidence(
  round: Round,
  { from, reports }: { from: number; reports: boolean },
) {
  const { services, watch, watchId, turn } = round;
  const { store, clock } = services;
  let [undecidedFrom, unmatched] = [Infinity, 0];

  for await (const found of grantedWithoutRecord(store, watch, watchId, from)) {
    await giveWay();
    if (found.length === 0) continue;
    const actions = reports ? await Promise.all(found.map((it) => checked(round, it))) : found;
    const owners = new Map(
      actions.flatMap((action) => keysVerifying(watch, action).map((key) => [key, action])),
    );
    const rows = (await findRecords(store, watchId, [...owners.keys()])).flatMap((known) => {
      const owner = owners.get(known.key);
      const fits = owner && known.waitsFrom && isOwnRecord(watch, owner, known.at);
      return fits ? rowOf(known, { actionId: owner.id }) : [];
    });
    if (reports || rows.length > 0)
      await turn.write(saveRecords(store.dialect, watchId, rows, clock.now()));

    for (const action of actions.filter(({ id }) => !rows.some((row) => row.actionId === id))) {
      if (isUndecided(action))
        undecidedFrom = Math.min(undecidedFrom, firstGrantOf(action) - watch.grace - 1001);
      else if (["confirmed", "reported"].includes(effectOf(action))) unmatched++;
    }
  }
  return { undecidedFrom, unmatched };
}

/** Checks an action in doubt now. That may explain a record, and after an outage its own next check may be far off. */
async function checked({ services }: Round, action: Action): Promise<Action> {
  if (action.state !== "unverified" || !canBeReadBack(action)) return action;
  const result = await services.checks.checkNow(Sight.whole, action.id);
  return isRefusal(result) ? action : result.action;
}
