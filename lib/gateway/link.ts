// A session's connection to its server, and what becomes of each request on it.
import { TOOLS_A_LIST } from "../contract/http/gateway";
import type { JsonObject } from "../contract/values/json";
import type { ActionsApi } from "../sdk/http/actions-api";
import { typed, typedFor, UNCACHED, withdrawTasks, type Message } from "../sdk/mcp/messages";
import { toolsIn } from "../sdk/mcp/definitions";
import { refusal } from "../sdk/mcp/replies";
import { screen } from "../sdk/mcp/screen";
import { ToolCalls, type ToolCallOptions } from "../sdk/mcp/tool-calls";
import { notRun } from "../contract/actions/sentences";
import { withTimeout } from "../sdk/time";
import type { Catalogue } from "./catalogue";
import type { Connection } from "./connection";
import { readerOf } from "./evidence";
import type { Exchange } from "./exchange";
import { GATEWAY_LIMITS } from "./limits";
import { isServedAlone, offeringChanges } from "./list-changes";
import type { Reports } from "./reports";
import type { Server } from "./servers-file";

export interface Parties {
  server: Server;
  catalogue: Catalogue;
  reports: Reports;
  /** Clients of the gate: `own` acts as the gateway, and `agent` as the session's agent. */
  own: ActionsApi;
  agent: ActionsApi;
  waits: Pick<ToolCallOptions, "wait" | "settleWait">;
  warn(text: string): void;
}

export class Link {
  readonly calls: ToolCalls;

  constructor(
    private readonly parties: Parties,
    readonly connection: Connection,
    toClient: ConstructorParameters<typeof ToolCalls>[2],
    private readonly listedUnder: (policyVersion: number | null) => void,
  ) {
    const { server, catalogue, own, agent, waits } = parties;
    this.calls = new ToolCalls(agent, connection.upstream, toClient, {
      ...waits,
      prefix: server.prefix,
      onDefinition: (tool) => parties.reports.note(server, [tool]),
      signed: server.signed || undefined,
      runLate: server.runLate && undefined,
      readerFor: (upstream, _meta) => readerOf(own, catalogue, { server, upstream, _meta }),
    });
    connection.upstream.closed.addEventListener("abort", () => void this.calls.drain());
  }

  /** Null for a call or a subscription, which is answered when it ends. */
  async answer(exchange: Exchange, cancelled: AbortSignal): Promise<Message | null> {
    const { id, request } = exchange;
    const { server, catalogue, agent } = this.parties;
    const { upstream, greeting, translates } = this.connection;
    const { method, params } = request;
    const { name } = params;
    const clash =
      method === "tools/call" && typeof name === "string" && catalogue.clashOf(server, name);
    if (clash) return typedFor(request, refusal(request, notRun(clash)));
    const { around } = exchange.incoming;
    const context = { ...around.context, server: server.name };
    if (this.calls.take(request, { ...around, context })) return null;
    if (method === "initialize" || method === "server/discover") {
      const reply = { result: structuredClone(offeringChanges(greeting)) };
      withdrawTasks(reply);
      return reply;
    }

    const screened = await screen(agent, request);
    if ("reply" in screened) return screened.reply;
    if (cancelled.aborted) return null;
    if (method === "subscriptions/listen" && isServedAlone(params, greeting)) {
      exchange.acknowledge();
      return null;
    }
    const replied = upstream.request(method, screened.params ?? {}, cancelled, id);
    cancelled.addEventListener("abort", () => upstream.abandon(id));
    const { result, error } = await replied;
    if (!result) return { error };
    const allowed = method === "tools/list" ? await this.#listed(result) : result;
    return { result: translates ? typed(method, allowed) : allowed };
  }

  async #listed(result: JsonObject): Promise<JsonObject> {
    const { server, catalogue, agent } = this.parties;
    const offered = toolsIn(result).slice(0, TOOLS_A_LIST);
    for (const clash of catalogue.enter(server, offered)) this.parties.warn(clash);
    const own = offered.filter(({ name }) => !catalogue.clashOf(server, name));
    const listing = await agent.listing(own.map(({ name }) => server.prefix + name));
    this.listedUnder(listing.policyVersion);
    const listed = new Set(listing.tools);
    const tools = own.filter(({ name }) => listed.has(server.prefix + name));
    return { ...result, tools, ...("cacheScope" in result && UNCACHED) };
  }

  async close(): Promise<void> {
    await withTimeout(GATEWAY_LIMITS.drain, undefined, (late) => {
      late.onabort = () => this.connection.close("The gateway stopped waiting for the MCP server.");
      return this.calls.drain();
    });
    this.connection.close();
  }
}
