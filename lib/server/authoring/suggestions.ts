// Finds the decisions that suggestions are learned on. It stores nothing, and changes no policy.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { groupBy } from "../../contract/values/group-by";
import type { JsonObject } from "../../contract/values/json";
import { LIMITS } from "../../contract/http/limits";
import { isRefusal, refuse } from "../../contract/http/problem";
import {
  FEWEST_DECISIONS,
  type SuggestedFor,
  type Suggestion,
} from "../../contract/policy/suggestions";
import type { Action } from "../../gate/action";
import { decisionOn, suggest, type Decision, type Draft } from "../../gate/figures/suggestion";
import { stateOfMetric } from "../../gate/figures/tally";
import type { ActionServices } from "../actions/action-services";
import { listActions } from "../actions/queries/actions.store";
import { DAY_MS, readTallies } from "../actions/projections/tallies.store";
import type { Sight } from "../db/sight";
import { onSource } from "../policy/sources";
import { compileOrRefuse, readPolicyState } from "../policy/versions";
import { BROKEN_DRAFT } from "./advice";
import { firstArguments } from "./use.store";

const PERIOD_MS = 90 * DAY_MS;
/** Of one agent with one tool: the newest decisions that are read, and the size of their arguments. */
const MOST_READ = { decisions: 1500, characters: 8 * 2 ** 20 };
const MOST_PAIRS = 10;
/** A budget binds approved calls too, so it leaves room above the busiest day. */
const HEADROOM = 2;

type Pair = Pick<SuggestedFor, "agent" | "tool">;

async function draftOf(source: string): Promise<Draft | null> {
  const compiled = await compileOrRefuse(source);
  return isRefusal(compiled) ? null : { ...compiled, source };
}

/** For the version that an edit would begin from. Those that would spare most come first. */
export async function listSuggestions(
  services: ActionServices,
  sight: Sight,
): Promise<Suggestion[]> {
  const { active, canary } = await readPolicyState(services);
  const draft = await draftOf((canary ?? active)?.source ?? "");
  if (!draft) return [];
  const period = { span: DAY_MS, from: services.clock.now() - PERIOD_MS };
  const pairs = (await readTallies(services.store.db, sight, ["agent", "tool"], period))
    .filter(({ metric, count }) => metric === "decided" && count >= FEWEST_DECISIONS)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_PAIRS);

  const found: Suggestion[] = [];
  for (const { agent, tool } of pairs) {
    const all = await suggestFor(services, sight, draft, { agent, tool });
    found.push(...all.map(({ suggestion }) => suggestion));
  }
  return found.sort((a, b) => b.spared - a.spared);
}

/** It is worked out again on the draft, so that what it says is true of that draft. */
export async function draftSuggestion(
  services: ActionServices,
  sight: Sight,
  { source, agent, tool, case: name }: SuggestedFor & { source: string },
) {
  const draft = await draftOf(source);
  if (!draft) return BROKEN_DRAFT;
  const all = await suggestFor(services, sight, draft, { agent, tool });
  return (
    all.find(({ suggestion }) => suggestion.case === name) ??
    refuse(
      "conflict",
      `There is nothing to suggest for ${tool} under the policy in the editor. It may have the rule already, or newer decisions may speak against one.`,
    )
  );
}

async function suggestFor(services: ActionServices, sight: Sight, draft: Draft, pair: Pair) {
  const decisions = await readDecisions(services, sight, draft, pair);
  const callsADay = HEADROOM * (await busiestDay(services, sight, pair.tool));
  const all = [];
  for (const [name, own] of groupBy(decisions, (decision) => decision.case)) {
    await yieldToOthers();
    const found = await suggest(draft, { ...pair, case: name }, own, {
      callsADay,
      async redraft(entry, rule) {
        const source = await onSource("withAllowRule", draft.source, entry, rule);
        return source === null ? null : draftOf(source);
      },
    });
    if (found) all.push(found);
  }
  return all;
}

/** Oldest first. */
async function readDecisions(services: ActionServices, sight: Sight, draft: Draft, pair: Pair) {
  const { store, clock } = services;
  const filter = { ...pair, counted: "decided", limit: LIMITS.pageSize } as const;
  const since = clock.now() - PERIOD_MS;
  const active = await services.inForceCache.activePolicy(store.db);
  const entries = [active, draft.policy].flatMap((policy) => policy.entries(pair.tool));
  const sensitive = entries.flatMap((entry) => entry.sensitive);
  const decisions: Decision[] = [];
  const left = { ...MOST_READ };
  const argsOf = async ({ id, review, envelope }: Action): Promise<JsonObject | null> =>
    review.amendedBy.length > 0 ? firstArguments(store.db, id) : envelope.args;

  for (let before: number | undefined; ;) {
    const { items, nextCursor } = await listActions(store, sight, { ...filter, before });
    for (const { action } of items) {
      const args = await argsOf(action);
      left.characters -= JSON.stringify(args).length;
      if (left.decisions-- === 0 || left.characters < 0 || action.createdAt < since)
        return decisions.reverse();
      const decision = args && decisionOn(action, args, draft.policy, sensitive);
      if (decision) decisions.push(decision);
      await yieldToOthers();
    }
    if (nextCursor === null) return decisions.reverse();
    before = Number(nextCursor);
  }
}

async function busiestDay({ store, clock }: ActionServices, sight: Sight, tool: string) {
  const period = { span: DAY_MS, from: clock.now() - PERIOD_MS, tool };
  const calls = (await readTallies(store.db, sight, ["start"], period)).filter(({ metric }) =>
    stateOfMetric(metric),
  );
  const days = [...groupBy(calls, ({ start }) => start).values()];
  return Math.max(1, ...days.map((day) => day.reduce((sum, { count }) => sum + count, 0)));
}
