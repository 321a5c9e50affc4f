// Authorization codes. They share better-auth's table of pending sign-ins, so they use the system
// clock as it does.
import { hashToken } from "../access/tokens";
import type { Db } from "../db/store";
import { systemClock } from "../runtime/clock";

const IDENTIFIER = "authorization code";

/** What a person agreed to, and what the program must show to collect it. */
export interface Consent {
  personId: string;
  agent: string;
  gateway: string | null;
  clientId: string;
  redirectUri: string;
  resource: string;
  codeChallenge: string;
}

export async function saveCode(db: Db, code: string, consent: Consent, expiresAt: Date) {
  const now = new Date(systemClock.now());
  await db.verification.deleteMany({ where: { identifier: IDENTIFIER, expiresAt: { lt: now } } });
  const value = JSON.stringify(consent);
  const times = { expiresAt, createdAt: now, updatedAt: now };
  await db.verification.create({
    data: { id: hashToken(code), identifier: IDENTIFIER, value, ...times },
  });
}

const rowOf = (code: string) => ({ id: hashToken(code), identifier: IDENTIFIER });

export async function findCode(db: Db, code: string) {
  const row = await db.verification.findUnique({ where: rowOf(code) });
  return row && { consent: JSON.parse(row.value) as Consent, expiresAt: row.expiresAt };
}

/** Deletes a code. If two requests race, only one gets true. */
export async function useUpCode(db: Db, code: string): Promise<boolean> {
  return (await db.verification.deleteMany({ where: rowOf(code) })).count > 0;
}
