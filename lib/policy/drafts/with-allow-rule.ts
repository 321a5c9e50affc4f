import type { ToolDocument } from "../file/schema";
import { hasBudget } from "../tools/budgets";
import { withAdditions, type Addition } from "./with-additions";

export interface AllowRule {
  tool: string;
  case: string | null;
  when: string;
  /** The budget in calls a day, for a tool that has none. */
  callsADay: number;
}

const NAME = "usually approved";

/** A valid policy, whose entry for the tool is `entry`, with a rule that allows just these calls. */
export function withAllowRule(source: string, entry: ToolDocument, rule: AllowRule): string | null {
  const { cases = [], limits } = entry;
  const taken = [...cases, ...[entry, ...cases].flatMap(({ rules = [] }) => rules)];
  let name = NAME;
  for (let n = 2; taken.some((other) => other.name === name); n++) name = `${NAME} ${n}`;

  const path = ["tools", rule.tool];
  const budget = { max: rule.callsADay, per: "1d" };
  const additions: Addition[] = [];
  if (!limits) additions.push({ path, key: "limits", value: { budget } });
  else if (!hasBudget(entry))
    additions.push({ path: [...path, "limits"], key: "budget", value: budget });

  const allow = { name, when: rule.when, then: "allow" };
  const index = cases.findIndex((one) => one.name === rule.case);
  if (index < 0 && cases.length > 0) {
    // A rule of the tool would reach into its cases. A last case gets only what they leave.
    const rules = [{ ...allow, when: "true" }];
    additions.push({ path: [...path, "cases"], value: { name, when: rule.when, rules } });
  } else {
    const owner = index < 0 ? path : [...path, "cases", index];
    additions.push(
      (cases[index] ?? entry).rules
        ? { path: [...owner, "rules"], value: allow }
        : { path: owner, key: "rules", value: [allow] },
    );
  }
  return withAdditions(source, additions);
}
