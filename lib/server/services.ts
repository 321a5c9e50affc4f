import { endUnfoundedAllowances } from "./actions/allowances";
import { Gate } from "./actions/engine/gate";
import { Sweeper } from "./actions/engine/sweeper";
import { Waits } from "./actions/engine/waits";
import { Checks } from "./actions/engine/checks";
import { ConnectionHealth } from "./actions/evidence/health";
import { Nudges } from "./actions/engine/nudges";
import { Readers } from "./actions/evidence/readers";
import { createGrants } from "./actions/grants/grants";
import { buildProjections } from "./actions/projections/rebuild.store";
import { Actions } from "./actions/queries/actions";
import { completeEarlierRows } from "./actions/records/upgrades.store";
import { Workers } from "./actions/records/workers.store";
import { Health } from "./db/health";
import { createMetrics } from "./insights/metrics";
import { createDeliverer } from "./notices/deliveries";
import { comingPolicyReader } from "./policy/coming.store";
import { InForceCache } from "./policy/in-force";
import { maskEarlierActions } from "./policy/later-masks.store";
import { lookIntoLineage } from "./restores/restores";
import { createRuns } from "./runs/runs";
import type { Context } from "./runtime/context";
import { commandLineFollower } from "./runtime/recorded-change";
import { SlackApp } from "./slack/slack-app";
import { Watcher } from "./watches/watcher";

export type Services = ReturnType<typeof createServices>;

export function createServices(context: Context) {
  const inForceCache = new InForceCache();
  const readers = new Readers(context, new ConnectionHealth(context));
  const gate = new Gate(context, inForceCache, readers);
  const checks = new Checks(context, inForceCache, gate, readers);
  const waits = new Waits(context, gate);
  const actions = new Actions(context, gate, waits);
  context.consequences.push({
    readAhead: () => inForceCache.readAhead(context.store.db),
    follow: (tx) => endUnfoundedAllowances(context, tx),
  });
  context.lineage.lookInto = () => lookIntoLineage(context, inForceCache);
  const services = {
    ...context,
    health: new Health(context.store),
    inForceCache,
    gate,
    readers,
    watcher: new Watcher({ ...context, inForceCache, gate, checks, readers }),
    trialReaders: new Readers(context),
    checks,
    nudges: new Nudges(context, checks),
    waits,
    sweeper: new Sweeper(context, inForceCache, gate, checks),
    actions,
    workers: new Workers(context, inForceCache),
    runs: createRuns({ ...context, inForceCache, actions }),
    metrics: createMetrics({ ...context, inForceCache }, gate, waits),
    grants: createGrants(context),
    readComingPolicy: comingPolicyReader(context),
    followCommandLine: commandLineFollower(context),
  };
  const slack = new SlackApp(services);
  return { ...services, slack, deliverer: createDeliverer({ ...services, slack }) };
}

/** Brings a store that an earlier release wrote up to this one. It comes before any answer or command. */
export async function prepareStore(context: Context): Promise<void> {
  await maskEarlierActions(context);
  await completeEarlierRows(context);
  await buildProjections(context);
}
