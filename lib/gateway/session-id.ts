// A session's id contains its handshake, so that any gateway can resume the session. The id is
// signed with the agent's key and the server's name, so it is invalid for any other agent or
// server.
import { createHmac, randomUUID } from "node:crypto";
import type { JsonObject } from "../contract/values/json";

const LONGEST = 4096;

interface Holder {
  key: string;
  server: string;
}

const signed = ({ key, server }: Holder, payload: string) =>
  `${payload}.${createHmac("sha256", key).update(`${server} ${payload}`).digest("base64url")}`;

/** Null if the handshake is too large for a header. */
export function newSessionId(holder: Holder, params: JsonObject = {}): string | null {
  const { protocolVersion, capabilities, clientInfo } = params;
  const { name, version } = Object(clientInfo) as JsonObject;
  const handshake = { protocolVersion, capabilities, clientInfo: { name, version } };
  const payload = Buffer.from(JSON.stringify([randomUUID(), handshake])).toString("base64url");
  return payload.length > LONGEST ? null : signed(holder, payload);
}

export function handshakeIn(holder: Holder, id: string): JsonObject | null {
  const [payload = ""] = id.split(".");
  if (id !== signed(holder, payload)) return null;
  return (JSON.parse(Buffer.from(payload, "base64url").toString()) as [string, JsonObject])[1];
}
