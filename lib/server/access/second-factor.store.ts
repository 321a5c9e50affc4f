import { sql } from "../db/sql";
import type { Db } from "../db/store";

/** better-auth's name for the account that holds a password. */
export const PASSWORD_PROVIDER = "credential";

/** A code is also accepted one time step early or late, so three are valid at once. */
const CODES_AT_ONCE = 3;

export const isRequired = async (db: Db): Promise<boolean> =>
  (await db.activeVersions.findUniqueOrThrow({ where: { id: 1 } })).secondFactorRequired;

export async function saveRequired(tx: Db, secondFactorRequired: boolean): Promise<void> {
  await tx.activeVersions.update({ where: { id: 1 }, data: { secondFactorRequired } });
}

/** Of a row `u` of "User". */
export const HAS_PASSWORD = sql`EXISTS (
  SELECT 1 FROM "Account" WHERE "userId" = u."id" AND "providerId" = ${PASSWORD_PROVIDER})`;

/** Of a row `u` of "User": whether it has a password and no second factor, where one is required. */
export const LACKS_SECOND_FACTOR = sql`(
  NOT u."twoFactorEnabled" AND (SELECT "secondFactorRequired" FROM "Control" WHERE "id" = 1)
  AND ${HAS_PASSWORD})`;

export const hasPassword = async (db: Db, userId: string): Promise<boolean> =>
  (await db.account.count({ where: { providerId: PASSWORD_PROVIDER, userId } })) > 0;

export async function listEnabled(db: Db): Promise<string[]> {
  const rows = await db.user.findMany({ where: { twoFactorEnabled: true }, select: { id: true } });
  return rows.map(({ id }) => id);
}

/** False if nothing changed. */
export async function saveEnabled(tx: Db, id: string, enabled: boolean): Promise<boolean> {
  const where = { id, twoFactorEnabled: !enabled };
  return (await tx.user.updateMany({ where, data: { twoFactorEnabled: enabled } })).count > 0;
}

export async function deleteSecondFactor(tx: Db, userId: string): Promise<void> {
  await tx.twoFactor.deleteMany({ where: { userId } });
}

/**
 * Push reaches a device without a session, so it must end whenever sessions are ended for safety.
 */
export async function endPush(db: Db, personId: string): Promise<void> {
  await db.channel.deleteMany({ where: { personId } });
}

/**
 * Ends a person's sessions, their sign-ins that still wait for a code, and push to their devices.
 */
export async function endSessions(tx: Db, userId: string, except?: string): Promise<void> {
  await tx.session.deleteMany({ where: { userId, token: { not: except } } });
  await tx.verification.deleteMany({ where: { value: userId } });
  await endPush(tx, userId);
}

/** Marks a correct code as used. False if any server has accepted it before. */
export async function spendCode(db: Db, userId: string, code: string): Promise<boolean> {
  const { usedCodes = "" } = (await db.twoFactor.findUnique({ where: { userId } })) ?? {};
  const used = usedCodes.split(" ");
  if (used.includes(code)) return false;
  const data = { usedCodes: [code, ...used].slice(0, CODES_AT_ONCE).join(" ") };
  return (await db.twoFactor.updateMany({ where: { userId, usedCodes }, data })).count > 0;
}
