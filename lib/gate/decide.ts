// The gate's one entrance: (action, command, facts, now) to events. It does no I/O and reads no clock.
import type { Refusal } from "../contract/http/problem";
import type { Assignment } from "../contract/console/queues";
import type {
  Amendment,
  Claim,
  PostedEvidence,
  Report,
  Resolution,
  ReviewRequest,
} from "../contract/actions/requests";
import type { Person } from "../contract/people/roles";
import { deadlineOf, type Action } from "./action";
import { amend } from "./commands/amend";
import { cancel } from "./commands/cancel";
import { claim } from "./commands/claim";
import { postEvidence, recordReadBack, type ReadBack, type Source } from "./commands/evidence";
import { countRecords, find, findRepeat, type Find } from "./commands/find";
import { assign, markSeen, note } from "./commands/inquiry";
import { propose, proposeAgain, type Propose } from "./commands/propose";
import { receipt } from "./commands/receipt";
import { report } from "./commands/report";
import { resolve } from "./commands/resolve";
import { reveal } from "./commands/reveal";
import { review, withdraw } from "./commands/review";
import { callOff, followUndo, startUndo } from "./commands/undo";
import { refuseErased } from "./erasure";
import type { ActionEvent } from "./events";
import type { Facts, Question } from "./facts";
import { followRestore } from "./time/restore";
import { releaseFromOwner } from "./owner";
import { Inputs, Step } from "./step";
import { catchUp } from "./time/timers";

export type Command =
  | Propose
  | Find
  | { type: "count_records"; more: number }
  | { type: "find_repeat"; cause: string; madeAt: number }
  | { type: "claim"; claim: Claim; gateway?: string; late?: true }
  | { type: "report"; attempt: number; report: Report; gateway?: string }
  | { type: "receipt"; gateway?: string }
  | { type: "post_evidence"; source: Source; evidence: PostedEvidence }
  | { type: "read_back"; readBack: ReadBack }
  | { type: "review"; person: Person; review: ReviewRequest }
  | { type: "withdraw"; person: Person }
  | { type: "amend"; person: Person; amendment: Amendment }
  | { type: "cancel"; actor: string; comment: string | null; digest?: string }
  | { type: "resolve"; person: Person; resolution: Resolution }
  | { type: "assign"; person: Person; assignment: Assignment }
  | { type: "note"; person: Person; comment: string }
  | { type: "mark_seen"; person: Person }
  | { type: "reveal"; person: Person }
  | { type: "start_undo"; person: Person; undoId: string; comment: string }
  | { type: "follow_undo"; undo: Action }
  | { type: "call_off"; actor: string }
  /** Only the time or the facts have changed. `reread` looks again at a target that was unreadable. */
  | { type: "tick"; reread?: boolean };

/** A refused command can still have events: the timers that were due, or the record of a mismatch. */
export interface Decided {
  action: Action;
  events: ActionEvent[];
  refusal: Refusal | null;
}

/** With a question, nothing was decided: ask again with its answer among the facts. */
export type Decision = Decided | { question: Question };

export function decide(
  action: Action | null,
  command: Command,
  facts: Facts,
  now: number,
): Decision {
  const inputs = new Inputs(facts, now);
  let step: Step;
  let refusal: Refusal | null = null;
  if (action) {
    step = new Step(inputs, action);
    if (facts.restored) followRestore(step);
    refusal = apply(step, command);
    releaseFromOwner(step);
  } else if (command.type === "propose") step = propose(inputs, command);
  else if (command.type === "find") step = find(inputs, command);
  else throw new Error(`The command ${command.type} needs an action.`);

  const { question } = inputs;
  return question ? { question } : { action: step.action, events: step.events, refusal };
}

/** The commands that an erased action still takes. None of them reads or adds a value. */
const AFTER_ERASURE: Command["type"][] = ["propose", "tick", "mark_seen"];

function apply(step: Step, command: Command): Refusal | null {
  if (step.action.erased && !AFTER_ERASURE.includes(command.type)) return refuseErased(step.action);
  switch (command.type) {
    case "propose":
      return proposeAgain(step, command);
    case "find":
      return null;
    case "count_records":
      return countRecords(step, command.more);
    case "find_repeat":
      return findRepeat(step, command.cause, command.madeAt);
    case "claim":
      return claim(step, command.claim, command);
    case "report":
      return report(step, command.attempt, command.report, command.gateway);
    case "receipt":
      return receipt(step, command.gateway);
    case "post_evidence":
      return postEvidence(step, command.source, command.evidence);
    case "read_back":
      return recordReadBack(step, command.readBack);
    case "review":
      return review(step, command.person, command.review);
    case "withdraw":
      return withdraw(step, command.person);
    case "amend":
      return amend(step, command.person, command.amendment);
    case "cancel":
      return cancel(step, command.actor, command.comment, command.digest);
    case "resolve":
      return resolve(step, command.person, command.resolution);
    case "assign":
      return assign(step, command.person, command.assignment);
    case "note":
      return note(step, command.person, command.comment);
    case "mark_seen":
      return markSeen(step, command.person);
    case "reveal":
      return reveal(step, command.person);
    case "start_undo":
      return startUndo(step, command.person, command.undoId, command.comment);
    case "follow_undo":
      return followUndo(step, command.undo);
    case "call_off":
      return callOff(step, command.actor);
    case "tick":
      catchUp(step, { reread: command.reread && step.now < deadlineOf(step.action) });
      return null;
  }
}

/** What a decision means for the action's undo, or for the action that it undoes. Both change together. */
export function consequencesOf({ action, events }: Decided): [id: string, Command][] {
  const { undo, undoOf } = action;
  const resolved = events.find(({ type }) => type === "resolved");
  const found: [string, Command][] = [];
  if (undoOf && events.length > 0) found.push([undoOf, { type: "follow_undo", undo: action }]);
  if (resolved && undo?.open && undo.result === "called_off")
    found.push([undo.id, { type: "call_off", actor: resolved.actor }]);
  return found;
}
