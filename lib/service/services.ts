import { Actions } from "./actions";
import { Checks } from "./checks";
import { Gate } from "./gate";
import { Standings } from "./standings";
import { Sweeper } from "./sweeper";
import { Waits } from "./waits";
import type { Context } from "./context";
import { createGrants } from "./grants";
import { deliverNotices } from "./notice-delivery";
import { createMetrics } from "./metrics";
import type { Job } from "./repeat";
import { startRetention } from "./retention";
import { createRuns } from "./runs";

export type Services = ReturnType<typeof createServices>;

export function createServices(context: Context) {
  const standings = new Standings();
  const gate = new Gate(context, standings);
  const checks = new Checks(context, standings, gate);
  const waits = new Waits(context);
  const actions = new Actions(context, gate, waits);
  return {
    ...context,
    standings,
    gate,
    checks,
    waits,
    sweeper: new Sweeper(context, gate, checks),
    actions,
    runs: createRuns({ ...context, standings, actions }),
    metrics: createMetrics(context, gate, waits),
    grants: createGrants(context),
  };
}

/** The background jobs of a server. Commands that only open the store do not start them. */
export function startJobs(services: Services): Job[] {
  return [
    services.sweeper.start(),
    services.waits.start(),
    deliverNotices(services),
    services.runs.start(),
    startRetention(services),
  ];
}
