import { randomUUID } from "node:crypto";
import type { NewPerson, PersonChange, Setup } from "../../contract/people/access";
import { refuse, type Refusal } from "../../contract/http/problem";
import { isLastAdmin, type Person } from "../../contract/people/roles";
import type { Db } from "../db/store";
import type { Context } from "../runtime/context";
import { commitChange, type Changed } from "../runtime/recorded-change";
import { endConnections, revokeKeysOf } from "./keys.store";
import { isSetupLink } from "./links.store";
import {
  countAdmins,
  deletePerson,
  findPerson,
  listGroupNames,
  listPeople,
  savePassword,
  savePerson,
} from "./people.store";
import { deleteSlackAccount } from "./slack-accounts.store";

export const NO_SUCH_PERSON = refuse(
  "not_found",
  "There is no such person. They may have been removed.",
);
const SETUP_IS_DONE = refuse("conflict", "Countersign is already set up. Sign in instead.");

/** Slow by design, so it runs before the transaction and not in it. */
async function hashed(password: string | undefined): Promise<string | null> {
  if (password === undefined) return null;
  const { hashPassword } = await import("better-auth/crypto");
  return hashPassword(password);
}

export async function addPerson(
  context: Context,
  details: NewPerson,
  actor: string,
): Promise<Person | Refusal> {
  const hash = await hashed(details.password);
  return commitChange(context, { topic: "people", actor }, (tx, now) =>
    insert(tx, details, hash, now),
  );
}

export async function addFirstAdmin(context: Context, setup: Setup): Promise<Person | Refusal> {
  if (!(await isSetupLink(context.store.db, setup.token, context.clock.now()))) {
    return refuse(
      "forbidden",
      "This setup link is incomplete or has expired. Restart the server to print a new one.",
    );
  }
  const hash = await hashed(setup.password);
  return commitChange(context, { topic: "people", actor: "the setup link" }, async (tx, now) =>
    (await countAdmins(tx)) > 0
      ? SETUP_IS_DONE
      : insert(tx, { ...setup, role: "admin", groups: [] }, hash, now),
  );
}

async function insert(
  tx: Db,
  details: NewPerson,
  hash: string | null,
  now: number,
): Promise<Changed<Person>> {
  const { role, groups } = details;
  const email = details.email.toLowerCase();
  if (await findPerson(tx, { email }))
    return refuse("conflict", `${email} has already been added.`);
  const person = { id: randomUUID(), email, name: details.name ?? email, role, groups };
  await savePerson(tx, person, now);
  if (hash) await savePassword(tx, person.id, hash, now);
  const membership = groups.length > 0 ? ` in ${groups.join(", ")}` : "";
  return { value: person, text: `Added ${email} as ${role}${membership}` };
}

export async function changePerson(
  context: Context,
  id: string,
  { password, was, ...change }: PersonChange,
  actor: string,
): Promise<Person | Refusal> {
  const hash = await hashed(password);
  return commitChange(context, { topic: "people", actor }, async (tx, now) => {
    const before = await findPerson(tx, { id });
    if (!before) return NO_SUCH_PERSON;
    const overtaken = was && (await refuseOvertaken(tx, before, change, was));
    if (overtaken) return overtaken;
    const after = { ...before, ...change };
    if (after.role !== "admin" && isLastAdmin(before, await listPeople(tx)))
      return lastAdmin(before);
    await savePerson(tx, after, now);
    if (hash) await savePassword(tx, id, hash, now);
    const parts = [...differences(before, after), ...(hash ? ["password reset"] : [])];
    // Whoever had the old password could have linked an account, or connected a program, of their own.
    if (hash && (await deleteSlackAccount(tx, id))) parts.push("unlinked from Slack");
    if (hash && (await endConnections(tx, id, now))) parts.push("connections ended");
    const text = parts.length > 0 ? `Changed ${after.email}: ${parts.join("; ")}` : null;
    return { value: (await findPerson(tx, { id })) ?? after, text };
  });
}

type Fields = NonNullable<PersonChange["was"]>;

async function refuseOvertaken(tx: Db, person: Person, change: Fields, was: Fields) {
  const moved = (["name", "role", "groups"] as const).find(
    (field) =>
      change[field] &&
      JSON.stringify(was[field]) !==
        JSON.stringify(field === "groups" ? person.groups.toSorted() : person[field]),
  );
  if (moved) {
    const now = [person[moved]].flat().join(", ") || "none";
    return refuse(
      "conflict",
      `Someone changed the ${moved} of ${person.email} to ${now} while you were editing. Nothing was saved: check the form, and save again.`,
    );
  }
  const known = await listGroupNames(tx);
  const removed = change.groups?.find((group) => !known.includes(group));
  return removed
    ? refuse(
        "conflict",
        `Someone removed the group ${removed} while you were editing. Nothing was saved.`,
      )
    : null;
}

export function removePerson(context: Context, id: string, actor: string) {
  return commitChange<Person>(context, { topic: "people", actor }, async (tx, now) => {
    const person = await findPerson(tx, { id });
    if (!person) return NO_SUCH_PERSON;
    if (isLastAdmin(person, await listPeople(tx))) return lastAdmin(person);
    await deletePerson(tx, id);
    await revokeKeysOf(tx, id, now);
    return { value: person, text: `Removed ${person.email}` };
  });
}

const lastAdmin = ({ email }: Person) =>
  refuse(
    "conflict",
    `${email} is the only admin who can sign in. Make someone else an admin first.`,
  );

function differences(before: Person, after: Person): string[] {
  const onlyIn = (one: Person, other: Person) =>
    one.groups.filter((group) => !other.groups.includes(group));
  return [
    ...(before.name === after.name ? [] : [`name from ${before.name} to ${after.name}`]),
    ...(before.role === after.role ? [] : [`role from ${before.role} to ${after.role}`]),
    ...onlyIn(after, before).map((group) => `joined ${group}`),
    ...onlyIn(before, after).map((group) => `left ${group}`),
  ];
}
