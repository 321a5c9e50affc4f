// How much of each budget is in use, as far as one person may know.
import { MASKED } from "../../contract/actions/masked";
import type { BudgetUse, PolicyUse } from "../../contract/policy/policy";
import { spentUnder } from "../../gate/action";
import { accountOf, tidy, windowStart } from "../../gate/controls/budgets";
import { DEFAULT_BUDGET_WINDOW } from "../../policy/defaults";
import type { Budget, Policy } from "../../policy/policy";
import { coversTool } from "../../policy/sensitive/newly-sensitive";
import { drawsIn } from "../../policy/tools/budgets";
import { patternSet } from "../../policy/tools/patterns";
import type { ActionServices } from "../actions/action-services";
import { readSpent } from "../actions/projections/spending.store";
import { readCallers } from "../actions/projections/tallies.store";
import { Sight } from "../db/sight";
import type { Db } from "../db/store";
import { listPublished } from "../policy/later-masks.store";
import { documentOf } from "../policy/sources";
import { readVisibility } from "../policy/visibility.store";
import { largestSplits, sourcesSince } from "./use.store";

const SPLITS_SHOWN = 5;
const MOST_VERSIONS = 20;

/** With the names and patterns that draw on it now, and those that no longer do but may still count. */
type Listed = Budget & { tools: string[]; former: string[] };

/** Of a budget per run, the runs that have drawn on it lately are shown. */
const shownSince = (budget: Budget, now: number) =>
  budget.per === "run" ? now - DEFAULT_BUDGET_WINDOW : windowStart(budget, now);

export async function policyUse(services: ActionServices, sight: Sight): Promise<PolicyUse> {
  const now = services.clock.now();
  const { db } = services.store;
  const policy = await services.inForceCache.activePolicy(db);
  const callers = await readCallers(db, Sight.whole);
  const unseen = [...(await readVisibility(db)).keys()].filter((agent) => !sight.sees(agent));
  const ownerOf = (tool: string) => policy.tool(tool)?.limits.budget?.pattern ?? tool;
  const own = [...new Set(callers.map(({ tool }) => ownerOf(tool)))].sort().flatMap((tool) => {
    const budget = policy.tool(tool)?.limits.budget;
    return budget ? { ...budget, tools: [tool], former: [] } : [];
  });

  const budgets: BudgetUse[] = [];
  for (const budget of [...(await sharedBudgets(db, policy, now)), ...own]) {
    const { name, tools, former } = budget;
    const isShared = patternSet([...tools, ...former]);
    const drawing = callers.filter(({ tool }) =>
      name ? isShared(tool) : tools.includes(ownerOf(tool)),
    );
    // A budget's sums and splits would tell of every agent that draws on it.
    const isHidden = drawing.some(
      ({ agent, tool }) => !sight.sees(agent) || unseen.some((it) => policy.allows(it, tool)),
    );
    if (isHidden) continue;
    // What was spent before a publish is still split as it was then.
    const published = await listPublished(db, shownSince(budget, now));
    const isMasked = [...tools, ...drawing.map(({ tool }) => tool)].some((tool) =>
      [
        ...policy.entries(tool).map(({ sensitive }) => sensitive),
        ...published.filter((it) => coversTool(it, tool)).map(({ paths }) => paths),
      ].some((paths) => paths.includes("budget")),
    );
    for (const use of await usesOf(db, budget, now))
      budgets.push((isMasked || former.length > 0) && use.by ? { ...use, by: MASKED } : use);
  }
  return { budgets };
}

async function sharedBudgets(db: Db, { budgets }: Policy, now: number): Promise<Listed[]> {
  if (budgets.length === 0) return [];
  const from = Math.min(...budgets.map((budget) => shownSince(budget, now)));
  const sources = await sourcesSince(db, from, MOST_VERSIONS + 1);
  const isKnown = sources.length <= MOST_VERSIONS;
  const draws: ReturnType<typeof drawsIn> = [];
  for (const source of isKnown ? sources : []) draws.push(...drawsIn(await documentOf(source)));
  return budgets.map((budget) => {
    const all = draws.filter((draw) => draw.budget === budget.name).map(({ tool }) => tool);
    return { ...budget, former: isKnown ? all.filter((it) => !budget.tools.includes(it)) : ["*"] };
  });
}

async function usesOf(db: Db, budget: Listed, now: number): Promise<BudgetUse[]> {
  const { name = null, tools, max, per } = budget;
  const tool = spentUnder(tools[0] ?? "", accountOf(budget)).at(-1) ?? "";
  const splits = await largestSplits(db, tool, shownSince(budget, now), SPLITS_SHOWN);
  if (per === "run" && splits.length === 0)
    return [{ name, tools, run: null, by: null, used: 0, max, per }];
  return Promise.all(
    (splits.length > 0 ? splits : [""]).map(async (split) => {
      const used = tidy(await readSpent(db, { tool, split, from: windowStart(budget, now) }));
      return { name, tools, ...partsOf(budget, split), used, max, per };
    }),
  );
}

/** A long or an erased split is only a digest. */
function partsOf({ per }: Budget, split: string): Pick<BudgetUse, "run" | "by"> {
  if (per !== "run" || !split.startsWith("[")) return { run: null, by: split || null };
  const [run, ...by] = JSON.parse(split) as [string, ...unknown[]];
  return { run, by: by.length > 0 ? JSON.stringify(by[0]) : null };
}
