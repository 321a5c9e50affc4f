// How a server defines its tools, on one connection.
import { digestOf } from "../../contract/actions/digest";
import { TOOLS_A_LIST } from "../../contract/http/gateway";
import { isJsonObject, type Json, type JsonObject } from "../../contract/values/json";
import { messageOf } from "../errors";
import { withTimeout } from "../time";
import type { ArgumentCheck } from "./input-schema";
import { RPC } from "./messages";
import { newRequestId, type Upstream } from "./upstream";

export type Tool = JsonObject & { name: string };

/** How long a tool list is cached. A remote server can be replaced without announcing it. */
const KEPT_MS = 60_000;
const LISTING_MS = 30_000;

export const toolsIn = ({ tools }: JsonObject): Tool[] =>
  (Array.isArray(tools) ? tools : []).filter(
    (tool): tool is Tool => isJsonObject(tool) && typeof tool.name === "string",
  );

/** What an approval is given for. */
export const meaningOf = ({ description = null, inputSchema = null }: JsonObject = {}) => ({
  description,
  inputSchema,
});

const ofConnections = new WeakMap<Upstream, Definitions>();

export function definitionsOf(upstream: Upstream): Definitions {
  const definitions = ofConnections.get(upstream) ?? new Definitions(upstream);
  ofConnections.set(upstream, definitions);
  return definitions;
}

export class Definitions {
  #latest: { askedAt: number; tools: Promise<Tool[]> } | null = null;
  readonly #checks = new WeakMap<Tool, Promise<ArgumentCheck | null>>();

  constructor(private readonly upstream: Upstream) {}

  forget(): void {
    this.#latest = null;
  }

  /** `meta` goes with the request, if one is needed. */
  list(meta: JsonObject): Promise<Tool[]> {
    const now = performance.now();
    const keptSince = Math.max(now - KEPT_MS, this.upstream.toolsChangedAt);
    if (this.#latest && this.#latest.askedAt > keptSince) return this.#latest.tools;
    const latest = { askedAt: now, tools: listTools(this.upstream, meta) };
    latest.tools.catch(() => this.#latest === latest && this.forget());
    return (this.#latest = latest).tools;
  }

  async find(name: Json | undefined, meta: JsonObject): Promise<Tool | undefined> {
    return (await this.list(meta)).find((tool) => tool.name === name);
  }

  /** Why the arguments do not fit the tool, or null. */
  async misfitOf(tool: Tool | undefined, args: Json): Promise<string | null> {
    if (!tool) return null;
    if (!this.#checks.has(tool)) this.#checks.set(tool, checkFor(tool));
    const fault = (await this.#checks.get(tool))?.(args);
    return fault ? `The arguments do not fit the tool's inputSchema: ${fault}.` : null;
  }
}

/** An unlisted tool has a digest too, so that its appearance or removal counts as a change. */
export const digestOfTool = (tool: Tool | undefined): string => digestOf(meaningOf(tool));

/** A schema that cannot be read says nothing of the arguments, which policy and the server still judge. */
async function checkFor({ name, inputSchema }: Tool): Promise<ArgumentCheck | null> {
  if (!isJsonObject(inputSchema)) return null;
  const { argumentCheck } = await import("./input-schema");
  try {
    return argumentCheck(inputSchema);
  } catch (error) {
    const cause = JSON.stringify(`${name}: ${messageOf(error)}`);
    console.error(`countersign: An inputSchema cannot be read, so it is not checked: ${cause}`);
    return null;
  }
}

function listTools(upstream: Upstream, _meta: JsonObject): Promise<Tool[]> {
  return withTimeout(LISTING_MS, undefined, async (late) => {
    const tools: Tool[] = [];
    for (let from = {}; tools.length <= TOOLS_A_LIST;) {
      const id = newRequestId();
      late.onabort = () => upstream.abandon(id);
      const reply = await upstream.request("tools/list", { ...from, _meta }, undefined, id);
      if (late.aborted) throw new Error("The MCP server did not list its tools in time.");
      if (reply.error?.code === RPC.methodNotFound) return tools;
      const { result: page, error } = reply;
      if (!page) throw new Error(`The MCP server did not list its tools: ${error?.message}`);
      tools.push(...toolsIn(page));
      if (!page.nextCursor) return tools;
      from = { cursor: page.nextCursor };
    }
    throw new Error(`The MCP server has more than ${TOOLS_A_LIST} tools.`);
  });
}
