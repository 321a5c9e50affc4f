import type { Person } from "../../contract/people/roles";
import type { SlackAccount, SlackCode } from "../db/generated/sqlite/client";
import type { Db } from "../db/store";
import { findPerson } from "./people.store";

export const findSlackAccount = (db: Db, personId: string) =>
  db.slackAccount.findUnique({ where: { personId } });

export async function findSlackPerson(
  db: Db,
  where: Pick<SlackAccount, "teamId" | "userId">,
): Promise<Person | null> {
  const account = await db.slackAccount.findFirst({ where });
  return account && findPerson(db, { id: account.personId });
}

export async function saveSlackAccount(tx: Db, account: SlackAccount): Promise<void> {
  const where = { personId: account.personId };
  await tx.slackAccount.upsert({ where, create: account, update: account });
}

/**
 * Unlinks a person's Slack account, and deletes any pending link code. True if there was an
 * account.
 */
export async function deleteSlackAccount(tx: Db, personId: string): Promise<boolean> {
  await tx.slackCode.deleteMany({ where: { personId } });
  return (await tx.slackAccount.deleteMany({ where: { personId } })).count > 0;
}

export async function saveSlackCode(db: Db, code: SlackCode): Promise<void> {
  await db.slackCode.upsert({ where: { personId: code.personId }, create: code, update: code });
}

/** The person that an unexpired link code belongs to. */
export async function findSlackCode(db: Db, hash: string, now: number): Promise<Person | null> {
  const code = await db.slackCode.findFirst({ where: { hash, expiresAt: { gt: now } } });
  return code && findPerson(db, { id: code.personId });
}

/** True for the one request that uses the code up. */
export const redeemSlackCode = async (tx: Db, hash: string): Promise<boolean> =>
  (await tx.slackCode.deleteMany({ where: { hash } })).count > 0;
