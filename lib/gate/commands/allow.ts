// Gives an allowance without an approval, for a call that was answered at the terminal.
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { Person } from "../../contract/people/roles";
import type { Action, Allowance } from "../action";
import { allowanceFor } from "../controls/allowance";
import { refuseApprover } from "../controls/authority";
import { personActor } from "../events";
import type { InForce } from "../facts";
import type { Step } from "../step";

export function allowanceAlone(
  action: Action,
  facts: InForce,
  person: Person,
  now: number,
): Allowance | Refusal {
  if (!action.flags.includes("terminal") || action.erased)
    return refuse("wrong_state", "This call's allowance is given only with an approval.");
  if (action.review.allowancesGiven)
    return refuse("already_reviewed", "This call's allowance has already been given.");
  return refuseApprover(action, facts, person) ?? allowanceFor(action, facts, person, now);
}

export function allow(step: Step, person: Person): Refusal | null {
  const allowance = allowanceAlone(step.action, step.facts, person, step.now);
  if (isRefusal(allowance)) return allowance;
  step.emit({ type: "allowance_given", allowance }, personActor(person));
  return null;
}
