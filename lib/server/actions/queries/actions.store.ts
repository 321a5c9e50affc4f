// Reading actions and their events.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Page } from "../../../contract/actions/action";
import { LIMITS } from "../../../contract/http/limits";
import type { State } from "../../../contract/actions/states";
import { latestAttempt } from "../../../gate/action";
import { masked } from "../../../gate/masking/mask";
import type { Reads } from "../../db/prepared";
import { Sight } from "../../db/sight";
import { among, empty, join, sql, type Sql } from "../../db/sql";
import type { Store } from "../../db/store";
import { PUBLISHED_SINCE } from "../../policy/later-masks.store";
import { giveWay } from "../../runtime/turns";
import {
  ACTION_ROW,
  fromRow,
  MAY_BE_MASKED,
  type ActionRow,
  type Since,
  type StoredAction,
} from "../records/action-row";
import type { EventRow } from "../records/event-chain";
import { isFoundBy, phraseTest } from "../projections/words.store";
import { directionOf, firstMatching, past, type ActionFilter } from "./filter.store";
import { cursorAfter, selectPage, type ActionPage } from "./page.store";

const RUNS_PAGE = 1000;
/** So many may hold a phrase's words and not the phrase, before a search hands back a cursor. */
const MOST_PASSED_OVER = 2000;

const select = async (db: Reads, rest: Sql): Promise<StoredAction[]> =>
  (await db.$queryRaw<ActionRow[]>(sql`SELECT ${ACTION_ROW} FROM ${rest}`)).map(fromRow);

/** With `stale`: whether policy, halts or people have changed since it was last admitted. */
export async function findAction(
  store: Store,
  sight: Sight,
  id: string,
): Promise<(StoredAction & { stale: boolean }) | null> {
  const [row] = await store.prepared.$queryRaw<(ActionRow & { controlEpoch: number })[]>(sql`
    SELECT ${ACTION_ROW}, (SELECT "epoch" FROM "Control" WHERE "id" = 1) AS "controlEpoch" FROM ${sight.actions()} WHERE "id" = ${id}`);
  return row
    ? { ...fromRow(row), stale: row.epoch !== null && row.epoch < row.controlEpoch }
    : null;
}

/** Those of the actions that are in none of the states, or whose effect is pending. */
export const findMovedOrPending = (
  store: Store,
  sight: Sight,
  ids: string[],
  states: State[],
): Promise<StoredAction[]> =>
  select(
    store.prepared,
    sql`${sight.actions()} WHERE "id" ${among(store.dialect, ids)} AND ("state" NOT IN (${join(states)}) OR "reason" = 'pending')`,
  );

/** Oldest first. They are read a page at a time, since each can be a mebibyte. */
export async function findActionsOfRuns(
  store: Store,
  sight: Sight,
  traceIds: string[],
  only: Sql = empty,
): Promise<StoredAction[]> {
  const these = among(store.dialect, traceIds);
  const proposed = await findAll(store, sight, (after) => {
    // One run's actions lie in order in its index. For several, `+ 0` keeps to that index.
    const ofRuns =
      traceIds.length === 1
        ? sql`= ${traceIds[0]} AND "seq" > ${after}`
        : sql`${these} AND "seq" + 0 > ${after}`;
    return sql`"traceId" IS NOT NULL AND "traceId" ${ofRuns} ${only}`;
  });
  const resumed = await findAll(
    store,
    sight,
    (after) => sql`"id" IN (SELECT "actionId" FROM "Resumption" WHERE "traceId" ${these})
      AND NOT COALESCE("traceId", '') ${these} AND "seq" + 0 > ${after}`,
  );
  return [...resumed, ...proposed].sort((a, b) => a.seq - b.seq);
}

/** What masking a run's texts needs: at least its actions that have a masked path, and the first of each agent. */
export function findMaskingOfRun(store: Store, sight: Sight, traceId: string) {
  const firsts = sql`SELECT MIN("seq") FROM ${sight.actions()} WHERE "traceId" IS NOT NULL AND "traceId" = ${traceId} GROUP BY "agent"`;
  return findActionsOfRuns(
    store,
    sight,
    [traceId],
    sql`AND (${MAY_BE_MASKED} OR "seq" IN (${firsts}))`,
  );
}

async function findAll(store: Store, sight: Sight, where: (after: Sql) => Sql) {
  const found: StoredAction[] = [];
  for (;;) {
    const after = sql`CAST(${found.at(-1)?.seq ?? 0} AS INTEGER)`;
    const from = sql`${sight.actions()} WHERE ${where(after)}`;
    const page = await selectPage(store, sight, { from, order: sql`"seq"`, limit: RUNS_PAGE });
    found.push(...page.items);
    if (!page.more) return found;
    await yieldToOthers();
  }
}

/** The cursor is the last `seq`. */
export async function listActions(
  store: Store,
  sight: Sight,
  filter: ActionFilter,
): Promise<Page<StoredAction>> {
  const { q = "", limit } = filter;
  const isWanted = ({ action }: StoredAction) =>
    !filter.unreported || latestAttempt(action)?.report === null;
  if (!q.trim()) {
    const page = await readMatches(store, sight, filter);
    return { items: page.items.filter(isWanted), nextCursor: cursorAfter(page) };
  }
  const items: StoredAction[] = [];
  const holdsPhrases = phraseTest(q);
  let [bytes, passedOver] = [0, 0];
  for (let rest = { ...filter, limit: limit + 1 }; ;) {
    const page = await readMatches(store, sight, rest);
    // That there is another page must not tell of a masked value either, so one more is found first.
    const had = items.length;
    for (const stored of page.items) {
      await giveWay();
      if (!isFoundBy(q, stored.action)) continue;
      if (!holdsPhrases(stored.action) || !isWanted(stored)) {
        if (++passedOver < MOST_PASSED_OVER) continue;
        return { items, nextCursor: String(stored.seq) };
      }
      if (items.length === limit || bytes >= LIMITS.pageBytes)
        return { items, nextCursor: String(items.at(-1)?.seq) };
      items.push(stored);
    }
    if (!page.more) return { items, nextCursor: null };
    if (items.length > had) bytes += page.bytes;
    rest = past({ ...filter, limit: LIMITS.pageSize }, page.items.at(-1)?.seq);
  }
}

async function readMatches(store: Store, sight: Sight, filter: ActionFilter): Promise<ActionPage> {
  const { limit } = filter;
  const seqs = await firstMatching(store, sight, { ...filter, limit: limit + 1 });
  if (!seqs) return { items: [], bytes: 0, more: false };
  const from = sql`${sight.actions()} WHERE "seq" IN (${seqs})`;
  return selectPage(store, sight, { from, order: sql`"seq" ${directionOf(filter)}`, limit });
}

export interface DeadlineCursor {
  deadline: number;
  seq: number;
}

/** Awaiting approval, soonest deadline first. */
export function listByDeadline(
  store: Store,
  sight: Sight,
  { after, tool, limit }: { after: DeadlineCursor | null; tool?: string; limit: number },
): Promise<ActionPage> {
  // Left to itself, SQLite takes the index on state and sorts the whole queue.
  const index = store.dialect === "sqlite" ? "Action_deadline" : null;
  const from = sql`${sight.actions({ index })} WHERE "state" = 'awaiting_approval'
      ${tool ? sql`AND "tool" = ${tool}` : empty}
      ${after ? sql`AND ("deadline", "seq") > (${after.deadline}, ${after.seq})` : empty}`;
  return selectPage(store, sight, { from, order: sql`"deadline", "seq"`, limit });
}

/** When the earliest proposed of the actions in these states entered its state. */
export async function oldestSince(
  store: Store,
  sight: Sight,
  states: State[],
): Promise<number | null> {
  const oldest = await Promise.all(
    states.map(async (state) => {
      const first = await firstMatching(store, sight, {
        state: [state],
        order: "oldest",
        limit: 1,
      });
      if (!first) return [];
      return store.db.$queryRaw<{ since: number }[]>`
        SELECT "since" FROM ${sight.actions()} WHERE "seq" IN (${first})`;
    }),
  );
  const times = oldest.flat().map(({ since }) => since);
  return times.length > 0 ? Math.min(...times) : null;
}

/** When each of the newest actions was proposed, and its state. */
export async function statesOfNewest(store: Store, sight: Sight, limit: number) {
  const seqs = await firstMatching(store, sight, { limit });
  if (!seqs) return [];
  return store.db.$queryRaw<{ at: number; state: State }[]>`
    SELECT "createdAt" AS "at", "state" FROM ${sight.actions()} WHERE "seq" IN (${seqs}) ORDER BY "seq"`;
}

const seenAmong = ({ dialect }: Store, sight: Sight, ids: string[]) =>
  sql`SELECT "id" FROM ${sight.actions()} WHERE "id" ${among(dialect, ids)}`;

/** Those of the ids that name an action in sight. */
export async function actionsInSight(store: Store, sight: Sight, ids: string[]): Promise<string[]> {
  const rows = await store.db.$queryRaw<{ id: string }[]>(seenAmong(store, sight, ids));
  return rows.map(({ id }) => id);
}

/** By action, oldest first. */
export const listEvents = (
  store: Store,
  sight: Sight,
  ids: string[],
): Promise<(EventRow & Since)[]> => store.db.$queryRaw`
  SELECT e.*, CASE WHEN e."seq" = 1 THEN (
    SELECT ${PUBLISHED_SINCE} FROM ${sight.actions()} WHERE "id" = e."actionId") END AS "published"
  FROM "Event" e WHERE e."actionId" IN (${seenAmong(store, sight, ids)}) ORDER BY e."actionId", e."seq"`;

/** The titles of those that a path has been published for since they were proposed. */
export async function laterTitles(store: Store, ids: string[]): Promise<Map<string, string>> {
  const titles = new Map<string, string>();
  const candidates = await store.db.$queryRaw<{ id: string }[]>`
    ${seenAmong(store, Sight.whole, ids)} AND ${PUBLISHED_SINCE} IS NOT NULL`;
  for (const { id } of candidates) {
    const { action } = (await findAction(store, Sight.whole, id)) ?? {};
    if (action?.maskedLater) titles.set(id, masked(action).title);
    await giveWay();
  }
  return titles;
}
