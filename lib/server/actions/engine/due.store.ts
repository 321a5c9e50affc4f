// What background work asks of the actions table.
import { leaseDue, type Lease } from "../../db/lease";
import { among, empty, skipLocked, sql } from "../../db/sql";
import type { Store } from "../../db/store";
import { readActiveVersions } from "../../policy/active-versions.store";
import type { Affected } from "../../runtime/readmit";
import { ACTION_BYTES } from "../records/action-row";

/** An action that is yet to be read, and what reading it costs. */
export interface Unread {
  id: string;
  tool: string;
  bytes: number;
}

const UNREAD = sql`"id", "tool", ${ACTION_BYTES} AS "bytes"`;

export const leaseActions = (store: Store, lease: Lease): Promise<Unread[]> =>
  leaseDue(store, { table: "Action", key: sql`"seq"`, returning: UNREAD }, lease);

/** Makes due now whatever was due later, among the actions that entered their state after a time. */
export async function bringForward(store: Store, now: number, after: number): Promise<void> {
  await store.db.$executeRaw`
    UPDATE "Action" SET "dueAt" = ${now} WHERE "seq" IN (
      SELECT "seq" FROM "Action" WHERE "dueAt" > ${now} AND "since" > ${after} ${skipLocked(store.dialect)}
    )`;
}

/** The waiting actions that have not been admitted since policy, halts or people last changed. */
export async function listStale(
  store: Store,
  { agent, tool, run }: Affected = { agent: null, tool: null },
): Promise<Unread[]> {
  // Given a subquery in place of the value, PostgreSQL plans for a third of all actions.
  const { epoch } = await readActiveVersions(store.db);
  // `|| ''` keeps both stores off the indexes on agent and tool, which hold the ended actions too.
  return store.db.$queryRaw`
    SELECT ${UNREAD} FROM "Action" WHERE "epoch" < ${epoch}
      ${agent === null ? empty : sql`AND "agent" || '' = ${agent}`}
      ${tool === null ? empty : sql`AND "tool" || '' = ${tool}`}
      ${run === undefined ? empty : sql`AND "traceId" || '' = ${run}`}
    ORDER BY "epoch"`;
}

export async function markAgentSeen(store: Store, ids: string[], now: number): Promise<void> {
  await store.db.$executeRaw`
    UPDATE "Action" SET "agentSeenAt" = ${now} WHERE "seq" IN (
      SELECT "seq" FROM "Action" WHERE "id" ${among(store.dialect, ids)} ${skipLocked(store.dialect)}
    )`;
}
