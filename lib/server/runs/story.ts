// One page of a run's story.
import { isWrite } from "../../contract/actions/impact";
import { isRefusal, refuse } from "../../contract/http/problem";
import type { RunPageQuery, RunStory } from "../../contract/runs/story";
import { groupBy } from "../../contract/values/group-by";
import { undoCall } from "../../gate/commands/undo";
import type { Analysis } from "../../traces/analysis";
import { overviewOf } from "../../traces/overview";
import { callLine, pageOfLines, placeLines, summedUp } from "../../traces/story";
import type { Sight } from "../db/sight";
import { giveWay } from "../runtime/turns";
import { keptRequests, keptResults } from "./kept";
import type { ReadRun, RunContext } from "./reader";
import { touchedByPeople } from "./story.store";

export async function storyOf(
  context: RunContext,
  sight: Sight,
  opened: Analysis & Pick<ReadRun, "actions" | "stored">,
  query: RunPageQuery,
): Promise<RunStory> {
  const { store, inForceCache, clock } = context;
  const { run, actions, stored } = opened;
  const ids = actions.map(({ id }) => id);
  const events = await context.actions.events(sight, await touchedByPeople(store, ids));

  const undoable = new Set<string>();
  const byAgent = groupBy(stored, ({ action }) => action.envelope.agent);
  let unkept: RunStory["unkept"] = null;
  for (const [agent, ofAgent] of byAgent) {
    const facts = await inForceCache.of(store.db, { agent });
    const { request, results } = facts.policy.keeps(agent);
    if (!request || !results) unkept ??= { agent, request: !request, results: !results };
    for (const { action } of ofAgent.filter(({ action }) => isWrite(action.envelope.impact))) {
      if (action.undo?.open || !isRefusal(undoCall(action, facts, clock.now())))
        undoable.add(action.id);
      await giveWay();
    }
  }

  const said = await keptRequests(context, sight, run.traceId);
  const { lines, ...paging } = pageOfLines(placeLines(opened, actions, said), query);
  const actionIds = lines.flatMap(({ kind, id }) => (kind === "call" ? id : []));
  const results = await keptResults(context, sight, run.traceId, { actionIds });
  const kept = new Map(results.map((result) => [result.actionId, result]));
  return {
    view: "story",
    ...overviewOf(opened, actions, events),
    ...summedUp(actions, undoable),
    ...paging,
    lines: lines.map((line) =>
      line.kind === "call" ? callLine(line, events.get(line.id) ?? [], kept.get(line.id)) : line,
    ),
    unkept,
  };
}

/** All that is kept of one call's result. */
export async function resultOf(
  context: RunContext,
  sight: Sight,
  traceId: string,
  actionId: string,
) {
  const [result] = await keptResults(context, sight, traceId, { actionIds: [actionId] });
  return result ?? refuse("not_found", `No result of ${actionId} is kept.`);
}
