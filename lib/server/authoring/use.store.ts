// What the record says about a policy: the actions to replay, and the spending against its budgets.
import type { JsonObject } from "../../contract/values/json";
import { masked } from "../../gate/masking/mask";
import { NEWEST_FIRST, selectPage } from "../actions/queries/page.store";
import type { StoredAction } from "../actions/records/action-row";
import { eventOf } from "../actions/records/event-chain";
import type { Sight } from "../db/sight";
import { join, sql, type Sql } from "../db/sql";
import type { Db } from "../db/store";
import { mapInTurns } from "../runtime/turns";

export async function extentOfActions(db: Db, sight: Sight) {
  const [row] = await db.$queryRaw<Record<"count" | "lastSeq", bigint | number | null>[]>`
    SELECT COUNT(*) AS "count", MAX("seq") AS "lastSeq" FROM ${sight.actions()}`;
  return { count: Number(row?.count), lastSeq: Number(row?.lastSeq) };
}

export const PAGE = 100;

async function readOldest(db: Db, sight: Sight, where: Sql): Promise<StoredAction[]> {
  const from = sql`${sight.actions()} WHERE ${where}`;
  return (await selectPage({ db }, sight, { from, order: sql`"seq"`, limit: PAGE })).items;
}

/** One page, in the order of their proposal. */
export const readActionsAfter = (db: Db, sight: Sight, after: number, lastSeq: number) =>
  readOldest(
    db,
    sight,
    sql`"seq" > CAST(${after} AS INTEGER) AND "seq" <= CAST(${lastSeq} AS INTEGER)`,
  );

/** The `seq` of each waiting action, in order. Only those have an epoch. */
export async function listWaiting(db: Db, sight: Sight): Promise<number[]> {
  const rows = await db.$queryRaw<{ seq: bigint | number }[]>`
    SELECT "seq" FROM ${sight.actions()} WHERE "epoch" IS NOT NULL`;
  return rows.map(({ seq }) => Number(seq)).sort((a, b) => a - b);
}

/** The first page of those that still wait. */
export const readWaiting = (db: Db, sight: Sight, seqs: number[]) =>
  readOldest(db, sight, sql`"seq" IN (${join(seqs)}) AND "epoch" IS NOT NULL`);

export async function recentArguments(
  db: Db,
  sight: Sight,
  tool: string,
  limit: number,
): Promise<JsonObject[]> {
  const from = sql`${sight.actions()} WHERE "tool" = ${tool}`;
  const { items } = await selectPage({ db }, sight, { from, order: NEWEST_FIRST, limit });
  return mapInTurns(items, ({ action }) => masked(action).envelope.args);
}

/** What the agent sent, before anyone amended it. The action must be one that the reader has been given. */
export async function firstArguments(db: Db, actionId: string): Promise<JsonObject | null> {
  const proposed = await db.event.findUnique({ where: { actionId_seq: { actionId, seq: 1 } } });
  const event = proposed && eventOf(proposed);
  return event?.type === "proposed" ? event.envelope.args : null;
}

/** The text of each version that may have been in force since a time, newest first. */
export async function sourcesSince(db: Db, from: number, limit: number): Promise<string[]> {
  const newestFirst = {
    orderBy: { version: "desc" },
    select: { version: true, source: true },
  } as const;
  const first = await db.policyVersion.findFirst({
    ...newestFirst,
    where: { createdAt: { lt: from }, OR: [{ canaryEnd: null }, { canaryEnd: "promoted" }] },
  });
  // The first may be a canary, beside the version before it.
  const where = { version: { gte: (first?.version ?? 0) - 1 } };
  const rows = await db.policyVersion.findMany({ ...newestFirst, where, take: limit });
  return rows.map(({ source }) => JSON.parse(source) as string);
}

/** The splits of a budget that have spent the most since a time. */
export async function largestSplits(db: Db, tool: string, from: number, limit: number) {
  const rows = await db.spend.groupBy({
    by: "split",
    where: { tool, start: { gte: from }, split: { not: "" } },
    orderBy: { _sum: { amount: "desc" } },
    take: limit,
  });
  return rows.map(({ split }) => split);
}
