// Reads everything that the store holds of each action, for an audit.
import { z } from "zod";
import { ALL_COLUMNS, type Since } from "../actions/records/action-row";
import { EVENT_COLUMNS, type EventRow } from "../actions/records/event-chain";
import type { Dialect } from "../db/location";
import { among, columnList, join, rowsTable, sql, type Sql } from "../db/sql";
import type { Store } from "../db/store";
import { PUBLISHED_SINCE } from "../policy/later-masks.store";
import type { Link } from "../runtime/hash-chain";
import type { Covered } from "./coverage";

const PAGE_ROWS = 500;
const PAGE_BYTES = 4 * 2 ** 20;
const MAX_STRAYS = 1000;

export interface History extends Partial<Since> {
  /** The action's place in the order of proposals. */
  seq: number;
  id: string;
  events: EventRow[];
  /** Its columns. An export has none. */
  row?: Record<string, unknown>;
  /**
   * Set if an export has masked its events, which then no longer match their hashes. `later` means
   * that the paths were published after the events.
   */
  masked?: boolean | "later";
}

export interface Tombstone {
  seq: number;
  id: string;
  version: number;
  head: string;
  finishedAt: number;
  removedAt: number;
}

/** One change to settings. They follow the actions, in their own order. */
export interface ChangeEntry {
  id: string;
  change: Link;
}

/** The text of one version of the policy. They follow the changes, which hold their digests. */
export interface PolicyText {
  id: string;
  version: number;
  text: string;
}

export type Entry = History | Tombstone | ChangeEntry | PolicyText | Covered;

export const isCovered = (entry: Entry): entry is Covered => "watch" in entry;

export const isPolicyText = (entry: Entry): entry is PolicyText => "text" in entry;

/** Null if it is gone or is no text, which the audit of the settings reports. */
export async function readPolicyText({ db }: Store, version: number): Promise<string | null> {
  const row = await db.policyVersion.findUnique({ where: { version } });
  try {
    return z.string().parse(JSON.parse(row?.source ?? ""));
  } catch {
    return null;
  }
}

export const isChange = (entry: Entry): entry is ChangeEntry => "change" in entry;

export const isHistory = (entry: Entry): entry is History => "events" in entry;

/** How many of its events have lost their values to an erasure. */
export const erasedEvents = ({ events }: History): number =>
  Math.max(
    0,
    events.findIndex(({ type }) => type === "erased"),
  );

/** Every action that there was at the start, or its tombstone, in the order of proposals. No lock is held. */
export async function* readEntries(store: Store): AsyncGenerator<(History | Tombstone)[]> {
  const [[actions], tombstones] = await Promise.all([
    store.db.$queryRaw<Record<"first" | "last", bigint | number | null>[]>`
      SELECT (SELECT MIN("seq") FROM "Action") AS "first", (SELECT MAX("seq") FROM "Action") AS "last"`,
    store.db.tombstone.aggregate({ _min: { seq: true }, _max: { seq: true } }),
  ]);
  const last = Math.max(Number(actions?.last ?? 0), tombstones._max.seq ?? 0);
  let after = Math.min(Number(actions?.first ?? 1), tombstones._min.seq ?? 1) - 1;
  while (after < last) {
    for (const through of await pageEnds(store, after, last)) {
      yield await readPage(store, after, through);
      after = through;
    }
  }
}

const within = (after: number, through: number): Sql =>
  sql`"seq" > CAST(${after} AS INTEGER) AND "seq" <= CAST(${through} AS INTEGER)`;

/** One action can be several mebibytes, so pages are cut by size. */
async function pageEnds({ db }: Store, after: number, last: number): Promise<number[]> {
  const sizes = await db.$queryRaw<{ seq: number; bytes: number | bigint }[]>`
    SELECT "seq", octet_length("envelope") + octet_length("data") + COALESCE(
      (SELECT SUM(octet_length(e."data")) FROM "Event" e WHERE e."actionId" = a."id"), 0
    ) AS "bytes" FROM "Action" a WHERE ${within(after, last)}
    UNION ALL SELECT "seq", 0 FROM "Tombstone" WHERE ${within(after, last)}
    ORDER BY "seq" LIMIT ${PAGE_ROWS}`;
  const ends: number[] = [];
  let pageBytes = 0;
  for (const [index, { seq, bytes }] of sizes.entries()) {
    pageBytes += Number(bytes);
    if (pageBytes < PAGE_BYTES && index < sizes.length - 1) continue;
    ends.push(Number(seq));
    pageBytes = 0;
  }
  return ends.length > 0 ? ends : [last];
}

async function readPage({ db, dialect }: Store, after: number, through: number) {
  // One statement sees one moment, so a row and its events agree however busy the servers are.
  const rows = await db.$queryRaw<({ seq: number; id: string; events: string | null } & Since)[]>`
    SELECT "seq", ${columnList(ALL_COLUMNS)}, ${PUBLISHED_SINCE} AS "published",
      (SELECT ${eventsAsJson(dialect)} FROM "Event" e WHERE e."actionId" = a."id") AS "events"
    FROM "Action" a WHERE ${within(after, through)}`;
  const histories = rows.map(({ seq, events, published, ...row }) => ({
    seq,
    published,
    id: row.id,
    events: (JSON.parse(events ?? "[]") as EventRow[]).sort((a, b) => a.seq - b.seq),
    row,
  }));

  // Read second, so that an action removed in between is met twice and not missed.
  const met = new Set(histories.map(({ seq }) => seq));
  const tombstones = await db.tombstone.findMany({ where: { seq: { gt: after, lte: through } } });
  const removed = tombstones.filter(({ seq }) => !met.has(seq));
  return [...histories, ...removed].sort((a, b) => a.seq - b.seq);
}

function eventsAsJson(dialect: Dialect): Sql {
  if (dialect === "postgresql") return sql`json_agg(e)::text`;
  const fields = Object.keys(EVENT_COLUMNS).map(
    (name) => sql`${name}, ${columnList({ [name]: true }, "e.")}`,
  );
  return sql`json_group_array(json_object(${join(fields)}))`;
}

/**
 * The ids of the actions that are missing words or facets in the search index. It skips those that
 * have changed since they were read, or that the projections have not caught up with.
 */
export async function findUnsearchable(
  { db, dialect }: Store,
  actions: { id: string; version: number; words: string; facets: string }[],
): Promise<string[]> {
  const rows = rowsTable(
    dialect,
    { id: "text", version: "int", words: "text", facets: "text" },
    actions,
  );
  const indexed =
    dialect === "sqlite"
      ? sql`SELECT 1 FROM "ActionWords" w WHERE w."seq" = a."seq"
          AND NOT EXISTS (SELECT 1 FROM json_each('["' || replace(r."words", ' ', '","') || '"]')
            WHERE instr(' ' || w."words" || ' ', ' ' || "value" || ' ') = 0)
          AND (w."seq" > (SELECT "upTo" FROM "ActionWordsIndexed") OR EXISTS (
            SELECT 1 FROM "ActionWordsIndex"('"' || replace(r."words", ' ', '" "') || '"') i WHERE i.rowid = a."seq"))`
      : sql`SELECT 1 FROM "ActionWords" w WHERE w."seq" = a."seq" AND tsvector_to_array(w."words") @> string_to_array(r."words", ' ')`;
  const facets =
    dialect === "sqlite"
      ? sql`json_each(r."facets") f`
      : sql`json_array_elements_text(r."facets"::json) f("value")`;
  const lost = sql`SELECT 1 FROM ${facets}
    WHERE (SELECT 1 FROM "ActionFacet" WHERE "facet" = f."value" AND "seq" = a."seq") IS NULL`;
  const found = await db.$queryRaw<{ id: string }[]>`
    SELECT r."id" FROM ${rows} WHERE (
      SELECT NOT EXISTS (${indexed}) OR EXISTS (${lost}) FROM "Action" a
      WHERE a."id" = r."id" AND a."version" = r."version"
        AND NOT EXISTS (SELECT 1 FROM "Unprojected" WHERE "actionId" = a."id")
    )`;
  return found.map(({ id }) => id);
}

/** Those of the actions that retention has removed. */
export async function findRemoved({ db, dialect }: Store, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const found = await db.$queryRaw<{ id: string }[]>`
    SELECT "id" FROM "Tombstone" WHERE "id" ${among(dialect, ids)}`;
  return found.map(({ id }) => id);
}

/** The ids that have events and no row. */
export async function findStrayEvents({ db }: Store): Promise<string[]> {
  const found = await db.$queryRaw<{ actionId: string }[]>`
    SELECT DISTINCT "actionId" FROM "Event" e
    WHERE NOT EXISTS (SELECT 1 FROM "Action" a WHERE a."id" = e."actionId") LIMIT ${MAX_STRAYS}`;
  return found.map(({ actionId }) => actionId);
}

/**
 * Counts the actions in one snapshot, by their rows and by the tallies, allowing for changes that
 * the tallies have not caught up with.
 */
export async function countTwice({ db }: Store): Promise<{ rows: number; tallied: number }> {
  const [counts] = await db.$queryRaw<Record<"rows" | "new" | "gone" | "tallied", unknown>[]>`
    SELECT (SELECT COUNT(*) FROM "Action") AS "rows",
      (SELECT COUNT(*) FROM "Action" a WHERE "id" IN (SELECT "actionId" FROM "Unprojected")
        AND NOT EXISTS (SELECT 1 FROM "Projected" p WHERE p."seq" = a."seq")) AS "new",
      (SELECT COUNT(*) FROM "Projected" p WHERE "seq" IN (SELECT "seq" FROM "Unprojected")
        AND NOT EXISTS (SELECT 1 FROM "Action" a WHERE p."seq" = a."seq")) AS "gone",
      (SELECT SUM("count") FROM "Tally" WHERE "span" = 0 AND "metric" LIKE 'state:%') AS "tallied"`;
  const tallied = Number(counts?.tallied) + Number(counts?.new) - Number(counts?.gone);
  return { rows: Number(counts?.rows), tallied };
}
