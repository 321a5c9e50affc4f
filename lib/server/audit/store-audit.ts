import type { ActionServices } from "../actions/action-services";
import { withLaterMask } from "../actions/records/action-row";
import { catchUp } from "../actions/projections/catch-up.store";
import { facetsOf } from "../actions/projections/facets.store";
import { wordsOf, wordsOfQuery } from "../actions/projections/words.store";
import { listVersions } from "../policy/versions.store";
import { giveWay } from "../runtime/turns";
import { openAllowanceCheck } from "./allowance-check";
import { auditChanges } from "./change-check";
import { CLOCK_SLACK_MS } from "./checkpoint";
import { readCovered } from "./coverage";
import {
  countTwice,
  findStrayEvents,
  findUnsearchable,
  isHistory,
  readEntries,
  type Entry,
  type Tombstone,
} from "./histories.store";
import { checkHistory } from "./history-check";
import type { AuditReport } from "./report";

/** Yields every action, tombstone and change of the store, checking each on the way. */
export async function* auditStore(
  services: ActionServices,
  report: AuditReport,
): AsyncGenerator<Entry> {
  const { store } = services;
  // Read first, so that whatever a watch had reported by then is among the actions.
  const covered = await readCovered(store);
  await catchUp(services);
  const retentionExplains = createRetentionCheck(services);
  const allowances = await openAllowanceCheck(store, report);

  for await (const page of readEntries(store)) {
    const searchable = [];
    for (const entry of page) {
      await giveWay();
      report.count(entry);
      if (isHistory(entry)) {
        const checked = checkHistory(entry);
        await giveWay();
        const { id, events } = entry;
        if ("fault" in checked) report.fault(id, checked.fault);
        else {
          allowances.meet(checked.action, entry);
          searchable.push({
            id,
            version: events.length,
            // If it was masked later, only its id is sure to be in the index.
            words: withLaterMask(checked.action, entry).maskedLater
              ? wordsOfQuery(id)
                  .map(({ word }) => word)
                  .join(" ")
              : wordsOf(checked.action),
            facets: JSON.stringify(facetsOf(checked.action)),
          });
        }
      } else if (!(await retentionExplains(entry))) {
        report.fault(entry.id, "it was removed sooner than any version of the policy allows");
      }
    }
    for (const id of await findUnsearchable(store, searchable))
      report.fault(id, "the search index has lost its words or facets");
    yield* page;
  }

  await allowances.finish();
  for (const id of await findStrayEvents(store)) report.fault(id, "it has events, and no row");
  const { rows, tallied } = await countTwice(store);
  if (rows !== tallied)
    report.fault("The store", `its tallies count ${tallied} actions, and it holds ${rows}`);
  yield* auditChanges(store, report);
  yield* covered;
}

/**
 * Anyone who can delete an action can also write a tombstone, so some version of the policy must
 * allow each removal.
 */
function createRetentionCheck({ store: { db }, clock, inForceCache }: ActionServices) {
  let shortest = Infinity;
  let versionsRead = 0;
  return async ({ finishedAt, removedAt }: Tombstone): Promise<boolean> => {
    const keptFor = Math.min(removedAt, clock.now() + CLOCK_SLACK_MS) - finishedAt;
    if (keptFor >= shortest) return true;
    const [newest] = await listVersions(db, { limit: 1 });
    while (versionsRead < (newest?.version ?? 0)) {
      const { retention } = await inForceCache.policyAt(db, ++versionsRead);
      shortest = Math.min(shortest, retention.actions ?? Infinity);
    }
    return keptFor >= shortest;
  };
}
