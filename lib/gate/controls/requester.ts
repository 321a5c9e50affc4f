// The person whom a call is made for.
import { maySee, mayUse, type Person } from "../../contract/people/roles";
import type { Action } from "../action";
import type { InForce } from "../facts";
import { at, type Position } from "../step";

/** A checked person goes by their id, so a new account with their address is someone else. */
export const isOnBehalfOf = ({ personId, envelope }: Action, person: Person): boolean =>
  personId === undefined
    ? envelope.onBehalfOf?.trim().toLowerCase() === person.email.toLowerCase()
    : personId === person.id;

/** An unchecked `onBehalfOf` must not show a person an action that `visibleTo` hides from them. */
export const isRequester = (action: Action, { policy }: InForce, person: Person): boolean =>
  isOnBehalfOf(action, person) &&
  (action.personId !== undefined || maySee(person, policy.visibleTo(action.envelope.agent)));

/** Blocks a person's calls once they may no longer use the agent. An undo is exempt, being a reviewer's call. */
export function checkUser(action: Action, { people, policy }: InForce): Position | null {
  if (action.personId === undefined || action.undoOf) return null;
  const { agent } = action.envelope;
  const person = people.find(({ id }) => id === action.personId);
  if (person && mayUse(person, policy.usableBy(agent))) return null;
  const why = person ? `may no longer use ${agent}` : "has been removed";
  return at("blocked", "person_not_allowed", `The person whom it is for ${why}.`);
}
