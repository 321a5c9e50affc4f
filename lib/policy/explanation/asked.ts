// The arguments that made a call need approval.
import { isHigh } from "../../contract/actions/impact";
import type { Choice, Tool } from "../tools/cases";
import type { Expression } from "../cel/expression";
import type { Call, Ruling } from "../policy";

const runsByItself = ({ terms }: Tool["cases"][number]) =>
  terms.impact !== "unclear" && !isHigh(terms.impact);

/**
 * The rule that asked. Where the impact did, the case that gave it, and each case or rule that
 * would have spared a person.
 */
function deciding({ cases }: Tool, { name, terms }: Choice, rule: string | null): Expression[] {
  const whenOf = (parts: { when: Expression }[]) => parts.map(({ when }) => when);
  if (rule !== null) {
    return whenOf(terms.rules.filter((one) => one.then === "ask" && one.name === rule));
  }
  const chosen = cases.filter((one) => one.name === name);
  const tried = chosen[0] ? cases.slice(0, cases.indexOf(chosen[0])) : cases;
  const allowing = terms.rules.filter(({ then }) => then === "allow" && isHigh(terms.impact));
  return whenOf([...chosen, ...tried.filter(runsByItself), ...allowing]);
}

export function askedBy(tool: Tool, choice: Choice, { args }: Call, ruling: Ruling): string[] {
  if (ruling.kind !== "permitted" || !ruling.ask) return [];
  const expressions = deciding(tool, choice, ruling.ask.rule);
  return Object.keys(args).filter((key) => expressions.some((one) => one.reads("args", key)));
}
