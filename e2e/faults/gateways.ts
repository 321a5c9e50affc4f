// Two gateways in front of the destination, and an MCP client that repeats each call that gets no answer.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { freePort } from "../support/ports";
import { CLI, Process } from "../support/processes";
import { serveOnLoopback } from "./loopback";
import { callOf, type Task } from "./tasks";
import { GATEWAY_TOOLS, GATEWAY_WAIT_MS, isLeftBehind } from "./terms";
import { Victim } from "./victim";

/** Reviewers ignore some calls for good. */
const MOST_WAITS = 6;
const REPEAT_AFTER_MS = 300;
/** A client that has left comes back once its call has run, or after this long. */
const AWAY_MS = 20_000;

const STEPS = ["after", "before"];
const fatalStepOf = (order: number) => STEPS[order % STEPS.length];
const MOST_STAGED_CALLS = 8;

const say = (value: unknown) => ({
  content: [{ type: "text" as const, text: JSON.stringify(value) }],
});

/** `reach` hears of each call, just before its write and just after. */
function serverOver(destination: string, reach: (order: number, step: string) => void) {
  const server = new McpServer({ name: "destination", version: "1" });
  const inputSchema = z.object({ order: z.number(), account: z.string(), amount: z.number() });
  for (const tool of GATEWAY_TOOLS) {
    server.registerTool(tool, { inputSchema }, async (args, { mcpReq }) => {
      const { idempotencyKey: id, n: attempt } = mcpReq._meta["countersign/attempt"];
      reach(args.order, "before");
      await sleep(args.amount);
      const sent = { id, key: `order-${args.order}`, attempt, tool, args, sentAt: Date.now() };
      const { status } = await fetch(destination, { method: "POST", body: JSON.stringify(sent) });
      reach(args.order, "after");
      await sleep(args.amount);
      return { ...say(status), isError: status !== 200 };
    });
  }
  server.registerTool("look", { inputSchema: z.object({ id: z.string() }) }, async ({ id }) => {
    const answer = await fetch(`${destination}/${id}`);
    return { ...say(await answer.json()), isError: answer.status === 500 };
  });
  return server;
}

export async function startGateways({ folder, gate, destination, keys, crashed }) {
  /** The orders whose clients have left. */
  const away = new Set<number>();
  const lateKills: { order: number; step: string }[] = [];
  const { fetch: answer } = createMcpHandler(({ requestInfo }) =>
    serverOver(destination, (order, step) => {
      if (step !== fatalStepOf(order) || !away.delete(order)) return;
      lateKills.push({ order, step });
      processes[Number(requestInfo.headers.get("x-gateway"))].restart().catch(crashed);
    }),
  );
  const upstream = await serveOnLoopback(
    getRequestListener(answer, { overrideGlobalObjects: false }),
  );
  const file = join(folder, "servers.json");
  const shop = { url: upstream.url, headers: { "X-Gateway": "${GATEWAY}" } };
  writeFileSync(file, JSON.stringify({ mcpServers: { shop } }));
  const ports = [await freePort(), await freePort()];
  const processes = ports.map((port, n) => {
    const env = { COUNTERSIGN_URL: gate, COUNTERSIGN_KEY: keys.gateway, GATEWAY: `${n}` };
    const args = [CLI, "gateway", file, "--port", `${port}`, "--wait", `${GATEWAY_WAIT_MS}ms`];
    const listening = (gateway: Process) => gateway.printed(/listening on/);
    return new Victim(() => new Process(args, { env }), listening, crashed);
  });
  const unfinished = new Map<string, Task>();
  const lastHeard = new Map<string, string>();
  const waitingSince = new Map<string, number>();
  const calls: string[] = [];
  let closed = false;

  async function callAt(port: number, { key, tool, args }: Task): Promise<string> {
    const client = new Client(
      { name: "campaign", version: "1" },
      { versionNegotiation: { mode: { pin: "2026-07-28" } } },
    );
    const requestInit = { headers: { authorization: `Bearer ${keys.agent}` } };
    const url = new URL(`http://127.0.0.1:${port}/mcp/shop`);
    let outcome = "not made";
    try {
      await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
      outcome = "cut off";
      const { content } = await client.callTool({ name: tool, arguments: args });
      const heard = JSON.stringify(content);
      lastHeard.set(key, heard);
      if (heard.includes("This call ran nothing")) return "not made";
      return heard.includes("picks up this action") ? "told to wait" : "answered";
    } catch (error) {
      lastHeard.set(key, String(error));
      return outcome;
    } finally {
      await client.close();
    }
  }

  async function stayAway(order: number): Promise<void> {
    away.add(order);
    const backAt = performance.now() + AWAY_MS;
    while (away.has(order) && !closed && performance.now() < backAt) await sleep(REPEAT_AFTER_MS);
    away.delete(order);
  }

  async function carryOut(task: Task): Promise<void> {
    for (let turn = task.args.order, waits = 0; !closed; turn++) {
      const madeAt = Date.now();
      const outcome = await callAt(ports[turn % ports.length], task);
      if (outcome === "told to wait") waitingSince.set(task.key, madeAt);
      calls.push(outcome);
      if (outcome === "answered" || (outcome === "told to wait" && ++waits === MOST_WAITS)) break;
      const leaves = outcome === "told to wait" && waits <= 2 && isLeftBehind(task.tool, task.args);
      await (leaves ? stayAway(task.args.order) : sleep(REPEAT_AFTER_MS));
    }
    unfinished.delete(task.key);
    lastHeard.delete(task.key);
  }

  function give(task: Task): Promise<void> {
    unfinished.set(task.key, task);
    return carryOut(task);
  }

  /** Leaves calls behind, from this order on, until a gateway has been killed at this step of one. */
  async function killAt(step: string, from: number): Promise<void> {
    const isDone = () => closed || lateKills.some((kill) => kill.step === step);
    for (let order = from, made = 0; made < MOST_STAGED_CALLS && !isDone(); order++) {
      if (fatalStepOf(order) !== step || !isLeftBehind("wire", { order })) continue;
      made++;
      await give(callOf(order, "wire", { account: "left-behind", amount: 50 }));
    }
  }

  return {
    processes,
    unfinished,
    lastHeard,
    calls,
    lateKills,
    /** Whether each unanswered call has been put to the gate again since then. It calls back those who have not. */
    haveResumed(since: number): boolean {
      const behind = [...unfinished.values()].filter(
        ({ key }) => (waitingSince.get(key) ?? 0) <= since,
      );
      for (const { args } of behind) away.delete(args.order);
      return behind.length === 0;
    },
    close(): void {
      closed = true;
      upstream.close();
    },
    give: (task: Task) => void give(task),
    /** Makes up for whichever kill under late work chance has not brought. */
    killUnderLateWork: (from: number) => Promise.all(STEPS.map((step) => killAt(step, from))),
  };
}
