// A command or SQL as the steps that a reviewer reads, and which of them asked for a person.
import { isJsonObject, type Json, type JsonObject } from "../../contract/values/json";
import { valueAt, type ArgPath, type Step, type View } from "../../contract/actions/views";
import type { Call, Policy, Ruling } from "../policy";
import type { Declared } from "../shell/declared";
import { harmOf, kindOf, weightOf } from "../shell/findings";
import { readShell } from "../shell/shell";
import * as sqlLevels from "../sql/levels";
import { readSql } from "../sql/sql";

type Stepped = Extract<View, { kind: "shell" | "sql" }>;
type Found = Pick<Step, "start" | "end" | "kind" | "harm" | "part"> & {
  reason: string;
  /** It compares only with those of the same text. */
  weight: number;
  /** Whether the reading's own `why` is about it. */
  decides: boolean;
};

/** Each one tried costs a ruling. */
const MOST_TRIED = 20;

function commandsOf(text: string, { context }: Call, programs?: Declared): Found[] {
  const { steps, part } = readShell(text, context, programs);
  return steps.map(({ start, end, worst }) => {
    const [kind, harm, decides] = [kindOf(worst.level), harmOf(worst.level), worst === part];
    const where = decides || kind === "other" ? { start: worst.start, end: worst.end } : undefined;
    const weight = weightOf(worst.level);
    return { start, end, kind, harm, reason: worst.reason, part: where, weight, decides };
  });
}

function statementsOf(text: string): Found[] {
  const { statements, part } = readSql(text, "postgresql");
  const all = statements.length === 0 && part ? [part] : statements;
  // A problem with the text as a whole is shown on the statement where it was found.
  const at = part && (all.findLast(({ start }) => start <= part.start) ?? all[0]);
  return all.map((one) => {
    const { kind, level, reason } = one === at && part ? part : one;
    const [harm, weight] = [sqlLevels.harmOf(level), sqlLevels.weightOf(level)];
    return { start: one.start, end: one.end, kind, harm, reason, weight, decides: one === at };
  });
}

export const findSteps = (
  kind: Stepped["kind"],
  text: string,
  call: Call,
  programs?: Declared,
): Found[] => (kind === "shell" ? commandsOf(text, call, programs) : statementsOf(text));

export const worstFirst = (steps: Found[]): Found[] =>
  steps.toSorted((a, b) => b.weight - a.weight || Number(b.decides) - Number(a.decides));

function replaced(within: Json | undefined, [step, ...rest]: ArgPath, value: string): Json {
  if (Array.isArray(within) && typeof step === "number") {
    return within.with(step, replaced(within[step], rest, value));
  }
  if (!isJsonObject(within) || step === undefined) return value;
  return { ...within, [step]: replaced(within[step], rest, value) };
}

const whyAsked = (ruling: Ruling) =>
  ruling.kind === "permitted" && ruling.ask ? { case: ruling.case, rule: ruling.ask.rule } : null;

/**
 * Those that would get the same ruling alone. A step can mean something else without the ones
 * before it, such as a `cd`, so the weightiest are tried first, and stand in where a case asked.
 */
function asking(sorted: Found[], whole: Ruling, alone: (step: Found) => Ruling): Found[] {
  const why = whyAsked(whole);
  if (!why) return [];
  const [worst] = sorted;
  if (!worst || sorted.length === 1) return sorted;
  // Alone, the worst step may fall in another case, as one statement of several does.
  const asksAlone = (step: Found) => {
    const its = whyAsked(alone(step));
    return its?.rule === why.rule && (its.case === why.case || step.weight === worst.weight);
  };
  const weightiest = sorted.filter((step) => step.weight === worst.weight);
  const first = weightiest.slice(0, MOST_TRIED).filter(asksAlone);
  if (first.length > 0) return first;
  const lighter = sorted.slice(weightiest.length);
  const second = lighter.slice(0, MOST_TRIED).filter(asksAlone);
  return second.length > 0 || why.rule !== null || worst.kind === "read" ? second : weightiest;
}

/** `asked` says whether the text as a whole asked for a person. */
export function stepsOf(view: Stepped, call: Call, policy: Policy, asked: boolean): Step[] {
  const text = valueAt(call.args, view.text);
  if (typeof text !== "string") return [];
  const steps = findSteps(view.kind, text, call, policy.tool(call.tool)?.programs);
  const alone = ({ start, end }: Found) => {
    const args = replaced(call.args, view.text, text.slice(start, end)) as JsonObject;
    return policy.rule({ ...call, args });
  };
  const sorted = worstFirst(steps);
  const asks = new Set(asked ? asking(sorted, policy.rule(call), alone) : []);
  const ranked = sorted.filter(
    (step, index) =>
      asks.has(step) || step.harm !== "none" || (index === 0 && step.kind !== "read"),
  );
  const ranks = new Map(ranked.map((step, index) => [step, index + 1]));
  return steps.map((step) => {
    const { start, end, kind, harm, reason, part } = step;
    return {
      start,
      end,
      kind,
      harm,
      part,
      why: reason,
      asks: asks.has(step),
      rank: ranks.get(step),
    };
  });
}
