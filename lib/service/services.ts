import { Actions } from "./actions";
import { Checks } from "./checks";
import { Gate } from "./gate";
import { Standings } from "./standings";
import { Sweeper } from "./sweeper";
import { Waits } from "./waits";
import type { Context } from "./context";
import { createGrants } from "./grants";
import { deliverNotices } from "./notice-delivery";
import type { Job } from "./repeat";

export type Services = ReturnType<typeof createServices>;

export function createServices(context: Context) {
  const standings = new Standings();
  const gate = new Gate(context, standings);
  const checks = new Checks(context, standings, gate);
  const waits = new Waits(context);
  return {
    ...context,
    standings,
    gate,
    checks,
    waits,
    sweeper: new Sweeper(context, gate, checks),
    actions: new Actions(context, gate, waits),
    grants: createGrants(context),
  };
}

/** The background jobs of a server. Commands that only open the store do not start them. */
export function startJobs(services: Services): Job[] {
  return [services.sweeper.start(), services.waits.start(), deliverNotices(services)];
}
