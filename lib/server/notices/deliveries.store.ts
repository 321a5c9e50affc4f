import { randomUUID } from "node:crypto";
import type { DeliveryView, NoticeDraft } from "../../contract/people/notices";
import { withoutKnownSecrets } from "../../policy/sensitive/known-secrets";
import { leaseDue } from "../db/lease";
import { sql } from "../db/sql";
import type { Db, Store } from "../db/store";
import { summarise } from "./senders/message";

export interface Delivery {
  id: string;
  recipient: string | null;
  /** None in a test. */
  drafts: NoticeDraft[];
  /** Counts the try under way. */
  tries: number;
}

export type Addressed = Pick<Delivery, "recipient" | "drafts"> & { channelId: string };

export async function insertDeliveries(
  db: Db,
  messages: Addressed[],
  start: { createdAt: number; dueAt: number | null; tries: number },
): Promise<Delivery[]> {
  const deliveries = messages.map((message) => ({
    id: `msg_${randomUUID()}`,
    ...message,
    ...start,
  }));
  await db.delivery.createMany({
    data: deliveries.map(({ drafts, ...delivery }) => ({
      ...delivery,
      actionId: drafts.length === 1 && !drafts[0]?.withheld ? drafts[0]?.actionId : null,
      drafts: JSON.stringify(drafts),
      summary: JSON.stringify(summarise(drafts)),
      state: "pending",
    })),
  });
  return deliveries;
}

/** Longer than a try takes. */
const LEASE_MS = 30_000;

export async function leaseDelivery(store: Store, channelId: string, now: number) {
  const queue = {
    table: "Delivery",
    key: sql`"id"`,
    where: sql`"channelId" = ${channelId}`,
    set: sql`"tries" = "tries" + 1`,
    returning: sql`"id", "recipient", "tries", "drafts"`,
  };
  type Row = Omit<Delivery, "drafts"> & { drafts: string };
  const [row] = await leaseDue<Row>(store, queue, { now, forMs: LEASE_MS });
  return row && { ...row, drafts: JSON.parse(row.drafts) as NoticeDraft[] };
}

/**
 * Records a try, where no `cause` means success. Ignored if its lease ran out and a later try has
 * begun.
 */
export async function recordTry(
  db: Db,
  { id, tries }: Delivery,
  { cause, retryAt }: { cause: string | null; retryAt: number | null },
): Promise<void> {
  const ending = retryAt === null && { state: cause ? "failed" : "delivered", drafts: "[]" };
  await db.delivery.updateMany({
    where: { id, tries },
    data: { dueAt: retryAt, cause: cause && JSON.stringify(cause), ...ending },
  });
}

/** Newest first. */
export async function listDeliveries(
  db: Db,
  limit: number,
): Promise<(DeliveryView & { actionId: string | null })[]> {
  const rows = await db.delivery.findMany({
    omit: { drafts: true },
    include: { channel: { select: { name: true } } },
    orderBy: { createdAt: "desc" },
    take: limit,
  });
  return rows.map((row) => ({
    id: row.id,
    actionId: row.actionId,
    channel: row.channel.name,
    recipient: row.recipient,
    summary: withoutKnownSecrets(JSON.parse(row.summary) as string),
    state: row.state as DeliveryView["state"],
    tries: row.tries,
    cause: row.cause && (JSON.parse(row.cause) as string),
    nextTryAt: row.dueAt === null ? null : new Date(row.dueAt).toISOString(),
    createdAt: new Date(row.createdAt).toISOString(),
  }));
}

export async function forgetDeliveries(db: Db, before: number): Promise<void> {
  await db.delivery.deleteMany({ where: { createdAt: { lt: before }, dueAt: null } });
}
