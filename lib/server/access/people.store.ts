import { randomUUID } from "node:crypto";
import { hasRole, type Person } from "../../contract/people/roles";
import type { Reads } from "../db/prepared";
import { sql, type Sql } from "../db/sql";
import type { Db } from "../db/store";
import { bumpEpoch } from "../runtime/epoch.store";
import {
  endSessions,
  HAS_PASSWORD,
  LACKS_SECOND_FACTOR,
  PASSWORD_PROVIDER,
} from "./second-factor.store";

type Row = Pick<Person, "id" | "email" | "name" | "role"> & {
  groups: string;
  lacks: unknown;
  hasWayIn: unknown;
};

/** Every person is read through this, so no way of reviewing can miss a required second factor. */
async function selectPeople(db: Reads, rest: Sql): Promise<Person[]> {
  const rows = await db.$queryRaw<Row[]>(sql`
    SELECT "id", "email", "name", "role", "groups", ${LACKS_SECOND_FACTOR} AS "lacks",
      (${HAS_PASSWORD} OR EXISTS (SELECT 1 FROM "Address" WHERE "passwordless")) AS "hasWayIn"
    FROM "User" u ${rest}`);
  return rows.map(({ groups, lacks, hasWayIn, ...person }) => ({
    ...person,
    groups: JSON.parse(groups) as string[],
    ...(Boolean(lacks) && hasRole(person.role, "reviewer") && { needsSecondFactor: true }),
    ...(!Number(hasWayIn) && { cannotSignIn: true }),
  }));
}

export const listPeople = (db: Reads): Promise<Person[]> => selectPeople(db, sql`ORDER BY "email"`);

export async function findPerson(
  db: Reads,
  by: { id: string } | { email: string },
): Promise<Person | null> {
  const where = "id" in by ? sql`WHERE "id" = ${by.id}` : sql`WHERE "email" = ${by.email}`;
  return (await selectPeople(db, where))[0] ?? null;
}

/** Null once the session has ended. SQLite holds its time as ISO text. */
export async function findSignedIn(db: Reads, token: string, now: number): Promise<Person | null> {
  const where = sql`WHERE "id" = (
    SELECT "userId" FROM "Session" WHERE "token" = ${token} AND "expiresAt" > ${new Date(now).toISOString()})`;
  return (await selectPeople(db, where))[0] ?? null;
}

/**
 * Saves whether people with no password can sign in. It is stored because commands cannot see the
 * server's single sign-on variables.
 */
export async function savePasswordless(tx: Db, passwordless: boolean): Promise<void> {
  const where = { passwordless: !passwordless };
  if ((await tx.address.updateMany({ where, data: { passwordless } })).count > 0)
    await bumpEpoch(tx);
}

export const countAdmins = (db: Db): Promise<number> => db.user.count({ where: { role: "admin" } });

export async function savePerson(tx: Db, person: Person, now: number): Promise<void> {
  const at = new Date(now);
  const { id, email, name, role } = person;
  const row = { id, email, name, role, groups: JSON.stringify(person.groups), updatedAt: at };
  await tx.user.upsert({
    where: { id: person.id },
    // Whoever added the person vouches for the address, so single sign-on may be matched to it.
    create: { ...row, emailVerified: true, createdAt: at },
    update: row,
  });
  await saveGroups(tx, person.groups);
}

/** Also ends the person's sessions. */
export async function savePassword(
  tx: Db,
  userId: string,
  hash: string,
  now: number,
): Promise<void> {
  const at = new Date(now);
  const account = { providerId: PASSWORD_PROVIDER, accountId: userId };
  await tx.account.upsert({
    where: { providerId_accountId: account },
    create: {
      ...account,
      id: randomUUID(),
      userId,
      password: hash,
      createdAt: at,
      updatedAt: at,
    },
    update: { password: hash, updatedAt: at },
  });
  await endSessions(tx, userId);
}

/** Also deletes their sessions and accounts, by cascade. */
export async function deletePerson(tx: Db, id: string): Promise<void> {
  await tx.user.delete({ where: { id } });
}

export async function forgetExpiredSessions(db: Db, now: number): Promise<void> {
  await db.session.deleteMany({ where: { expiresAt: { lt: new Date(now) } } });
}

export async function listGroupNames(db: Db): Promise<string[]> {
  return (await db.group.findMany()).map(({ name }) => name).sort();
}

export async function saveGroups(tx: Db, names: string[]): Promise<void> {
  const known = new Set(await listGroupNames(tx));
  const data = names.filter((name) => !known.has(name)).map((name) => ({ name }));
  if (data.length > 0) await tx.group.createMany({ data });
}

export async function deleteGroup(tx: Db, name: string): Promise<void> {
  await tx.group.delete({ where: { name } });
}
