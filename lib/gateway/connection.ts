// One process of a local server, or one session with a remote one.
import { isJsonObject, type JsonObject } from "../contract/values/json";
import { redact } from "../contract/values/redact";
import {
  ENVELOPE,
  ErrorReply,
  isEnveloped,
  lineOf,
  messageIn,
  RPC,
  type Message,
} from "../sdk/mcp/messages";
import { reachServer } from "../sdk/mcp/remote-wire";
import { Upstream } from "../sdk/mcp/upstream";
import { startServer } from "../sdk/mcp/wire";
import { withTimeout } from "../sdk/time";
import { GATEWAY_LIMITS } from "./limits";
import { discovered, OWN_HANDSHAKE, OWN_META, withoutEnvelope } from "./revisions";
import type { Server } from "./servers-file";

export interface Connection {
  upstream: Upstream;
  /** The server's answer to `initialize` or to `server/discover`. */
  greeting: JsonObject;
  /** Whether requests of 2026-07-28 are translated for a server that speaks an older revision. */
  translates: boolean;
  close(why?: string): void;
}

/** Hears what the server sends unasked: notifications, and requests of its own. */
type Hear = (message: Message) => void;

const GRACE_MS = 2000;

/**
 * Connects in the revision of the client's handshake, or in 2026-07-28 if there is no handshake.
 */
export async function connect(
  server: Server,
  handshake: JsonObject | null,
  hear: Hear,
): Promise<Connection> {
  if (handshake) return shakeHands(server, handshake, hear);
  if (!server.needsHandshake) {
    const connection = await open(server, hear, false);
    const { discovery } = GATEWAY_LIMITS;
    const { result } = await greet(connection, "server/discover", { _meta: OWN_META }, discovery);
    if (Array.isArray(result?.supportedVersions)) return { ...connection, greeting: result };
    connection.close();
  }
  const connection = await shakeHands(server, null, hear);
  server.needsHandshake = true;
  return { ...connection, greeting: discovered(connection.greeting) };
}

async function shakeHands(server: Server, handshake: JsonObject | null, hear: Hear) {
  const connection = await open(server, hear, handshake === null);
  const params = handshake ?? OWN_HANDSHAKE;
  const reply = await greet(connection, "initialize", params, GATEWAY_LIMITS.handshake);
  if (!reply.result) {
    connection.close();
    throw new ErrorReply(reply);
  }
  connection.upstream.send({ method: "notifications/initialized" });
  return { ...connection, greeting: reply.result };
}

type Opened = Omit<Connection, "greeting">;

const greet = (connection: Opened, method: string, params: JsonObject, ms: number) =>
  withTimeout(ms, undefined, (late) => {
    late.onabort = () => connection.close(`The MCP server did not answer in ${ms / 1000} s.`);
    return connection.upstream.request(method, params);
  });

async function open(server: Server, hear: Hear, translates: boolean): Promise<Opened> {
  const upstream = new Upstream((message) => {
    const allowed = server.takesRoots ? message : withoutRoots(message);
    if (!upstream.closed.aborted)
      wire.send(lineOf(translates ? withoutEnvelope(allowed) : allowed));
  });
  const isFlood = floodMeter();
  const listener = {
    mostBytes: GATEWAY_LIMITS.messageBytes,
    hear(line: string) {
      if (upstream.closed.aborted) return;
      const message = messageIn(redact(line, server.credentials()));
      const { id, method } = message;
      if (upstream.take(message)) return;
      if (isFlood(line)) return close("The MCP server sent too much, and was cut off.");
      if (method === undefined) return;
      const unwanted = translates || (method === "roots/list" && !server.takesRoots);
      if (id === undefined || !unwanted) return hear(message);
      const error = { code: RPC.methodNotFound, message: `This client has no ${method}.` };
      upstream.send(method === "ping" ? { id, result: {} } : { id, error });
    },
  };
  const { place } = server;
  const wire = await ("url" in place ? reachServer(place, listener) : startServer(place, listener));
  void Promise.allSettled([wire.ended]).then(() => upstream.close());

  function close(why?: string): void {
    upstream.close(why);
    wire.kill(why ? "SIGKILL" : "SIGTERM");
    setTimeout(() => wire.kill("SIGKILL"), GRACE_MS).unref();
  }
  return { upstream, translates, close };
}

function floodMeter() {
  const { ms, messages, bytes } = GATEWAY_LIMITS.unasked;
  let since = { at: -Infinity, messages: 0, bytes: 0 };
  return (line: string): boolean => {
    if (performance.now() > since.at + ms) since = { at: performance.now(), messages: 0, bytes: 0 };
    since.messages += 1;
    since.bytes += line.length;
    return since.messages > messages || since.bytes > bytes;
  };
}

/**
 * Removes the client's `roots` capability. The filesystem server lets roots replace its allowed
 * folders, so a client could otherwise open any folder on the gateway's machine.
 */
function withoutRoots(message: Message): Message {
  const { method, params } = message;
  if (!params) return message;
  const lacking = (holder: JsonObject, key: string) => {
    const { roots, ...rest } = isJsonObject(holder[key]) ? holder[key] : {};
    return { ...holder, [key]: rest };
  };
  if (method === "initialize") return { ...message, params: lacking(params, "capabilities") };
  if (!isEnveloped(params)) return message;
  const _meta = lacking(params._meta as JsonObject, ENVELOPE.capabilities);
  return { ...message, params: { ...params, _meta } };
}
