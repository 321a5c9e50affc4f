import { randomUUID } from "node:crypto";
import { isJsonObject, type Json, type JsonObject } from "../../contract/values/json";
import type { AttemptContext } from "../calls/attempt";

export type RequestId = string | number;

/** A JSON-RPC request, notification or response, with the fields that the proxy reads. */
export interface Message {
  id?: RequestId | null;
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: { code: number; message: string; data?: Json };
}

/** A request that becomes an action. */
export interface CallRequest {
  id: RequestId;
  method: string;
  params: JsonObject;
  /** Its name and arguments, as policy sees them. */
  tool: string;
  args: JsonObject;
}

export type Send = (message: Message) => void;

export const RPC = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  unavailable: -32000,
};

/** From revision 2026-07-28 on there is no handshake: each request says this of itself, in `_meta`. */
export const ENVELOPE = {
  revision: "io.modelcontextprotocol/protocolVersion",
  client: "io.modelcontextprotocol/clientInfo",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  logLevel: "io.modelcontextprotocol/logLevel",
};

export const isEnveloped = (params: JsonObject = {}): boolean =>
  ENVELOPE.revision in metaOf(params);

/** These keys of a value, if it is an object. */
export const only = (value: Json | undefined, keys: string[]): JsonObject =>
  Object.fromEntries(
    Object.entries(isJsonObject(value) ? value : {}).filter(([key]) => keys.includes(key)),
  );

export const lineOf = (message: Message): string => JSON.stringify({ jsonrpc: "2.0", ...message });

/** What is not a message has none of its fields. */
export function messageIn(line: string): Message {
  try {
    return Object(JSON.parse(line)) as Message;
  } catch {
    return {};
  }
}

/** The `data` of an error that this process wrote, for a tool call that the server certainly did not take. */
export const NOT_TAKEN = randomUUID();

/** Only tool calls get the mark. Other errors reach the client, which could have a server echo it. */
export const notTaken = (method: string | undefined) =>
  method === "tools/call" ? NOT_TAKEN : undefined;

export const contentOf = (result: JsonObject | undefined): Json[] =>
  Array.isArray(result?.content) ? result.content : [];

/** For a further request on the same client's behalf, whose progress is not the call's. */
export function metaOf({ _meta }: JsonObject): JsonObject {
  const { progressToken, ...meta } = (_meta ?? {}) as JsonObject;
  return meta;
}

export const TOOLS_CHANGED = "notifications/tools/list_changed";

/** For the `_meta` of a granted call, so that its server can use an idempotency key or check the grant. */
export const attemptMeta = ({
  idempotencyKey,
  attempt: n,
  grant,
}: Omit<AttemptContext, "action">) => ({
  "countersign/attempt": { idempotencyKey, n, ...(grant !== undefined && { grant }) },
});

export const UNCACHED = { ttlMs: 0, cacheScope: "private" };

/** Under that revision each result must name its type, and some how long they may be kept. */
export const typed = (method: string, result: JsonObject): JsonObject => ({
  resultType: "complete",
  ...(/\/(list|read|discover)$/.test(method) && UNCACHED),
  ...result,
});

export const typedFor = ({ method = "", params }: Message, reply: Message): Message =>
  reply.result && isEnveloped(params) ? { result: typed(method, reply.result) } : reply;

/** A JSON-RPC error or an `isError` result. A server says this of any exception, so it proves nothing. */
export class ErrorReply extends Error {
  override readonly name = "ErrorReply";
  readonly code: number | undefined;

  constructor(readonly reply: Message) {
    const texts = contentOf(reply.result).map((part) => (part as { text?: string } | null)?.text);
    super(reply.error?.message ?? texts.join("\n"));
    this.code = reply.error?.code;
  }
}

export function resultIn(reply: Message): JsonObject {
  if (!reply.result || reply.result.isError) throw new ErrorReply(reply);
  return reply.result;
}

/** The client is never given a task's handle, so it is not told that it may ask for one. */
export function withdrawTasks({ result }: Message): boolean {
  const offered = result?.capabilities as { tasks?: { requests?: { tools?: object } } } | undefined;
  const requests = offered?.tasks?.requests;
  return requests?.tools !== undefined && delete requests.tools;
}
