// Reads a client's HTTP request, and refuses what is not one MCP message for this gateway.
import {
  classifyInboundRequest,
  isJsonContentType,
  ProtocolErrorCode,
  readRequestBody,
  SUPPORTED_PROTOCOL_VERSIONS,
  validateHostHeader,
} from "@modelcontextprotocol/server";
import { isJsonObject, readJson, type Json } from "../contract/values/json";
import { decoded } from "../sdk/mcp/argument-headers";
import { calledIn, isCall } from "../sdk/mcp/calls";
import { messageIn, RPC, type Message } from "../sdk/mcp/messages";
import type { Incoming } from "./exchange";
import { GATEWAY_LIMITS } from "./limits";
import { STATELESS_REVISION } from "./revisions";

const HEADER_MISMATCH = -32020;

export const rpcResponse = (status: number, { id = null, ...reply }: Message): Response =>
  Response.json(
    { jsonrpc: "2.0", id, ...reply },
    { status, headers: status === 401 ? { "www-authenticate": "Bearer" } : {} },
  );

export const refused = (status: number, message: string, code = RPC.unavailable): Response =>
  rpcResponse(status, { error: { code, message } });

/** A web page must not reach the gateway, even by a name that it has pointed at this machine. */
export function refuseStranger({ headers }: Request, hosts: string[]): Response | null {
  const [host, origin] = [headers.get("host"), headers.get("origin")];
  if (!validateHostHeader(host, hosts).ok)
    return refused(403, "This gateway does not answer to that host. Name it with --allow-host.");
  const isOwn = origin === null || (URL.canParse(origin) && new URL(origin).host === host);
  return isOwn ? null : refused(403, "A request from another origin is refused.");
}

export async function readMessage(
  http: Request,
): Promise<Pick<Incoming, "message" | "era"> | Response> {
  const header = (name: string) => http.headers.get(name) ?? undefined;
  if (!isJsonContentType(header("content-type"))) return refused(415, "Send application/json.");
  const body = await readRequestBody(http, GATEWAY_LIMITS.requestBytes);
  if (body.tooLarge)
    return refused(413, `A request is ${GATEWAY_LIMITS.requestBytes} bytes at most.`);
  const reading = readJson(body.text);
  if (!reading.ok) {
    const error = { code: RPC.parseError, message: `${reading.place} ${reading.cause}.` };
    return rpcResponse(400, { id: messageIn(body.text).id, error });
  }
  if (!isJsonObject(reading.value))
    return refused(400, "Send one message a request.", RPC.invalidRequest);

  const message = reading.value as Message;
  const { id } = message;
  const outcome = classifyInboundRequest({
    httpMethod: "POST",
    protocolVersionHeader: header("mcp-protocol-version"),
    mcpMethodHeader: header("mcp-method"),
    mcpNameHeader: header("mcp-name"),
    body: message,
  });
  if (outcome.kind === "legacy") {
    // A handshake settles the revision, whatever its header says.
    const unspoken = message.method !== "initialize" && refuseOldRevision(http, id);
    return unspoken || { message, era: "legacy" };
  }
  if (outcome.kind === "reject") {
    const { httpStatus, code, message, data } = outcome;
    return rpcResponse(httpStatus, { id, error: { code, message, data: data as Json } });
  }
  const { revision: requested = "" } = outcome.classification;
  if (requested !== STATELESS_REVISION) return notSpoken(requested, [STATELESS_REVISION], id);
  return refuseHeaders(http, message) ?? { message, era: "modern" };
}

function notSpoken(requested: string, supported: string[], id: Message["id"]): Response {
  const error = {
    code: ProtocolErrorCode.UnsupportedProtocolVersion,
    message: `The revision ${requested} is not spoken here.`,
    data: { supported, requested },
  };
  return rpcResponse(400, { id, error });
}

/**
 * Refuses a session's request in an unsupported revision. The header is optional, since the first
 * revisions lacked it.
 */
export function refuseOldRevision({ headers }: Request, id?: Message["id"]): Response | null {
  const requested = headers.get("mcp-protocol-version");
  if (requested === null || SUPPORTED_PROTOCOL_VERSIONS.includes(requested)) return null;
  return notSpoken(requested, [STATELESS_REVISION, ...SUPPORTED_PROTOCOL_VERSIONS], id);
}

/** A proxy in front may route or refuse by these headers, so they must say what the body does. */
function refuseHeaders({ headers }: Request, message: Message): Response | null {
  const { id, method } = message;
  if (id === undefined) return null;
  const called = isCall(method) ? calledIn(message) : undefined;
  const expected = {
    "MCP-Protocol-Version": STATELESS_REVISION,
    "Mcp-Method": method,
    ...(typeof called === "string" && { "Mcp-Name": called }),
  };
  for (const [name, value] of Object.entries(expected)) {
    const given = headers.get(name);
    if (given !== null && decoded(given) === value) continue;
    const cause = given === null ? "is missing" : "does not match the body";
    const error = { code: HEADER_MISMATCH, message: `The header ${name} ${cause}.` };
    return rpcResponse(400, { id, error });
  }
  return null;
}
