// Budgets: does each one that a grant would draw on have room for it?
import { digestOf } from "../../contract/actions/digest";
import type { Budget, Spend } from "../../policy/policy";
import { reservationsOf, spentUnder, type Action, type Held, type Reservation } from "../action";
import type { Asked } from "../facts";
import { at, type Position, type Step } from "../step";

const MINUTE = 60_000;
const SLICES = 100;
const MAX_SPLIT_LENGTH = 200;

interface Draw {
  budget: Budget;
  reservation: Reservation;
  /** The budget holds what has been drawn since then. */
  from: number;
}

/** Which budget a reservation is of. */
export const accountOf = ({ name, pattern, per }: Budget): Partial<Reservation> => ({
  ...(pattern && { pattern }),
  ...(name && { budget: name }),
  ...(per === "run" && { perRun: true }),
});

export const windowStart = ({ per }: Budget, now: number): number =>
  per === "run" ? 0 : now - per + 1;

/** What a grant would take from each budget now. */
export const drawsAt = ({ spending }: { spending: Spend[] }, now: number): Draw[] =>
  spending.map(({ budget, amount, by }) => {
    // Spending is kept in slices, so that a busy budget is quick to sum.
    const slice = budget.per === "run" ? MINUTE : Math.ceil(Math.min(budget.per / SLICES, MINUTE));
    const split = by && by.length > MAX_SPLIT_LENGTH ? digestOf(by) : (by ?? "");
    const start = Math.ceil(now / slice) * slice;
    const reservation = { ...accountOf(budget), split, start, amount };
    return { budget, reservation, from: windowStart(budget, now) };
  });

/** Sums of decimals drift in their last digits: 0.1 + 0.2 must fit a budget of 0.3. */
export const tidy = (sum: number): number => Math.round(sum * 1e6) / 1e6;

/** What an earlier grant took of the same budget, if that is still inside the window. */
const stillHeld = (action: Action, { reservation, from }: Draw): Reservation | undefined =>
  reservationsOf(action).find(
    ({ budget, perRun, start }) =>
      budget === reservation.budget && perRun === reservation.perRun && start >= from,
  );

export function spentQuestion({ envelope }: Action, { reservation, from }: Draw): Asked<"spent"> {
  const { pattern, budget, split } = reservation;
  const names = spentUnder(envelope.tool, reservation);
  return { fact: "spent", names, split, from, shared: Boolean(pattern ?? budget) };
}

export function checkBudget({ action, inputs }: Step, draw: Draw): Position | null {
  const { name, max, per } = draw.budget;
  const held = stillHeld(action, draw)?.amount;
  const question = spentQuestion(action, draw);
  // A retry re-dates what it has spent. In a shared budget, another tool may just have counted that as expired.
  if (held !== undefined && !question.shared) return null;
  const amount = held ?? draw.reservation.amount;
  const spent = (inputs.lookUp(question) ?? Infinity) - (held ?? 0);
  if (tidy(spent + amount) <= max) return null;
  const left = Math.max(0, tidy(max - spent));
  const within = per === "run" ? " in this run" : "";
  const detail = name
    ? `It needs ${amount} of the shared budget "${name}", which has ${left} of ${max} left${within}.`
    : `It needs ${amount} of a budget of ${max}, with ${left} left.`;
  return { ...at("exhausted", "budget", detail), ...(name && { budget: name }) };
}

/** A grant takes from all of its budgets, or from none. */
export const checkBudgets = (step: Step, draws: Draw[]): Position | null =>
  draws.reduce<Position | null>((stop, draw) => stop ?? checkBudget(step, draw), null);

/** What a grant records of these draws. A shared budget that policy no longer names stays drawn on. */
export function holding(action: Action, draws: Draw[]): Held {
  const taken = draws.map((draw) => {
    const held = stillHeld(action, draw);
    return held ? { ...held, start: draw.reservation.start } : draw.reservation;
  });
  const shared = taken.filter(({ budget }) => budget);
  const kept = action.draws?.filter((old) => !shared.some(({ budget }) => budget === old.budget));
  return {
    reservation: taken.find(({ budget }) => !budget) ?? null,
    ...(shared.length > 0 && { draws: [...shared, ...(kept ?? [])] }),
  };
}
