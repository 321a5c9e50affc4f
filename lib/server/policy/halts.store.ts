// A halt is in force from its own commit, which waits for no other change. It joins the change log afterwards.
import type { Halt } from "../../contract/actions/action";
import type { Halt as Row } from "../db/generated/sqlite/client";
import type { Dialect } from "../db/location";
import type { Raw, Reads, Transaction } from "../db/prepared";
import type { Sight } from "../db/sight";
import { sql } from "../db/sql";
import type { Db, Store } from "../db/store";
import { StoreError } from "../db/store-error";

const DIVISION_BY_ZERO = "22012";

const fromRow = ({ id, agent, tool, run, comment, by, at, restoredTo }: Row): Halt => ({
  ...{ id, agent, tool, by },
  ...(run !== null && { run }),
  comment: JSON.parse(comment) as string,
  at: new Date(at).toISOString(),
  ...(restoredTo !== null && { restoredTo: new Date(restoredTo).toISOString() }),
});

export async function listHalts(db: Reads): Promise<Halt[]> {
  return (await db.$queryRaw<Row[]>(sql`SELECT * FROM "Halt" ORDER BY "at"`)).map(fromRow);
}

/** A run's halt is shown only to those who see the run. */
export async function haltsInSight({ db }: Store, sight: Sight): Promise<Halt[]> {
  const unseen = sight.unseenParts(sql`IN (SELECT "run" FROM "Halt")`);
  const seen = sight.isWhole ? sql`TRUE` : sql`"run" IS NULL OR "run" NOT IN (${unseen})`;
  return (await db.$queryRaw<Row[]>`SELECT * FROM "Halt" WHERE ${seen} ORDER BY "at"`).map(fromRow);
}

export async function listUnrecorded(db: Reads): Promise<Halt[]> {
  const rows = await db.$queryRaw<Row[]>(
    sql`SELECT * FROM "Halt" WHERE "unrecorded" ORDER BY "at"`,
  );
  return rows.map(fromRow);
}

/** Waits only for the grants that the database is committing at this moment. */
const HALT_LOCK = sql`SELECT pg_advisory_xact_lock(hashtext('countersign'), 10)`;
const GRANT_LOCK = sql`SELECT pg_advisory_xact_lock_shared(hashtext('countersign'), 10)`;

/** It all leaves with the COMMIT, so a server that freezes holds no lock. A run keeps the halt that it has. */
export function commitHalt({ prepared, dialect }: Store, halt: Halt): Promise<void> {
  const { id, agent, tool, run = null, comment, by, at } = halt;
  return prepared.transaction((tx) => {
    if (dialect === "postgresql") tx.send(HALT_LOCK);
    tx.send(sql`
      INSERT INTO "Halt" ("id", "agent", "tool", "run", "comment", "by", "at", "unrecorded")
      VALUES (${id}, ${agent}, ${tool}, ${run}, ${JSON.stringify(comment)}, ${by}, ${Date.parse(at)}, TRUE)
      ON CONFLICT ("run") DO NOTHING`);
    return Promise.resolve();
  });
}

/** For a change that records the halt itself. It must hold every other lock that it needs. */
export async function insertHalt(
  tx: Db,
  dialect: Dialect,
  halt: Halt & { restoredTo: string },
): Promise<void> {
  if (dialect === "postgresql") await tx.$executeRaw(HALT_LOCK);
  const times = { at: Date.parse(halt.at), restoredTo: Date.parse(halt.restoredTo) };
  await tx.halt.create({ data: { ...halt, ...times, comment: JSON.stringify(halt.comment) } });
}

/** A column of the halts in force, for `yieldToHalts`. Select it with the epoch, so that it names those that decisions knew. */
export const HALT_IDS = sql`(SELECT string_agg("id", ' ') FROM "Halt") AS "halts"`;

/**
 * The last thing that a granting transaction sends. It fails if there is a halt besides those that
 * its decisions knew, so no grant is committed after a halt that forbids it. SQLite has one writer anyway.
 */
export function yieldToHalts(tx: Transaction, dialect: Dialect, known: string[]): void {
  if (dialect === "sqlite") return;
  tx.send(GRANT_LOCK);
  tx.send(
    sql`SELECT 1 / (NOT EXISTS (SELECT FROM "Halt" WHERE "id" <> ALL(${known}::text[])))::int`,
  );
}

export const yieldedToHalt = (error: unknown): boolean =>
  error instanceof StoreError && error.code === DIVISION_BY_ZERO;

/** A halt that is being committed is waited for. */
export async function haltExists(tx: Raw, dialect: Dialect, id: string): Promise<boolean> {
  if (dialect === "postgresql") await tx.$executeRaw(GRANT_LOCK);
  return (await listHalts(tx)).some((halt) => halt.id === id);
}

/** False if it was recorded already. */
export async function markRecorded(tx: Db, id: string): Promise<boolean> {
  const where = { id, unrecorded: true };
  return (await tx.halt.updateMany({ where, data: { unrecorded: null } })).count > 0;
}

export async function deleteHalt(tx: Db, id: string): Promise<void> {
  await tx.halt.delete({ where: { id } });
}
