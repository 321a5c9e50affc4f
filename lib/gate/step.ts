import { digestOfParts } from "../contract/actions/digest";
import type { Flag, Reason, ReasonOf, State } from "../contract/actions/states";
import type { Action } from "./action";
import { GATE, type ActionEvent, type Happening } from "./events";
import { evolve } from "./evolve";
import type { Answers, Facts, Question } from "./facts";

export interface Position {
  state: State;
  reason: Reason | null;
  detail: string;
  deniedBy?: string;
  /** The shared budget that has no room for it. */
  budget?: string;
}

export const at = <S extends State>(
  state: S,
  reason: ReasonOf<S> | null,
  detail: string,
): Position => ({ state, reason, detail });

/** Drops any extra fields, so that they are not stored. */
export const positionOf = ({ state, reason, detail, deniedBy }: Position): Position =>
  deniedBy ? { state, reason, detail, deniedBy } : { state, reason, detail };

/** The facts and the time of one decision, and the first fact that it turned out to lack. */
export class Inputs {
  question: Question | null = null;

  constructor(
    readonly facts: Facts,
    readonly now: number,
  ) {}

  /** Undefined if the fact is not at hand. The decision is then thrown away, and made again with it. */
  lookUp<Q extends Question>(question: Q): Answers[Q["fact"]] | undefined {
    const answer = this.facts.known?.answerTo(question);
    if (answer === undefined) this.question ??= question;
    return answer;
  }

  /** For a digest that is only recorded, and plays no part in admission. */
  digestOf(value: object): string {
    return digestOfParts(value);
  }
}

/** One decision in the making: the events so far, and the action as they leave it. */
export class Step {
  readonly facts: Facts;
  readonly now: number;
  /** Whether a new action's caller will ask a person before it runs what this step grants. */
  canAsk = false;

  constructor(
    readonly inputs: Inputs,
    public action: Action,
    readonly events: ActionEvent[] = [],
  ) {
    this.facts = inputs.facts;
    this.now = inputs.now;
  }

  emit(happening: Happening, actor = GATE): void {
    const event = { at: this.now, actor, ...happening };
    this.events.push(event);
    this.action = evolve(this.action, event);
  }

  move(to: Position): void {
    const { state, reason, detail } = this.action;
    if (to.state === state && to.reason === reason && to.detail === detail) return;
    this.emit({ type: "moved", ...positionOf(to), ...(to.budget && { budget: to.budget }) });
    if (to.state !== "awaiting_approval") this.flag("no_reviewer", false);
    if (to.reason !== "resource_busy") this.flag("behind_doubt", false);
  }

  flag(flag: Flag, raised = true): void {
    if (this.action.flags.includes(flag) !== raised) this.emit({ type: "flagged", flag, raised });
  }
}
