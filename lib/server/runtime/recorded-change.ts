// The one way that people, keys, policy, halts and channels change: write, log, move the epoch, publish.
import { isRefusal, type Refusal } from "../../contract/http/problem";
import type { Change } from "../../contract/console/stream";
import { COMMAND_LINE } from "../../contract/people/roles";
import type { Db } from "../db/store";
import { UnknownCommit, type LastLink } from "../db/unknown-commit";
import { listChangesSince, lockChain, recordChange, type ChangeRecord } from "./change-log.store";
import type { Context } from "./context";
import { bumpEpoch } from "./epoch.store";
import { watchSettings } from "./settings.store";

/** Whether admission depends on each topic, and what live pages call it. */
const TOPICS: Record<ChangeRecord["topic"], { admits: boolean; shownAs: Change["topic"] }> = {
  policy: { admits: true, shownAs: "policy" },
  halts: { admits: true, shownAs: "halts" },
  allowances: { admits: true, shownAs: "halts" },
  people: { admits: true, shownAs: "settings" },
  keys: { admits: false, shownAs: "settings" },
  audit: { admits: false, shownAs: "settings" },
  notices: { admits: false, shownAs: "settings" },
};

type Who = Pick<ChangeRecord, "topic" | "actor">;

/** What a change came to, and its sentence for the change log: null if it changed nothing. */
interface Made<T> {
  value: T;
  text: string | null;
}

export type Changed<T> = Made<T> | Refusal;

type Work<Result> = (tx: Db, now: number) => Promise<Result>;

/** Makes a change and records it in one transaction. `work` refuses before it writes. */
export function commitChange<T>(context: Context, who: Who, work: Work<Made<T>>): Promise<T>;
export function commitChange<T>(
  context: Context,
  who: Who,
  work: Work<Changed<T>>,
): Promise<T | Refusal>;
export async function commitChange<T>(
  { store, changes, clock, consequences }: Context,
  { topic, actor }: Who,
  work: Work<Changed<T>>,
): Promise<T | Refusal> {
  const announce = () => changes.publish({ topic: TOPICS[topic].shownAs, ids: [] });
  const following = topic === "policy" || topic === "people" ? consequences : [];
  for (const consequence of following) await consequence.readAhead();
  let link: LastLink | undefined;
  const committing = store.transaction(async (tx) => {
    // This orders all changes, so that two admins cannot each demote the other.
    const end = await lockChain(tx);
    const touched = await watchSettings(tx, topic);
    if (TOPICS[topic].admits) await bumpEpoch(tx);
    const at = clock.now();
    const result = await work(tx, at);
    if (isRefusal(result)) return result;
    const settings = await touched();
    const text = result.text ?? (settings.length > 0 ? "Saved settings in another form" : null);
    if (text === null) return result;
    for (const consequence of following) await consequence.follow(tx);
    link = await recordChange(tx, end, { at, topic, actor, text, settings });
    return result;
  });
  const changed = await committing.catch((error: unknown) => {
    if (error instanceof UnknownCommit) announce();
    throw UnknownCommit.linked(error, link);
  });
  if (isRefusal(changed)) return changed;
  announce();
  return changed.value;
}

/** SQLite carries no hints between processes, so the server finds the command line's changes in the log and publishes them. */
export function commandLineFollower({ store, changes }: Context): () => Promise<void> {
  let seen = 0;
  return async () => {
    if (store.dialect !== "sqlite") return;
    for (const { topic, actor, seq } of await listChangesSince(store.db, seen)) {
      seen = Math.max(seen, seq);
      if (actor === COMMAND_LINE) changes.publish({ topic: TOPICS[topic].shownAs, ids: [] });
    }
  };
}
