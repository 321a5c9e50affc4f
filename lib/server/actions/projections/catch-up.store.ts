// Keeps the projections that follow commits in step. Each commit lists its actions in Unprojected, and
// Projected holds the marks that each action last had, so visiting an action twice changes nothing.
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../../contract/values/json";
import type { Action } from "../../../gate/action";
import type { Dialect } from "../../db/location";
import type { Transaction } from "../../db/prepared";
import { among, empty, rowsTable, sql, type Sql } from "../../db/sql";
import type { Store } from "../../db/store";
import { StoreError } from "../../db/store-error";
import type { Context } from "../../runtime/context";
import { giveWay } from "../../runtime/turns";
import {
  ACTION_BYTES,
  ACTION_ROW,
  fromRow,
  type ActionRow,
  type StoredAction,
} from "../records/action-row";
import type { Shift } from "./projection";
import { FOLLOWING } from "./registry";

/** One transaction looks at so many actions, and takes those that fit in so many bytes. */
const SLICE = { actions: 200, bytes: 512 * 1024 };
const PATIENCE_MS = 2000;

type Work = Pick<Context, "store" | "log">;

/** `build` names one building of it, and `upTo` is the newest action that it has yet to visit. */
interface Standing {
  name: string;
  build: number;
  upTo: number;
}

interface Candidate {
  id: string;
  seq: number;
  bytes: number | bigint | null;
}

export function noteUnprojected(dialect: Dialect, changed: StoredAction[]): Sql {
  const rows = changed.map(({ action, seq }) => ({ actionId: action.id, seq }));
  return sql`INSERT INTO "Unprojected" SELECT * FROM ${rowsTable(dialect, { actionId: "text", seq: "int" }, rows)}`;
}

/** Whoever holds these rows is the only one to write the projections. */
export const lockProjections = (tx: Transaction, dialect: Dialect): Promise<Standing[]> =>
  tx.$queryRaw(
    sql`SELECT * FROM "Projection" ORDER BY "name" ${dialect === "postgresql" ? sql`FOR UPDATE` : empty}`,
  );

export function fitting<T extends Pick<Candidate, "bytes">>(candidates: T[]): T[] {
  let room = SLICE.bytes;
  return candidates.filter(({ bytes }) => (room -= Number(bytes)) + Number(bytes) > 0);
}

export const newestUpTo = (seq: number): Sql => sql`
  SELECT "id", "seq", ${ACTION_BYTES} AS "bytes" FROM "Action"
  WHERE "seq" <= CAST(${seq} AS INTEGER) ORDER BY "seq" DESC LIMIT ${SLICE.actions}`;

const rounds = new WeakMap<Store, { last: Promise<unknown>; next?: Promise<void> }>();

/** Resolves once the projections show all that was committed before the call. Callers share a round, and so a connection. */
export function catchUp(work: Work): Promise<void> {
  const state = rounds.get(work.store) ?? { last: Promise.resolve() };
  rounds.set(work.store, state);
  state.next ??= state.last.then(async () => {
    state.next = undefined;
    while (await followCommits(work));
  });
  state.last = Promise.allSettled([state.next]);
  return state.next;
}

/** Before a read. A store that cannot be written, or another server that hangs, must not stop it. */
export async function catchUpIfPossible(work: Work): Promise<void> {
  const caughtUp = catchUp(work).catch((error: unknown) => {
    if (!(error instanceof StoreError)) throw error;
  });
  await Promise.race([caughtUp, sleep(PATIENCE_MS, undefined, { ref: false })]);
}

/** One slice. True if more may be left. */
async function followCommits(work: Work): Promise<boolean> {
  const { prepared, dialect } = work.store;
  const waiting = await prepared.$queryRaw<unknown[]>(sql`SELECT 1 FROM "Unprojected" LIMIT 1`);
  if (waiting.length === 0) return false;
  await giveWay();
  return prepared.transaction(async (tx) => {
    const standings = await lockProjections(tx, dialect);
    const listed = await tx.$queryRaw<Candidate[]>(sql`
      SELECT "actionId" AS "id",
        COALESCE((SELECT "seq" FROM "Action" WHERE "id" = u."actionId"), "known") AS "seq",
        (SELECT ${ACTION_BYTES} FROM "Action" WHERE "id" = u."actionId") AS "bytes"
      FROM (
        SELECT "actionId", MAX("seq") AS "known" FROM "Unprojected"
        GROUP BY "actionId" ORDER BY "actionId" LIMIT ${SLICE.actions}
      ) u`);
    const slice = fitting(listed);
    const ids = slice.map(({ id }) => id);
    // Before the actions are read, so that a commit in between is either seen or still listed.
    tx.send(sql`DELETE FROM "Unprojected" WHERE "actionId" ${among(dialect, ids)}`);
    await project(work, tx, standings, slice);
    return slice.length < listed.length || listed.length === SLICE.actions;
  });
}

/** One slice of the actions that a projection has been told to visit again. True if more are left. */
export async function revisit(work: Work): Promise<boolean> {
  const { prepared, dialect } = work.store;
  const waiting = sql`SELECT 1 FROM "Projection" WHERE "upTo" > 0`;
  if ((await prepared.$queryRaw<unknown[]>(waiting)).length === 0) return false;
  return prepared.transaction(async (tx) => {
    const standings = await lockProjections(tx, dialect);
    const upTo = Math.max(...standings.map((it) => it.upTo));
    const slice = fitting(await tx.$queryRaw<Candidate[]>(newestUpTo(upTo)));
    await project(work, tx, standings, slice);
    const next = sql`CAST(${(slice.at(-1)?.seq ?? 1) - 1} AS INTEGER)`;
    tx.send(sql`UPDATE "Projection" SET "upTo" = ${next} WHERE "upTo" > ${next}`);
    return slice.length > 0;
  });
}

async function project(work: Work, tx: Transaction, standings: Standing[], slice: Candidate[]) {
  const { dialect } = work.store;
  const seqs = slice.map(({ seq }) => ({ seq })).sort((a, b) => a.seq - b.seq);
  const inSlice = sql`"seq" IN (SELECT "seq" FROM ${rowsTable(dialect, { seq: "int" }, seqs)})`;
  const [rows, known] = await Promise.all([
    tx.$queryRaw<ActionRow[]>(sql`SELECT ${ACTION_ROW} FROM "Action" WHERE ${inSlice}`),
    tx.$queryRaw<{ seq: number; marks: string }[]>(sql`SELECT * FROM "Projected" WHERE ${inSlice}`),
  ]);
  const rowOf = new Map(rows.map((row) => [row.seq, row]));
  const marksOf = new Map(known.map(({ seq, marks }) => [seq, marks]));
  const visits = seqs.flatMap(({ seq }) => {
    const has: Record<number, Json> = {};
    const action = readOrLog(work, rowOf.get(seq));
    const had = JSON.parse(marksOf.get(seq) ?? "{}") as Record<number, Json>;
    return action === undefined ? [] : { seq, action, had, has };
  });

  for (const projection of FOLLOWING) {
    const { build = 0 } = standings.find(({ name }) => name === projection.name) ?? {};
    const shifts = visits.flatMap(({ seq, action, had, has }): Shift<Json>[] => {
      const [before, after] = [had[build] ?? null, action && projection.marksOf(action)];
      has[build] = after;
      return JSON.stringify(before) === JSON.stringify(after)
        ? []
        : [{ seq, action, before, after }];
    });
    if (shifts.length > 0) for (const write of projection.writes(dialect, shifts)) tx.send(write);
  }

  const marked = visits
    .map(({ seq, action, has }) => ({ seq, marks: action && JSON.stringify(has) }))
    .filter(({ seq, marks }) => marks !== marksOf.get(seq));
  const table = rowsTable(dialect, { seq: "int", marks: "text" }, marked);
  tx.send(sql`
    INSERT INTO "Projected" SELECT * FROM ${table} WHERE "marks" IS NOT NULL
    ON CONFLICT ("seq") DO UPDATE SET "marks" = excluded."marks"`);
  if (marked.some(({ marks }) => marks === null))
    tx.send(
      sql`DELETE FROM "Projected" WHERE "seq" IN (SELECT "seq" FROM ${table} WHERE "marks" IS NULL)`,
    );
}

/** Null for one that has been removed. One that cannot be read stops no other, and keeps its marks. */
export function readOrLog({ log }: Work, row: ActionRow | undefined): Action | null | undefined {
  try {
    return row ? fromRow(row).action : null;
  } catch (err) {
    log.error({ err, seq: row?.seq }, "an action cannot be read, so it is not counted or indexed");
    return undefined;
  }
}
