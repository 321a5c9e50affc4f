// Who is looking into an action, what they note, and who has seen a stop. None of it moves the action.
import { refuse, type Refusal } from "../../contract/http/problem";
import type { Assignment } from "../../contract/console/queues";
import { hasRole, type Person } from "../../contract/people/roles";
import type { Action } from "../action";
import { refuseErased } from "../erasure";
import { personActor } from "../events";
import { possibleOwners } from "../owner";
import type { Step } from "../step";
import { catchUp } from "../time/timers";
import { wrongState } from "./wrong-state";

const MOST_NOTES = 200;

const refuseViewer = ({ role }: Person): Refusal | null =>
  hasRole(role, "reviewer") ? null : refuse("not_a_reviewer", "A viewer can only look.");

export function assign(step: Step, person: Person, assignment: Assignment): Refusal | null {
  catchUp(step);
  const { action, facts } = step;
  const { owner, from } = assignment;
  const comment = assignment.comment || null;
  const refusal = refuseViewer(person);
  if (refusal) return refusal;
  if (action.state !== "unverified") return wrongState(action, "change hands");
  if (action.inquiry.owner !== from) {
    const now =
      action.inquiry.owner === null ? "Nobody has it now" : `${action.inquiry.owner} has it now`;
    return refuse("conflict", `It changed hands after you looked. ${now}.`);
  }
  if (owner === from) return refuse("conflict", `${owner ?? "Nobody"} has it already.`);
  if (owner !== null && !possibleOwners(action, facts).some(({ email }) => email === owner))
    return refuse("not_a_reviewer", `${owner} may not resolve this action, so cannot have it.`);

  step.emit({ type: "assigned", owner, comment }, personActor(person));
  return null;
}

/** An action that was settled while a note was being written still takes it. */
export function refuseNote(action: Action, person: Person): Refusal | null {
  if (action.erased) return refuseErased(action);
  if (action.attempts.length === 0 && !action.unexplained)
    return wrongState(action, "take a note before it has run");
  if (action.inquiry.notes < MOST_NOTES) return refuseViewer(person);
  return refuse("too_large", `An action holds ${MOST_NOTES} notes at most.`);
}

export function note(step: Step, person: Person, comment: string): Refusal | null {
  catchUp(step);
  const refusal = refuseNote(step.action, person);
  if (!refusal) step.emit({ type: "noted", comment }, personActor(person));
  return refusal;
}

/** Only a final stop that no person decided can be marked as seen. An open one must be fixed or cancelled. */
export const isToBeSeen = ({ state, reason }: Pick<Action, "state" | "reason">): boolean =>
  (state === "blocked" || state === "exhausted") && reason !== "rejected";

export const refuseSighting = (action: Action, person: Person): Refusal | null =>
  refuseViewer(person) ?? (isToBeSeen(action) ? null : wrongState(action, "be marked as seen"));

export function markSeen(step: Step, person: Person): Refusal | null {
  catchUp(step);
  const refusal = refuseSighting(step.action, person);
  if (!refusal && step.action.inquiry.seenBy === null)
    step.emit({ type: "seen", by: person.email }, personActor(person));
  return refusal;
}
