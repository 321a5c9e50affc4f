// The records that a watch has seen, and their counts.
import type { RecordKind } from "../../contract/actions/watches";
import { HOUR_MS, startOf } from "../actions/projections/tallies.store";
import { summed } from "../actions/projections/projection";
import type { WatchRecord, WatchTally } from "../db/generated/sqlite/client";
import type { Dialect } from "../db/location";
import { among, columnList, rowsTable, sql, type Columns, type Sql } from "../db/sql";
import type { Store } from "../db/store";

export type RecordRow = Omit<WatchRecord, "watchId">;

export const RECORDS_A_BATCH = 200;

const COLUMNS: Columns<RecordRow> = {
  key: "text",
  at: "float8",
  waitsFrom: "float8",
  actionId: "text",
  itemId: "text",
  data: "text",
};

/** Without `more`, it is the row of an expected record. */
export const rowOf = (
  { key, at }: Pick<RecordRow, "key" | "at">,
  more?: Partial<RecordRow>,
): RecordRow => ({ key, at, waitsFrom: null, actionId: null, itemId: null, data: null, ...more });

const kindOf = ({ actionId, itemId }: RecordRow): RecordKind =>
  actionId ? "explained" : itemId ? "unexplained" : "expected";

/** Each row is new or was waiting, so one that does not wait is counted now. */
export function saveRecords(dialect: Dialect, id: string, rows: RecordRow[], now: number): Sql[] {
  if (rows.length === 0) return [];
  const counts = summed(
    rows
      .filter(({ waitsFrom }) => waitsFrom === null)
      .map((row): [[number, string], number] => [
        [startOf(HOUR_MS, row.at ?? now), kindOf(row)],
        1,
      ]),
  ).map(([[hour, kind], count]) => ({ hour, kind, count }));
  const counted = rowsTable(dialect, { hour: "float8", kind: "text", count: "float8" }, counts);
  return [
    sql`INSERT INTO "WatchRecord" ("watchId", ${columnList(COLUMNS)})
      SELECT CAST(${id} AS TEXT), r.* FROM ${rowsTable(dialect, COLUMNS, rows)} WHERE TRUE
      ON CONFLICT ("watchId", "key") DO UPDATE SET "at" = excluded."at", "waitsFrom" = excluded."waitsFrom",
        "actionId" = excluded."actionId", "itemId" = excluded."itemId", "data" = excluded."data"`,
    sql`INSERT INTO "WatchTally" SELECT CAST(${id} AS TEXT), r.* FROM ${counted} WHERE TRUE
      ON CONFLICT ("watchId", "hour", "kind") DO UPDATE SET "count" = "WatchTally"."count" + excluded."count"`,
  ];
}

type Known = Pick<RecordRow, "key" | "at" | "waitsFrom">;

/** Not a join, nor `= ANY`: PostgreSQL plans either, while the table is small, to read all of the watch's rows. */
export function findRecords({ prepared, dialect }: Store, id: string, keys: string[]) {
  const asked = rowsTable(
    dialect,
    { key: "text" },
    keys.map((key) => ({ key })),
  );
  const own = sql`FROM "WatchRecord" w WHERE w."watchId" = ${id} AND w."key" = r."key"`;
  return prepared.$queryRaw<Known[]>(sql`
    SELECT r."key", (SELECT w."at" ${own}) AS "at", (SELECT w."waitsFrom" ${own}) AS "waitsFrom"
    FROM ${asked} WHERE (SELECT 1 ${own}) IS NOT NULL`);
}

export type Waiting = RecordRow & { waitsFrom: number; data: string };

/** Those that have waited since `before` or longer, a batch at a time. */
export function listWaiting({ prepared }: Store, id: string, before: number, after?: Waiting) {
  return prepared.$queryRaw<Waiting[]>(sql`
    SELECT ${columnList(COLUMNS)} FROM "WatchRecord"
    WHERE "watchId" = ${id} AND "waitsFrom" IS NOT NULL AND "waitsFrom" <= ${before}
      AND ("waitsFrom", "key") > (${after?.waitsFrom ?? -1}, ${after?.key ?? ""})
    ORDER BY "waitsFrom", "key" LIMIT ${RECORDS_A_BATCH}`);
}

/** How many wait, since when, and when the oldest of them was made. */
export async function summariseWaiting({ prepared }: Store, id: string) {
  const [row] = await prepared.$queryRaw<Record<"count" | "from" | "at", number | null>[]>(sql`
    SELECT COUNT(*) AS "count", MIN("waitsFrom") AS "from", MIN("at") AS "at" FROM "WatchRecord"
    WHERE "watchId" = ${id} AND "waitsFrom" IS NOT NULL`);
  return { count: Number(row?.count), from: row?.from ?? Infinity, at: row?.at ?? Infinity };
}

export const readCounts = ({ db }: Store, watchId: string): Promise<WatchTally[]> =>
  db.watchTally.findMany({ where: { watchId } });

/** The records that are counted on one item, in the order of their keys. */
export const listCounted = ({ db }: Store, itemId: string, after: string, take: number) =>
  db.watchRecord.findMany({
    where: { itemId, key: { gt: after }, data: { not: null } },
    orderBy: { key: "asc" },
    take,
  });

/** For an erasure or a removal. The rows stay, or their records would be reported again. */
export const forgetCounted = (dialect: Dialect, itemIds: string[]): Sql =>
  sql`UPDATE "WatchRecord" SET "data" = NULL, "itemId" = NULL WHERE "itemId" IS NOT NULL AND "itemId" ${among(dialect, itemIds)}`;
