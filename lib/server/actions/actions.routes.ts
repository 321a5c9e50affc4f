// Reading actions, and the moves that agents, observers and gateways make.
import { z } from "zod";
import { actionAnswerSchema, eventSchema, pageOf } from "../../contract/actions/action";
import { LIMITS } from "../../contract/http/limits";
import { isRefusal, refuse } from "../../contract/http/problem";
import {
  actionQuerySchema,
  claimSchema,
  postedEvidenceSchema,
  proposalSchema,
  reportSchema,
} from "../../contract/actions/requests";
import { actionPageSchema } from "../../contract/console/search";
import { routeWith } from "../routing/route";
import { answerOf, ARGS_BODY_BYTES, refuseOversized } from "./action-answer";
import type { ActionServices } from "./action-services";
import { gatewayOf, refuseLateClaim, refuseOtherGateway, viaOf } from "./late-work";
import { searchActions } from "./queries/search";

const route = routeWith<ActionServices>();

const waitSchema = z.object({
  wait: z.coerce.number().min(0).default(0).meta({ description: "Seconds to hold, 60 at most" }),
});

export const actionRoutes = [
  route({
    method: "post",
    path: "/api/v1/actions",
    who: ["agent"],
    summary: "Propose an action; with claimId, also claim it if it can run",
    body: proposalSchema,
    maxBodyBytes: ARGS_BODY_BYTES,
    answer: actionAnswerSchema,
    handle: async ({ services, caller, body }) =>
      refuseOversized("args", body.args, LIMITS.argsBytes) ??
      refuseOversized("context", body.context, LIMITS.contextBytes) ??
      answerOf(
        services,
        await services.gate.propose(caller.name, body, viaOf(caller, body), caller.user),
        {
          ...body,
          caller,
        },
      ),
  }),
  route({
    method: "get",
    path: "/api/v1/actions",
    who: ["viewer", "agent", "observer", "gateway", "actions:read"],
    summary: "List or export actions; a key sees only its own",
    query: actionQuerySchema,
    answer: actionPageSchema,
    handle: ({ services, sight, caller, query }) => searchActions(services, sight, caller, query),
  }),
  route({
    method: "get",
    path: "/api/v1/actions/:id",
    who: ["viewer", "agent", "gateway", "actions:read"],
    summary:
      "Read an action; wait holds while it is awaiting_approval, policy_unknown or verifying, unless pending",
    query: waitSchema,
    answer: actionAnswerSchema,
    async handle({ services, sight, caller, params, query, waitEnds }) {
      const seconds = Math.min(query.wait, LIMITS.waitSeconds);
      const options = { byAgent: caller.kind === "agent", seconds, signal: waitEnds };
      return (
        (await refuseOtherGateway(services, caller, params.id)) ??
        answerOf(services, await services.actions.waitFor(sight, params.id, options), { caller })
      );
    },
  }),
  route({
    method: "get",
    path: "/api/v1/actions/:id/events",
    who: ["viewer", "actions:read"],
    summary: "An action's whole history, oldest first",
    answer: pageOf(eventSchema),
    async handle({ services: { actions }, sight, params: { id } }) {
      const found = await actions.find(sight, id);
      return isRefusal(found)
        ? found
        : { items: (await actions.events(sight, [id])).get(id) ?? [], nextCursor: null };
    },
  }),
  route({
    method: "post",
    path: "/api/v1/actions/:id/attempts",
    who: ["agent", "gateway"],
    summary: "Claim an attempt; the answer has one only if it is granted",
    body: claimSchema,
    maxBodyBytes: ARGS_BODY_BYTES + LIMITS.evidenceBytes,
    answer: actionAnswerSchema,
    handle: async ({ services, sight, caller, params, body }) =>
      refuseOversized("before.body", body.before?.body, LIMITS.evidenceBytes) ??
      (await refuseLateClaim(services, caller, params.id)) ??
      answerOf(
        services,
        await services.gate.execute(sight, params.id, {
          type: "claim",
          claim: body,
          gateway: gatewayOf(caller),
          ...(caller.kind === "gateway" && { late: true }),
        }),
        { ...body, caller },
      ),
  }),
  route({
    method: "post",
    path: "/api/v1/actions/:id/attempts/:n/outcome",
    who: ["agent", "gateway"],
    summary: "Report how an attempt went; repeating it is harmless",
    body: reportSchema,
    maxBodyBytes: 4 * LIMITS.resultBytes + 6 * LIMITS.keptBytes,
    answer: actionAnswerSchema,
    async handle({ services, sight, caller, params, body }) {
      if (!/^[1-9]\d{0,8}$/.test(params.n)) {
        return refuse("invalid_request", "n: must be an attempt's number, counted from 1.");
      }
      const command = {
        type: "report",
        attempt: Number(params.n),
        report: body,
        gateway: gatewayOf(caller),
      } as const;
      return (
        refuseOversized("result", body.result, LIMITS.resultBytes) ??
        refuseOversized("error", body.error, LIMITS.errorBytes) ??
        (await refuseOtherGateway(services, caller, params.id)) ??
        answerOf(services, await services.gate.execute(sight, params.id, command), { caller })
      );
    },
  }),
  route({
    method: "post",
    path: "/api/v1/actions/:id/evidence",
    who: ["agent", "observer", "gateway"],
    summary: "Post what the destination shows; only the source that policy names may",
    body: postedEvidenceSchema,
    maxBodyBytes: ARGS_BODY_BYTES,
    answer: actionAnswerSchema,
    async handle({ services, sight, caller, params, body }) {
      const source = caller.via ? ({ kind: "gateway", name: caller.via } as const) : caller;
      const command = { type: "post_evidence", source, evidence: body } as const;
      return (
        refuseOversized("body", body.body, LIMITS.evidenceBytes) ??
        answerOf(services, await services.gate.execute(sight, params.id, command), { caller })
      );
    },
  }),
];
