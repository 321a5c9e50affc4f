// Who has a second factor, and whether one is required. Signing in with it is in sign-in/.
import type { SecondFactorState } from "../../contract/people/access";
import { refuse } from "../../contract/http/problem";
import type { Person } from "../../contract/people/roles";
import type { Db } from "../db/store";
import type { Context } from "../runtime/context";
import { commitChange } from "../runtime/recorded-change";
import { NO_SUCH_PERSON } from "./people";
import { findPerson } from "./people.store";
import {
  deleteSecondFactor,
  endSessions,
  hasPassword,
  isRequired,
  listEnabled,
  saveEnabled,
  saveRequired,
} from "./second-factor.store";

export const secondFactorOf = async (db: Db, { id }: Person): Promise<SecondFactorState> => ({
  required: await isRequired(db),
  hasPassword: await hasPassword(db, id),
  enabled: (await listEnabled(db)).includes(id),
});

export function requireSecondFactor(context: Context, admin: Person, required: boolean) {
  const who = { topic: "people", actor: admin.email } as const;
  return commitChange<{ required: boolean }>(context, who, async (tx) => {
    const own = await secondFactorOf(tx, admin);
    if (own.required === required) return { value: { required }, text: null };
    if (required && own.hasPassword && !own.enabled)
      return refuse("conflict", "Set up your own second factor first, under Settings → You.");
    await saveRequired(tx, required);
    const text = `${required ? "Required" : "Stopped requiring"} a second factor of reviewers and admins`;
    return { value: { required }, text };
  });
}

/**
 * Removes a lost second factor. Whoever found it may be signed in, so the person's sessions end.
 */
export function resetSecondFactor(
  context: Context,
  whose: { id: string } | { email: string },
  actor: string,
) {
  return commitChange<{ email: string }>(context, { topic: "people", actor }, async (tx) => {
    const person = await findPerson(tx, whose);
    if (!person) return NO_SUCH_PERSON;
    const { id, email } = person;
    if (email === actor)
      return refuse(
        "conflict",
        "Turn off your own under Settings → You, which asks for your password.",
      );
    if (!(await saveEnabled(tx, id, false)))
      return refuse("conflict", `${email} has no second factor.`);
    await deleteSecondFactor(tx, id);
    await endSessions(tx, id);
    return { value: { email }, text: `Reset the second factor of ${email}` };
  });
}

/** A session that was begun with the password alone must not outlive the setting up of a second factor. */
export function switchSecondFactor(
  context: Context,
  { id, email, token }: Record<"id" | "email" | "token", string>,
  enabled: boolean,
): Promise<null> {
  return commitChange(context, { topic: "people", actor: email }, async (tx) => {
    if (!(await saveEnabled(tx, id, enabled))) return { value: null, text: null };
    if (enabled) await endSessions(tx, id, token);
    return { value: null, text: `${enabled ? "Set up" : "Turned off"} their second factor` };
  });
}
