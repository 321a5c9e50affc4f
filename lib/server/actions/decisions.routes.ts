// The moves that people make on an action.
import { actionAnswerSchema } from "../../contract/actions/action";
import { LIMITS } from "../../contract/http/limits";
import { isRefusal, refuse } from "../../contract/http/problem";
import {
  amendmentSchema,
  cancellationSchema,
  resolutionSchema,
  reviewSchema,
  undoSchema,
} from "../../contract/actions/requests";
import { revealSchema } from "../../contract/actions/reveal";
import type { Command } from "../../gate/decide";
import { personActor } from "../../gate/events";
import { maskedValuesOf } from "../../gate/masking/differences";
import type { Sight } from "../db/sight";
import { routeWith } from "../routing/route";
import type { ActionServices } from "./action-services";
import { answerOf, ARGS_BODY_BYTES, refuseOversized } from "./action-answer";

const route = routeWith<ActionServices>();

export const execute = async (
  services: ActionServices,
  sight: Sight,
  id: string,
  command: Command,
) => answerOf(services, await services.gate.execute(sight, id, command));

const byReviewer = { method: "post", who: ["reviewer"], answer: actionAnswerSchema } as const;

export const decisionRoutes = [
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/reviews",
    // The person whom a call is for may decide on it, whatever their role.
    who: ["viewer"],
    summary: "Approve or reject the envelope with this digest",
    body: reviewSchema,
    handle: ({ services, sight, caller: { person }, params, body }) =>
      execute(services, sight, params.id, { type: "review", person, review: body }),
  }),
  route({
    ...byReviewer,
    method: "delete",
    path: "/api/v1/actions/:id/reviews",
    who: ["viewer"],
    summary: "Withdraw your approval, until the action is claimed",
    handle: ({ services, sight, caller: { person }, params }) =>
      execute(services, sight, params.id, { type: "withdraw", person }),
  }),
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/amendments",
    summary: "Change the arguments, which makes a revision that someone else must approve",
    body: amendmentSchema,
    maxBodyBytes: ARGS_BODY_BYTES,
    handle: ({ services, sight, caller: { person }, params, body }) =>
      refuseOversized("args", body.args, LIMITS.argsBytes) ??
      execute(services, sight, params.id, { type: "amend", person, amendment: body }),
  }),
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/cancel",
    who: ["reviewer", "agent"],
    summary: "Stop future attempts; this undoes nothing",
    body: cancellationSchema,
    async handle({ services, sight, caller, params, body }) {
      const actor = caller.kind === "person" ? personActor(caller.person) : `agent:${caller.name}`;
      const command = { ...body, type: "cancel", actor, comment: body.comment || null } as const;
      const cancelled = await services.gate.execute(sight, params.id, command);
      return answerOf(services, cancelled, { caller });
    },
  }),
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/reveals",
    summary: "See the values that are masked; the action's history records that you did",
    answer: revealSchema,
    async handle({ services: { gate, actions }, sight, caller: { person }, params }) {
      const stored = await gate.execute(sight, params.id, { type: "reveal", person });
      if (isRefusal(stored)) return stored;
      return { action: actions.view(stored), values: maskedValuesOf(stored.action) };
    },
  }),
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/checks",
    summary: "Read the destination back now",
    handle: async ({ services, sight, params }) =>
      answerOf(services, await services.checks.checkNow(sight, params.id)),
  }),
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/undo",
    summary: "Propose the compensating call, and answer with that new action",
    body: undoSchema,
    handle: async ({ services, sight, caller, params, body }) =>
      answerOf(services, await services.gate.undo(sight, params.id, caller.person, body.comment)),
  }),
  route({
    ...byReviewer,
    path: "/api/v1/actions/:id/resolution",
    summary: "Close an unverified action on your word, or send it round again",
    body: resolutionSchema,
    async handle({ services, sight, caller: { person }, params, body }) {
      const other = body.explainedBy ? await services.actions.find(sight, body.explainedBy) : null;
      if (other && (isRefusal(other) || other.action.attempts.length === 0)) {
        const own = await services.actions.find(sight, params.id);
        if (isRefusal(own)) return own;
        return refuse("invalid_request", "explainedBy: must name an action that was granted.");
      }
      return execute(services, sight, params.id, { type: "resolve", person, resolution: body });
    },
  }),
];
