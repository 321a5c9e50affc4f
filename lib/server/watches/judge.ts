import {
  judgeRecord,
  namedBy,
  type Named,
  type ReadRecord,
  type RecordVerdict,
} from "../../gate/watches/records";
import type { Watch } from "../../policy/policy";
import { Sight } from "../db/sight";
import type { Store } from "../db/store";
import { takingTurns } from "../runtime/turns";
import { findNamed } from "./actions.store";

/** How long a read may hold the event loop. It is short, since an agent's call waits that long several times. */
export const TURN_MS = 1;

export interface Judged {
  read: ReadRecord;
  named?: Named;
  verdict: RecordVerdict;
}

export async function judgeAll(
  store: Store,
  { watch, watchId }: { watch: Watch; watchId: string },
  reads: ReadRecord[],
): Promise<Judged[]> {
  const ids = reads.flatMap((read) => namedBy(read) ?? []);
  const actions = await findNamed(store, Sight.whole, watchId, ids);
  const judged: Judged[] = [];
  const explaining = new Set<string>();
  const turn = takingTurns(TURN_MS);
  // Of two records for one action, the earlier is the one that it explains.
  for (const read of reads.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0))) {
    const found = actions.get(namedBy(read) ?? "");
    const named = found && { ...found, hasRecord: found.hasRecord || explaining.has(found.id) };
    const verdict = judgeRecord(watch, read, named);
    if (verdict.is === "explained") explaining.add(verdict.by);
    judged.push({ read, named, verdict });
    await turn();
  }
  return judged;
}
