// The requests that no schema can make: they need something done first, or are at their limit in a list.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SERVER_REPORTS, TOOLS_A_LIST } from "../../../lib/contract/http/gateway";
import { LIMITS } from "../../../lib/contract/http/limits";
import { FEWEST_DECISIONS } from "../../../lib/contract/policy/suggestions";
import { switchSecondFactor } from "../../../lib/server/access/second-factor";
import { newTraceId } from "../../runs/harness";
import { client } from "../../support/client";
import { review } from "../../support/gate";
import { LARGEST_ARGS, times } from "./largest";

const EDGE = "https://edge.example";
const VERIFIER = "v".repeat(43);

/** The scene's policy, with what these requests and the small agent need. */
export function widened(policy) {
  const mcp = { tool: "look_up", args: { id: "action.id" } };
  Object.assign(policy.tools, {
    ping: { impact: "read" },
    pay: { impact: "financial", verify: "none", twins: "none" },
    note: { impact: "reversible", verify: { mcp, expect: ["has(evidence.body.content)"] } },
    tag: { impact: "reversible", verify: "none", undo: { tool: "ping", args: { n: "args.n" } } },
  });
  policy.agents.docs.usableBy = ["payments"];
  const entries = {
    ...{ http: { connection: "shop", path: "/entries" }, at: "record.at", tools: ["wire"] },
    ...{ every: "1s", grace: "1s", sensitive: ["record.card"] },
  };
  return { ...policy, watches: { entries } };
}

/** Has the watch's list hold records that nothing explains. At the limit they fill a page. */
function listRecords({ shop }, path: string, isLimit: boolean): number {
  const [at, own] = [Math.ceil(Date.now() / 1000), newTraceId().slice(0, 8)];
  const record = (n: number) => ({ id: `${own}${1e6 + n}`, at, card: `card ${1e6 + n}`, n: 1 });
  const count = isLimit ? LIMITS.evidenceBytes / (JSON.stringify(record(0)).length + 2) : 120;
  shop.documents.set(path, times(count, record));
  return Math.floor(count);
}

export async function haveWatched(scene, isLimit: boolean) {
  const found = async () =>
    (await scene.people.admin.get("watches")).body.items[0].counts.unexplained;
  const wanted = (await found()) + listRecords(scene, "/entries", isLimit);
  for (const giveUpAt = Date.now() + 120_000; (await found()) < wanted; await sleep(250))
    assert(Date.now() < giveUpAt, "The watch has not reported its records.");
  scene.shop.documents.set("/entries", []);
}

/** The item that the records past the first hundred are counted on. */
export async function watchedItem(scene): Promise<string> {
  const { items } = (await scene.people.admin.get("actions?tool=entries&limit=200")).body;
  const item = items.find(({ unexplained }) => unexplained.records);
  if (!item) await haveWatched(scene, false);
  return item?.id ?? watchedItem(scene);
}

async function connecting({ gate, programs, people }) {
  await programs.gateway.post("gateway-addresses", { origin: EDGE });
  const redirect_uri = "https://app.example/back";
  const made = await client(gate.url).post("/api/oauth/clients", { redirect_uris: [redirect_uri] });
  const asked = {
    ...{ response_type: "code", client_id: made.body.client_id, redirect_uri, resource: EDGE },
    ...{ code_challenge: hash("sha256", VERIFIER, "base64url"), code_challenge_method: "S256" },
    state: "s".repeat(4000),
  };
  return { caller: people.insider, asked, body: { ...asked, agent: "docs" } };
}

const asForm = (fields) => ({
  caller: { headers: { "content-type": "application/x-www-form-urlencoded" } },
  body: String(new URLSearchParams({ ...fields, more: "x".repeat(10_000) })),
});

async function exchanging(scene) {
  const { caller, asked, body } = await connecting(scene);
  const { redirect } = (await caller.post("/api/console/connection-requests", body)).body;
  const code = new URL(redirect).searchParams.get("code");
  const { client_id, redirect_uri } = asked;
  const proof = { code, code_verifier: VERIFIER, client_id, redirect_uri };
  return asForm({ grant_type: "authorization_code", ...proof });
}

async function connected(scene): Promise<string> {
  const { caller, body } = await exchanging(scene);
  const answer = await client(scene.gate.url, caller.headers).post("/api/oauth/tokens", body);
  return answer.body.access_token;
}

async function ranAtGateway({ gate, programs }, isLimit: boolean, tool: string) {
  const { key } = await gate.agent("payments", "edge");
  const caller = client(gate.url, { ...programs.gateway.headers, "countersign-agent-key": key });
  const args = { n: newTraceId(), ...(isLimit && LARGEST_ARGS) };
  const { id } = (await caller.post("actions", { key: args.n, tool, args, claimId: "c" })).body
    .action;
  await caller.post(`actions/${id}/attempts/1/outcome`, { outcome: "succeeded" });
  return { caller, id };
}

async function newGroup({ people }): Promise<string> {
  const name = `group-${newTraceId()}`;
  await people.admin.post("/api/console/reviewer-groups", { name, members: [] });
  return name;
}

const toolNames = (count: number) => times(count, (n) => `a_server_and_its_tool_${n}`);

function defining({ programs }, isLimit: boolean) {
  const text = "y".repeat(isLimit ? SERVER_REPORTS.definition : 500);
  const definitions = toolNames(SERVER_REPORTS.definitions).map((tool) => ({
    ...{ tool, digest: newTraceId(), text },
    hints: { name: tool },
  }));
  return { caller: programs.gateway, body: { definitions } };
}

/** Each gives a caller, and the request's `id`, `query` and `body` if it has them. By default the admin calls. */
export const BY_HAND = {
  "GET /api/v1/actions/:id/records": async (scene) => ({
    id: await watchedItem(scene),
    query: { limit: LIMITS.pageSize },
  }),
  "GET /api/console/actions/:id/leads": async (scene) => ({ id: await watchedItem(scene) }),
  "POST /api/console/policy/draft-expected": async (scene) => ({
    body: { source: scene.source, actionId: await watchedItem(scene), line: "record.n == 1" },
  }),
  "POST /api/console/policy/watch-trials"(scene, isLimit) {
    listRecords(scene, "/drafted", isLimit);
    return { body: { source: scene.source.replace("/entries", "/drafted"), watch: "entries" } };
  },
  async "POST /api/console/policy/draft-suggestion"({ source, programs, people }, isLimit) {
    const decide = async (n: number) => {
      const call = { key: newTraceId(), tool: "pay", args: { amount: 10 + (n % 20) } };
      await review(people.insider, (await programs.agent.post("actions", call)).body.action.id);
    };
    if (!isLimit) await Promise.all(times(1.5 * FEWEST_DECISIONS, decide));
    await people.admin.get("actions?limit=1");
    return { body: { source, agent: "payments", tool: "pay", case: null } };
  },

  async "GET /api/console/connection-requests"(scene) {
    const { caller, asked } = await connecting(scene);
    return { caller, query: asked };
  },
  "POST /api/console/connection-requests": connecting,
  "POST /api/oauth/tokens": exchanging,
  "POST /api/oauth/revocations": async (scene) => asForm({ token: await connected(scene) }),
  async "DELETE /api/console/me/keys/:id"(scene) {
    const caller = scene.people.insider;
    await connected(scene);
    const { items } = (await caller.get("/api/console/me/keys")).body;
    return { caller, id: items.find(({ revokedAt }) => !revokedAt).id };
  },
  async "DELETE /api/console/people/:id/second-factor"({ gate }) {
    const { id, email } = await gate.person(newTraceId(), "viewer");
    await switchSecondFactor(gate.services, { id, email, token: "" }, true);
    return { id };
  },
  "PUT /api/console/reviewer-groups": async (scene) => ({
    body: { name: await newGroup(scene), members: [scene.people.insider.id] },
  }),
  "DELETE /api/console/reviewer-groups": async (scene) => ({
    query: { name: await newGroup(scene) },
  }),

  "GET /api/v1/actions/:id/read-back": async (scene, isLimit) => ({
    ...(await ranAtGateway(scene, isLimit, "note")),
    caller: scene.programs.gateway,
  }),
  "POST /api/v1/actions/:id/receipt": (scene, isLimit) => ranAtGateway(scene, isLimit, "tag"),
  "POST /api/v1/server-reports": ({ programs }, isLimit) => ({
    caller: programs.gateway,
    body: {
      servers: times(isLimit ? 1000 : 3, (n) => ({
        ...{ name: `server_${n}`, problem: null },
        tools: toolNames(100),
      })),
    },
  }),
  "POST /api/v1/tool-definitions": defining,
  async "POST /api/console/gateways/seen-changes"(scene, isLimit) {
    const { caller, body } = defining(scene, isLimit);
    await caller.post("tool-definitions", body);
    const [{ tool, digest }] = body.definitions;
    return { body: { kind: "gateway", source: "edge", tool, digest } };
  },
  "POST /api/v1/tool-lists": ({ programs }, isLimit) => ({
    caller: programs.agent,
    body: { tools: toolNames(isLimit ? TOOLS_A_LIST : 30) },
  }),
  "POST /api/v1/late-work": ({ programs }, isLimit) => ({
    caller: programs.gateway,
    body: { servers: toolNames(isLimit ? 1000 : 3), undoTools: toolNames(isLimit ? 1000 : 3) },
  }),
};
