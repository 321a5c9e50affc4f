import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { actionAnswerSchema } from "../../../contract/actions/action";
import { isRefusal } from "../../../contract/http/problem";
import { erasureSchema } from "../../../contract/actions/requests";
import { personActor } from "../../../gate/events";
import type { ActionServices } from "../../actions/action-services";
import { routeWith } from "../../routing/route";
import { eraseAction } from "./erasure.store";

/**
 * How long the answer waits for the store's files to be cleared. After that it says `clearing:
 * true`.
 */
const PATIENCE_MS = 20_000;

export const erasureRoute = routeWith<ActionServices>()({
  method: "post",
  path: "/api/console/actions/:id/erasure",
  who: ["admin"],
  summary: "Remove a finished action's values from the store, for good",
  body: erasureSchema,
  answer: actionAnswerSchema.extend({ clearing: z.boolean() }),
  async handle({ services, sight, caller, params, body: { reason } }) {
    const actor = personActor(caller.person);
    const erased = await eraseAction(services, sight, params.id, { actor, reason });
    if (isRefusal(erased)) return erased;
    const clearing = erased.cleared.then(
      () => false,
      (err: unknown) => {
        services.log.warn({ err }, "an erasure has yet to clear the store's files, and will go on");
        return true;
      },
    );
    return {
      action: services.actions.view(erased.stored),
      clearing: await Promise.race([clearing, sleep(PATIENCE_MS, true, { ref: false })]),
    };
  },
});
