import type { Context } from "./context";
import { createGrants } from "./grants";
import { deliverNotices } from "./notice-delivery";
import type { Job } from "./repeat";

export type Services = ReturnType<typeof createServices>;

export function createServices(context: Context) {
  return {
    ...context,
    grants: createGrants(context),
  };
}

/** The background jobs of a server. Commands that only open the store do not start them. */
export function startJobs(services: Services): Job[] {
  return [deliverNotices(services)];
}
