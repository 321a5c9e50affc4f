// What the store holds beside actions and their policy: a watch, a run's memory and undo, and a gateway's people and servers.
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { client, type Client } from "../../support/client";
import type { Destination } from "../../support/destination";
import type { TestGate } from "../../support/gate";
import { must } from "./must";

export const WATCH_MS = 10 * 60_000;

async function until(holds: () => Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    if (tries > 600) throw new Error(`This never came to hold: ${String(holds)}`);
    await sleep(100);
  }
}

/** Has the watch find a record that no action explains. The clock ends `WATCH_MS` further on. */
export async function fillWatch(gate: TestGate, billing: Destination, clock: { behind: number }) {
  const created = Math.round((Date.now() - clock.behind) / 1000) + 60;
  billing.intercept("GET /refunds", (_, response) => {
    response.setHeader("content-type", "application/json");
    return Boolean(response.end(JSON.stringify([{ id: "re_x", created }])));
  });
  clock.behind -= WATCH_MS;
  await until(async () => {
    await gate.services.watcher.tend();
    return (await gate.admin.get("actions?reason=unexplained")).body.items.length > 0;
  });
}

/** A run that has been told its request and remembers a customer, and one whose undo is under way. */
export async function fillRuns(gate: TestGate, agent: Client) {
  async function call(traceId: string, tool: string, result?: object) {
    const proposal = { key: tool, tool, args: {}, run: { traceId }, claimId: "c" };
    const { id } = (await must(agent.post("actions", proposal))).body.action;
    await must(agent.post(`actions/${id}/attempts/1/outcome`, { outcome: "succeeded", result }));
  }
  const [remembering, undone] = ["b1".repeat(16), "c1".repeat(16)];
  await must(agent.post(`runs/${remembering}/requests`, { text: "Where is my parcel?" }));
  await call(remembering, "find_customer", { id: "ada" });

  await call(undone, "tag");
  await must(gate.admin.post(`runs/${undone}/undo`, { comment: "It was misled." }));
  await until(
    async () => (await agent.get("actions?tool=untag&state=ready")).body.items.length > 0,
  );
  return { remembering, undone };
}

/** Reports a server whose tool changes, and connects `person` by OAuth. Returns the headers of their calls. */
export async function fillGateway(gate: TestGate, person: Client) {
  const [edge, origin] = [await gate.gateway(), "https://edge.example"];
  await must(edge.post("gateway-addresses", { origin }));
  const servers = [{ name: "shop", problem: null, tools: ["rename"] }];
  await must(edge.post("server-reports", { servers }));
  for (const text of ["Renames.", "Renames, and mails."]) {
    const definitions = [
      { tool: "rename", digest: hash("sha256", text), text, hints: { name: "rename" } },
    ];
    await must(edge.post("tool-definitions", { definitions }));
  }

  const [redirect_uri, code_verifier] = ["https://chat.example/back", "v".repeat(43)];
  const anyone = client(gate.url);
  const registration = { client_name: "Chat", redirect_uris: [redirect_uri] };
  const { client_id } = (await anyone.post("/api/oauth/clients", registration)).body;
  const consent = person.post("/api/console/connection-requests", {
    ...{ client_id, redirect_uri, response_type: "code", resource: `${origin}/mcp/shop` },
    code_challenge: hash("sha256", code_verifier, "base64url"),
    code_challenge_method: "S256",
    agent: "support",
  });
  const code = new URL((await must(consent)).body.redirect).searchParams.get("code");
  const fields = { grant_type: "authorization_code", code, code_verifier, client_id, redirect_uri };
  const form = client(gate.url, { "content-type": "application/x-www-form-urlencoded" });
  const { body } = await must(form.post("/api/oauth/tokens", String(new URLSearchParams(fields))));

  const headers = { ...edge.headers, "countersign-agent-key": body.access_token };
  const proposal = { key: "for a person", tool: "rename", args: {} };
  await must(client(gate.url, headers).post("actions", proposal));
  return headers;
}
