// The ledger that the watch reads, held against what it has reported.
import { groupBy } from "../../../lib/contract/values/group-by";
import type { CampaignRecord } from "../record";
import { only } from "./history";

type Found = Iterable<{ id: string; text: string }>;

function reportsIn({ stored, watched }: CampaignRecord): string[] {
  const single = stored.flatMap(({ events }) => {
    const { unexplained } = only("proposed", events)[0] ?? {};
    return (unexplained && !unexplained.records && unexplained.recordId) || [];
  });
  return [...single, ...(watched?.counted ?? [])];
}

export function* missedOrDoubled(record: CampaignRecord): Found {
  const reports = groupBy(reportsIn(record), (id) => id);
  for (const { id, action } of record.watched?.entries ?? []) {
    const { length } = reports.get(id) ?? [];
    if (length > 1 || (action === null && length === 0))
      yield { id, text: `it was reported ${length} times` };
  }
}

/** A grant that a restore has forgotten is one that the store cannot know of. */
export function* grantedAndReported(record: CampaignRecord): Found {
  const { stored, watched } = record;
  const reports = reportsIn(record);
  const reported = new Set(reports);
  const granted = new Set(
    stored.flatMap(({ id, events }) => (only("granted", events).length > 0 ? id : [])),
  );
  for (const { id, action } of watched?.entries ?? [])
    if (action !== null && granted.has(action) && reported.has(id))
      yield { id: action, text: `its ${id} was reported as unexplained` };
  if (watched && watched.unexplained !== reports.length)
    yield {
      id: "ledger",
      text: `${watched.unexplained} records were counted as unexplained, and ${reports.length} reported as such`,
    };
}
