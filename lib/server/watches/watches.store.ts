// Where each watch stands, and the lease by which one server reads it.
import { randomUUID } from "node:crypto";
import type { NoticeDraft } from "../../contract/people/notices";
import type { Policy } from "../../policy/policy";
import type { Watch as WatchRow } from "../db/generated/sqlite/client";
import { leaseDue } from "../db/lease";
import type { Raw, Transaction } from "../db/prepared";
import { sql, type Sql } from "../db/sql";
import type { Store } from "../db/store";
import { queueNotices } from "../notices/notices.store";
import type { Context } from "../runtime/context";

export type { WatchRow };

/** Each page renews it. */
export const LEASE_MS = 20_000;

/** The watches of the policy in force, each with its row. */
export async function listRunning({ prepared }: Store, { watches }: Policy) {
  if (watches.size === 0) return [];
  const rows = await prepared.$queryRaw<WatchRow[]>(
    sql`SELECT * FROM "Watch" WHERE "endedAt" IS NULL ORDER BY "name"`,
  );
  return rows.flatMap((row) => {
    const watch = watches.get(row.name);
    return watch ? { watch, row } : [];
  });
}

export const listEveryWatch = ({ db }: Store): Promise<WatchRow[]> =>
  db.watch.findMany({ orderBy: [{ name: "asc" }, { begunAt: "asc" }] });

export async function makeDue({ db }: Store, { id, dueAt }: WatchRow, now: number): Promise<void> {
  await db.watch.updateMany({ where: { id, dueAt }, data: { dueAt: now } });
}

/** Once each time that it falls behind, whichever server sees that first. */
export function tellOnce(store: Store, { id, readAt }: WatchRow, notice: NoticeDraft) {
  return store.transaction(async (tx) => {
    const where = { id, readAt, toldAt: null };
    const { count } = await tx.watch.updateMany({ where, data: { toldAt: notice.at } });
    if (count > 0) await tx.$executeRaw(queueNotices(store.dialect, [notice]));
  });
}

export const sendAll = (tx: Transaction, statements: Sql[]): void =>
  statements.forEach((statement) => tx.send(statement));

/** Another server has taken the watch, or a publish or a restore has changed it. */
export class TurnLost extends Error {}

/**
 * One server's lease on a watch. Each write checks the token that the last one left, and leaves a new one.
 * So nothing has changed between two writes, and a server that was paused past its lease writes nothing.
 */
export class Turn {
  private constructor(
    private readonly context: Context,
    public row: WatchRow,
  ) {}

  static async take(context: Context, id: string): Promise<Turn | null> {
    const queue = {
      table: "Watch",
      key: sql`"id"`,
      where: sql`"id" = ${id}`,
      set: sql`"turn" = ${randomUUID()}`,
    };
    const lease = { now: context.clock.now(), forMs: LEASE_MS };
    const [row] = await leaseDue<WatchRow>(context.store, queue, lease);
    return row ? new Turn(context, row) : null;
  }

  /** The row as it will be once the transaction commits, or null if the turn is lost. */
  async passIn(tx: Raw, change: Partial<WatchRow> = {}): Promise<WatchRow | null> {
    const dueAt = this.context.clock.now() + LEASE_MS;
    const next = { ...this.row, dueAt, turn: randomUUID(), ...change };
    const changed = await tx.$executeRaw(sql`
      UPDATE "Watch" SET "turn" = ${next.turn}, "dueAt" = ${next.dueAt}, "upTo" = ${next.upTo},
        "countsFrom" = ${next.countsFrom}, "readAt" = ${next.readAt}, "cause" = ${next.cause},
        "groupId" = ${next.groupId}
      WHERE "id" = ${next.id} AND "turn" = ${this.row.turn}`);
    return changed > 0 ? next : null;
  }

  async write(statements: Sql[], change?: Partial<WatchRow>): Promise<void> {
    const work = async (tx: Transaction) => {
      const next = await this.passIn(tx, change);
      if (next) sendAll(tx, statements);
      return next;
    };
    this.passed(await this.context.store.prepared.transaction(work));
  }

  /** Call after the commit, with what `passIn` gave. */
  passed(next: WatchRow | null): void {
    if (!next) throw new TurnLost();
    this.row = next;
  }

  /** The list has been read to its end, and its records judged. */
  finish(change: Pick<WatchRow, "upTo" | "countsFrom" | "readAt" | "dueAt">): Promise<void> {
    const caughtUp = sql`UPDATE "Watch" SET "toldAt" = NULL WHERE "id" = ${this.row.id}`;
    return this.write([caughtUp], { ...change, cause: null, turn: null });
  }
}
