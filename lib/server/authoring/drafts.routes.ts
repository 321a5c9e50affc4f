// What the recorded actions say about a policy: advice on a draft, replays and use.
import { z } from "zod";
import { nameSchema } from "../../contract/values/names";
import { draftSchema } from "../../contract/policy/policy";
import { refuse } from "../../contract/http/problem";
import { STARTER_NAMES } from "../../contract/policy/starters";
import { takingPolicy } from "../policy/versions";
import { jsonLines } from "../routing/streamed";
import { routeWith } from "../routing/route";
import { checkDraft, draftEntry, draftListing, draftStarter, knownNames } from "./advice";
import { policyUse } from "./budget-use";
import { compareCanary, replayDraft } from "./replay";
import { tryDraft, type TrialServices } from "./trial";

const route = routeWith<TrialServices>();

const CONSOLE = "/api/console/policy";

export const draftRoutes = [
  route({
    method: "post",
    path: `${CONSOLE}/canary/comparisons`,
    who: ["admin"],
    summary: "Stream what the canary has changed for its agents",
    handle: async ({ services, sight }) => jsonLines(await compareCanary(services, sight)),
  }),
  route({
    ...takingPolicy,
    path: `${CONSOLE}/checks`,
    who: ["admin", "token"],
    summary: "List a draft's problems and warnings",
    body: draftSchema,
    handle: ({ services, body }) => checkDraft(services, body.source),
  }),
  route({
    ...takingPolicy,
    path: `${CONSOLE}/replays`,
    who: ["admin", "actions:read"],
    summary: "Stream a replay of the recorded actions under a draft",
    body: draftSchema,
    handle: async ({ services, sight, body }) =>
      jsonLines(await replayDraft(services, sight, body.source)),
  }),
  route({
    ...takingPolicy,
    path: `${CONSOLE}/trials`,
    who: ["admin", "policy:write"],
    summary: "Read a draft's target and evidence for a recorded action, and store nothing",
    body: draftSchema.extend({ actionId: nameSchema }),
    // A draft reads with the server's secrets, as a published policy does, and its answer shows the action.
    handle: ({ services, sight, caller, body }) =>
      caller.kind === "token" && !caller.can.includes("actions:read")
        ? refuse("forbidden", "To try a draft, a token needs actions:read as well as policy:write.")
        : tryDraft(services, sight, body),
  }),
  route({
    ...takingPolicy,
    path: `${CONSOLE}/draft-entry`,
    summary: "Draft an entry for an unclassified tool from its calls",
    body: draftSchema.extend({ tool: nameSchema }),
    handle: ({ services, sight, body }) => draftEntry(services, sight, body),
  }),
  route({
    method: "get",
    path: `${CONSOLE}/names`,
    who: ["viewer"],
    summary: "The agents, tools, observers and groups to pick from",
    handle: ({ services, sight }) => knownNames(services, sight),
  }),
  route({
    ...takingPolicy,
    path: `${CONSOLE}/draft-listing`,
    summary: "Add a tool to an agent's list in a draft",
    body: draftSchema.extend({ agent: nameSchema, tool: nameSchema }),
    handle: ({ body }) => draftListing(body),
  }),
  route({
    ...takingPolicy,
    path: `${CONSOLE}/draft-starter`,
    summary: "Add a starter's agent and tools to a draft",
    body: draftSchema.extend({ starter: z.enum(STARTER_NAMES), agent: nameSchema }),
    handle: ({ body }) => draftStarter(body),
  }),
  route({
    method: "get",
    path: `${CONSOLE}/use`,
    who: ["viewer"],
    summary: "What is left of each budget",
    handle: ({ services, sight }) => policyUse(services, sight),
  }),
];
