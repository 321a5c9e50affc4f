// Lets a client of 2026-07-28 use a server that speaks only the revisions before it.
import { LATEST_PROTOCOL_VERSION, SERVER_INFO_META_KEY } from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "../contract/values/json";
import { ENVELOPE, typed, type Message } from "../sdk/mcp/messages";

export const STATELESS_REVISION = "2026-07-28";

const clientInfo = { name: "countersign", version: "1" };

/** The gateway's own connection declares no capabilities, so the server sends it no questions. */
export const OWN_HANDSHAKE = {
  protocolVersion: LATEST_PROTOCOL_VERSION,
  capabilities: {},
  clientInfo,
};
export const OWN_META = {
  [ENVELOPE.revision]: STATELESS_REVISION,
  [ENVELOPE.capabilities]: {},
  [ENVELOPE.client]: clientInfo,
};

export function withoutEnvelope(message: Message): Message {
  const { params } = message;
  if (!isJsonObject(params?._meta)) return message;
  const own = Object.entries(params._meta).filter(
    ([key]) => !Object.values(ENVELOPE).includes(key),
  );
  return { ...message, params: { ...params, _meta: Object.fromEntries(own) } };
}

/**
 * Turns a handshake's result into a `server/discover` result, without features that need a session,
 * such as subscriptions.
 */
export function discovered({ capabilities, instructions, serverInfo }: JsonObject): JsonObject {
  const offered = ["tools", "prompts", "resources", "completions"].filter(
    (name) => name in Object(capabilities),
  );
  return typed("server/discover", {
    supportedVersions: [STATELESS_REVISION],
    capabilities: Object.fromEntries(offered.map((name) => [name, {}])),
    ...(instructions !== undefined && { instructions }),
    ...(serverInfo !== undefined && { _meta: { [SERVER_INFO_META_KEY]: serverInfo } }),
  });
}
