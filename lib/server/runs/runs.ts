import { normalTraceId } from "../../contract/values/names";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { LeadUp, RunAnswer, RunQuery, RunTimeline, SpanView } from "../../contract/runs/runs";
import type { RunPageQuery, RunStory } from "../../contract/runs/story";
import { analyse } from "../../traces/analysis";
import { leadUpOf } from "../../traces/lead-up";
import { asOf } from "../../traces/status";
import { spanView } from "../../traces/span";
import { unpackInOrder, unpackSpan, type StoredSpan } from "../../traces/stored-span";
import { timelineOf } from "../../traces/timeline";
import type { Sight } from "../db/sight";
import { giveWay, mapInTurns } from "../runtime/turns";
import { createIngest } from "./ingest";
import { listRuns } from "./list";
import { maskedSpans } from "./masked-spans";
import { isEmpty, readRuns, readStoredSpans, writePolicyOf, type RunContext } from "./reader";
import { agentOf, readSpan } from "./spans.store";
import { storyOf } from "./story";
import { readRunHeads, runsOutOfSight } from "./summaries.store";
import { createSummariser } from "./summariser";

/** Enough for a list to show what was just sent, without waiting out a backlog. */
const ROUNDS_BEFORE_A_LIST = 3;

export type RunServices = RunContext & { runs: ReturnType<typeof createRuns> };

export function createRuns(context: RunContext) {
  const { store, inForceCache } = context;
  const { summarise, refresh } = createSummariser(context);

  async function open(sight: Sight, id: string, withAttributes: boolean) {
    const traceIds = [normalTraceId(id)];
    const heads = await readRunHeads(store, traceIds);
    const [record] = await readRuns(context, sight, { traceIds, heads, withAttributes });
    if (!record || isEmpty(record))
      return refuse("not_found", `There is no run ${id} that you can see.`);
    const analysis = analyse(
      record,
      writePolicyOf(await inForceCache.activePolicy(store.db), context.clock.now()),
    );
    await giveWay();
    const { actions, stored } = record;
    return { ...analysis, run: asOf(context.clock.now(), analysis.run), actions, stored };
  }

  return {
    ingest: createIngest(context),
    summarise,

    async list(sight: Sight, query: RunQuery) {
      for (let n = 0; n < ROUNDS_BEFORE_A_LIST; n++) await summarise();
      return listRuns(context, sight, query, refresh);
    },

    async get(sight: Sight, traceId: string): Promise<RunAnswer | Refusal> {
      const opened = await open(sight, traceId, true);
      if (isRefusal(opened)) return opened;
      const { run, tree, actions, findings } = opened;
      const spans = await mapInTurns(tree.nodes, ({ span }) => spanView(span));
      return { run, spans, actions, findings };
    },

    async page(
      sight: Sight,
      traceId: string,
      query: RunPageQuery,
    ): Promise<RunTimeline | RunStory | Refusal> {
      const opened = await open(sight, traceId, false);
      if (isRefusal(opened)) return opened;
      if (query.view === "story" || (query.view === "first" && opened.actions.length > 0))
        return storyOf(context, sight, opened, query);
      const events = await context.actions.events(
        sight,
        opened.actions.map(({ id }) => id),
      );
      return timelineOf(opened, opened.actions, events);
    },

    async leadUp(sight: Sight, traceId: string, actionId: string): Promise<LeadUp | Refusal> {
      const opened = await open(sight, traceId, false);
      if (isRefusal(opened)) return opened;
      const action = opened.actions.find(({ id }) => id === actionId);
      if (!action) return refuse("not_found", `The run ${traceId} has no action ${actionId}.`);
      return leadUpOf(opened, opened.actions, action);
    },

    async span(sight: Sight, traceId: string, spanId: string): Promise<SpanView | Refusal> {
      const id = normalTraceId(traceId);
      const json = await readSpan(store, id, normalTraceId(spanId));
      const unseen = await runsOutOfSight(store, sight, [id]);
      const absent = refuse("not_found", `The span ${spanId} has not arrived.`);
      if (!json || unseen.size > 0) return absent;
      const heads = await readRunHeads(store, [id]);
      const { sender, seenAt = null } = heads.get(id) ?? {};
      const run = {
        agent: agentOf(sender ?? ""),
        seenAt,
        actions: await context.actions.ofRuns(sight, [id]),
        spans: async () => unpackInOrder((await readStoredSpans(store, [id], false)).get(id) ?? []),
      };
      const spans = [unpackSpan(JSON.parse(json) as StoredSpan)];
      const [shown] = (await maskedSpans(context, run, { spans })).spans;
      return shown ? spanView(shown) : absent;
    },
  };
}
