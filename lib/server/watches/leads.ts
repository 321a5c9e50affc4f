// Where an unexplained record may have come from: the actions most like it, and the runs that were under way.
import type { AlikeAction, Leads } from "../../contract/console/watches";
import type { RunView } from "../../contract/runs/runs";
import type { Action } from "../../gate/action";
import { masked } from "../../gate/masking/mask";
import { sharedValues } from "../../gate/watches/likeness";
import { couldHaveMade } from "../../gate/watches/records";
import type { Watch } from "../../policy/policy";
import { DAY_MS, readCallers } from "../actions/projections/tallies.store";
import { linkTo } from "../actions/queries/action-detail";
import { findAction, listActions } from "../actions/queries/actions.store";
import type { Sight } from "../db/sight";
import type { RunServices } from "../runs/runs";
import { giveWay } from "../runtime/turns";
import { findNamed } from "./actions.store";
import { watchesInSight } from "./coverage";
import type { WatchServices } from "./watch-services";

const SHOWN = 5;
const LOOKED_THROUGH = { tools: 10, actions: 100, runs: 200 };

export type LeadServices = WatchServices & Pick<RunServices, "runs">;

export async function leadsOf(services: LeadServices, sight: Sight, item: Action): Promise<Leads> {
  const { madeAt = null, names, explainedBy } = item.unexplained ?? {};
  const at = madeAt ?? item.createdAt;
  const link = async (id?: string) => {
    const stored = id ? await findAction(services.store, sight, id) : null;
    return stored && linkTo(stored);
  };
  const running = await watchesInSight(services, sight);
  const found = running.find(({ watch }) => watch.name === item.envelope.tool);
  return {
    names: await link(names),
    explainedBy: await link(explainedBy),
    alike: found ? await mostAlike(services, sight, found.watch, found.row.id, item, at) : [],
    runs: await runsUnderWay(services, sight, at),
  };
}

async function mostAlike(
  { store }: LeadServices,
  sight: Sight,
  watch: Watch,
  watchId: string,
  item: Action,
  at: number,
): Promise<AlikeAction[]> {
  const record = masked(item).envelope.args;
  const called = (await readCallers(store.db, sight))
    .map(({ tool }) => tool)
    .filter((tool) => watch.covers(tool));
  const tools = new Set([...watch.tools.filter((tool) => !tool.endsWith("*")), ...called]);
  const period = { to: at + watch.grace + 1000, limit: LOOKED_THROUGH.actions };
  const scored: (Omit<AlikeAction, "ruledOut"> & { gap: number })[] = [];
  for (const tool of [...tools].slice(0, LOOKED_THROUGH.tools)) {
    const from = at - Math.max(watch.longestWait, DAY_MS);
    for (const stored of (await listActions(store, sight, { tool, from, ...period })).items) {
      const { envelope, createdAt, unexplained } = stored.action;
      const shared = unexplained ? [] : sharedValues(record, masked(stored.action));
      const gap = Math.abs(at - createdAt);
      if (shared.length > 0) scored.push({ ...linkTo(stored), agent: envelope.agent, shared, gap });
      await giveWay();
    }
  }

  const best = scored
    .sort((a, b) => b.shared.length - a.shared.length || a.gap - b.gap)
    .slice(0, SHOWN);
  const ids = best.map(({ id }) => id);
  const named = await findNamed(store, sight, watchId, ids);
  const resolved = { tool: watch.name, reason: "happened", limit: LOOKED_THROUGH.actions } as const;
  const tied = (await listActions(store, sight, resolved)).items.flatMap(({ action }) =>
    action.id === item.id ? [] : action.unexplained?.explainedBy,
  );
  return best.map(({ gap: _gap, shared, ...link }) => {
    const { grantedAt = null, hasRecord } = named.get(link.id) ?? {};
    const reasons = [
      grantedAt === null && "It was never granted.",
      grantedAt !== null && !couldHaveMade(watch, grantedAt, at) && "It was granted later.",
      hasRecord && "It has a record of its own.",
      tied.includes(link.id) && "A person has said that another record is its own.",
    ];
    return { ...link, shared: shared.slice(0, SHOWN), ruledOut: reasons.find(Boolean) || null };
  });
}

async function runsUnderWay({ runs }: LeadServices, sight: Sight, at: number) {
  // The record's time may have been cut down to its second.
  const page = await runs.list(sight, {
    from: at - DAY_MS,
    to: at + 1000,
    limit: LOOKED_THROUGH.runs,
  });
  const lastOf = (run: RunView) => Date.parse(run.endedAt ?? run.quietAt ?? run.lastSeenAt);
  return ("items" in page ? page.items : [])
    .filter((run) => lastOf(run) >= at)
    .slice(0, SHOWN)
    .map(({ traceId, name, agent, startedAt }) => ({ traceId, name, agent, startedAt }));
}
