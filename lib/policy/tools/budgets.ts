// The budgets that a tool draws on: its own, and those that it shares with others.
import type { CelValue } from "@bufbuild/cel";
import { canonical } from "../../contract/actions/digest";
import type { Json } from "../../contract/values/json";
import { evaluated, evaluateEach, failed, mapEvaluated } from "../cel/evaluated";
import type { Expression } from "../cel/expression";
import { toJson, toNumber } from "../cel/values";
import { DEFAULT_BUDGET_WINDOW } from "../defaults";
import type { FilePlace } from "../file/place";
import type { PolicyDocument, ToolDocument } from "../file/schema";
import type { Budget, Call, Evaluated, SharedBudget, Spend } from "../policy";
import { withCases } from "./with-cases";

export interface DrawTerms {
  budget: Budget;
  sum: Expression | null;
  by: Expression | null;
}

type Limited = Pick<ToolDocument, "limits">;

export const hasBudget = ({ limits }: Limited): boolean =>
  Boolean(limits?.budget ?? limits?.draws?.length);

/** Every draw in the file, with the entry that makes it and its place there. */
export const drawsIn = ({ tools = {} }: PolicyDocument) =>
  Object.entries(tools).flatMap(([tool, own]) =>
    withCases(own).flatMap(({ limits }, n) =>
      (limits?.draws ?? []).map((draw, index, beside) => {
        const inCase = n > 0 ? ["cases", n - 1] : [];
        const isRepeat = beside.findIndex(({ budget }) => budget === draw.budget) < index;
        return {
          ...draw,
          tool,
          isRepeat,
          path: ["tools", tool, ...inCase, "limits", "draws", index],
        };
      }),
    ),
  );

export function compileSharedBudgets(document: PolicyDocument, root: FilePlace): SharedBudget[] {
  const draws = drawsIn(document);
  for (const { budget, by, path, isRepeat } of draws) {
    const first = draws.find((other) => other.budget === budget);
    if (isRepeat) root.at(...path).report(`this list already draws on "${budget}"`);
    else if (first && Boolean(first.by) !== Boolean(by))
      root
        .at(...path)
        .report(
          `${first.tool} draws on "${budget}" ${first.by ? "with" : "without"} a by; give every draw on it a by, or none`,
        );
  }
  return Object.entries(document.budgets ?? {}).map(([name, { max, per }]) => ({
    name,
    max,
    per: per ?? DEFAULT_BUDGET_WINDOW,
    tools: [...new Set(draws.filter(({ budget }) => budget === name).map(({ tool }) => tool))],
  }));
}

export function ownBudget({ limits }: Limited, { entryName }: FilePlace) {
  if (!limits?.budget) return null;
  const { max, per = DEFAULT_BUDGET_WINDOW } = limits.budget;
  return { max, per, ...(entryName.endsWith("*") && { pattern: entryName }) };
}

export function compileDraws(tool: Limited, place: FilePlace): DrawTerms[] {
  const terms = (budget: Budget, { sum, by }: { sum?: string; by?: string }, at: FilePlace) => ({
    budget,
    sum: sum ? at.at("sum").expression(sum) : null,
    by: by ? at.at("by").expression(by) : null,
  });
  const own = ownBudget(tool, place);
  return [
    ...(own ? [terms(own, tool.limits?.budget ?? {}, place.at("limits", "budget"))] : []),
    ...(tool.limits?.draws ?? []).map((draw, index) => {
      const at = place.at("limits", "draws", index);
      return terms(at.at("budget").budget(draw.budget), draw, at);
    }),
  ];
}

export const spendingOf = (draws: DrawTerms[], call: Call): Evaluated<Spend[]> =>
  evaluateEach(draws, ({ budget, sum, by }): Evaluated<Spend> => {
    const amount = sum?.evaluate(call, toAmount) ?? evaluated(1);
    if (!amount.ok) return amount;
    const { traceId } = call;
    if (budget.per === "run" && !traceId)
      return failed(`"${budget.name}" is counted per run, and this call names no run`);
    const part = by?.evaluate<Json | undefined>(call, toJson) ?? evaluated(undefined);
    return mapEvaluated(part, (value) => {
      // One tool takes a customer as 7 and another as "7".
      const alike = budget.name && typeof value === "number" ? String(value) : value;
      const split = budget.per === "run" ? [traceId, ...(by ? [alike] : [])] : alike;
      return { budget, amount: amount.value, by: split === undefined ? null : canonical(split) };
    });
  });

function toAmount(value: CelValue): number {
  const amount = toNumber(value);
  if (amount < 0) throw new Error("the amount is negative");
  return amount;
}
