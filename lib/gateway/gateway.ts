// The gateway: it holds the servers' credentials, and serves each server at /mcp/NAME to agents that hold none.
import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { AGENT_KEY_HEADER } from "../contract/http/gateway";
import { ActionsApi } from "../sdk/http/actions-api";
import { isGateError, messageOf } from "../sdk/errors";
import type { Message } from "../sdk/mcp/messages";
import { refuseUnknown } from "../sdk/mcp/screen";
import { pause } from "../sdk/time";
import { Catalogue } from "./catalogue";
import { startReading } from "./evidence";
import { readMessage, refused, refuseOldRevision, refuseStranger, rpcResponse } from "./incoming";
import { startLateWork } from "./late-work";
import { GATEWAY_LIMITS } from "./limits";
import type { Parties } from "./link";
import { Reports } from "./reports";
import { readRunHeaders } from "./run-headers";
import type { Server } from "./servers-file";
import { failureOf } from "./session";
import { handshakeIn, newSessionId } from "./session-id";
import { Sessions } from "./sessions";
import { passTraces, TRACE_PATHS } from "./traces";

interface GatewayOptions extends Pick<Parties, "waits" | "warn"> {
  /** The names that it answers to, besides this machine's own. */
  hosts: string[];
}

const SESSION_HEADER = "mcp-session-id";

export const keyOf = ({ headers }: Request): string | undefined =>
  /^Bearer +([!-~]{1,200}) *$/i.exec(headers.get("authorization") ?? "")?.[1];

export async function openGateway(servers: Server[], { hosts, waits, warn }: GatewayOptions) {
  const own = new ActionsApi({});
  const catalogue = new Catalogue(servers);
  await checkOwnKey(own, warn);
  await listAll(catalogue, warn);
  const sessions = new Sessions();
  const reading = startReading(own, catalogue, onceAMinute(warn, "Evidence cannot be read"));
  const lateWork = startLateWork(own, catalogue, onceAMinute(warn, "Late work cannot be run"));
  const reports = new Reports(own, catalogue, onceAMinute(warn, "Servers cannot be reported"));
  void reports.keepSending();
  const answersTo = [...localhostAllowedHostnames(), ...hosts];

  async function answer(http: Request, delivered: Promise<boolean>): Promise<Response> {
    const stranger = refuseStranger(http, answersTo);
    if (stranger) return stranger;
    const { pathname } = new URL(http.url);
    if (pathname === "/healthz") return Response.json({ ok: true });
    const key = keyOf(http);
    if (!key) return refused(401, 'Send an agent\'s key as "Authorization: Bearer KEY".');
    if (TRACE_PATHS.includes(pathname)) return passTraces(http, own, key);
    const server = catalogue.at(pathname);
    if (!server) return refused(404, "There is no server at this address.");
    if (!["GET", "POST", "DELETE"].includes(http.method)) return refused(405, "Use POST.");
    const posted = http.method === "POST" ? await readMessage(http) : refuseOldRevision(http);
    if (posted instanceof Response) return posted;
    const named = readRunHeaders(http);
    if (named instanceof Response) return named;
    const { message = {}, era = "legacy" } = posted ?? {};

    const holder = { key, server: server.name };
    const begins = era === "legacy" && message.method === "initialize";
    const given = begins ? newSessionId(holder, message.params) : http.headers.get(SESSION_HEADER);
    const id = era === "modern" ? `/${server.name}` : given;
    if (!id && begins) return refused(413, "The client's capabilities are too large.");
    if (!id) return refused(posted ? 400 : 405, "Begin with initialize, and send Mcp-Session-Id.");
    const handshake = era === "modern" ? null : handshakeIn(holder, id);
    if (era === "legacy" && (!handshake || sessions.hasEnded(id)))
      return refused(404, "There is no such session.");

    const agent = new ActionsApi({}, { [AGENT_KEY_HEADER]: key });
    const isRequest = message.id !== undefined && message.method !== undefined;
    // A cancellation must get through even while the gate is down.
    const asksNothing = posted && !isRequest && sessions.find(key, id);
    const stopped = asksNothing ? null : await refuseUnlessAdmitted(agent, message);
    if (stopped) return stopped;
    const unknown = isRequest && refuseUnknown(message);
    // To an older client, a 404 says that its session is gone.
    if (unknown) return rpcResponse(era === "modern" ? 404 : 200, { ...unknown, id: message.id });
    if (http.method === "DELETE") {
      sessions.end(key, id);
      return new Response(null, { status: 200 });
    }

    const parties = { server, catalogue, reports, own, agent, waits, warn };
    const session = sessions.open(key, id, parties, handshake);
    if (!session) return refused(429, `A key has ${GATEWAY_LIMITS.sessions} sessions at most.`);
    if (!posted) return session.listen(http);
    if (!isRequest) {
      session.notify(message);
      return new Response(null, { status: 202 });
    }
    const around = { ...named, ...(handshake && { session: id }) };
    const response = await session.request({ http, message, era, around, delivered });
    if (begins) response.headers.set(SESSION_HEADER, id);
    return response;
  }

  return {
    answer: (http: Request, delivered: Promise<boolean>) =>
      answer(http, delivered).catch((error: unknown) => {
        if (!http.signal.aborted) warn(`A request failed: ${messageOf(error)}`);
        return refused(500, "The gateway met a fault, which is in its log.");
      }),
    async close(): Promise<void> {
      void reading.stop();
      reports.stop();
      const drained = Promise.race([lateWork.stop(), pause(GATEWAY_LIMITS.drain)]);
      await Promise.all([sessions.close(), drained]);
      catalogue.close();
    },
  };
}

/** Every request is put to the gate, so that a revoked key, or a gate that is down, stops it. */
async function refuseUnlessAdmitted(agent: ActionsApi, message: Message): Promise<Response | null> {
  try {
    await agent.listed([]);
    return null;
  } catch (error) {
    if (isGateError(error, "unauthenticated")) return refused(401, error.message);
    if (isGateError(error, "forbidden")) return refused(403, error.message);
    const reply = failureOf(message, messageOf(error));
    return rpcResponse(reply.result ? 200 : 503, { ...reply, id: message.id });
  }
}

/**
 * Stops the start if the gate refuses the gateway's key. A gate that is down only earns a warning.
 */
async function checkOwnKey(own: ActionsApi, warn: Parties["warn"]): Promise<void> {
  try {
    await own.lateWork({ servers: [], undoTools: [] });
  } catch (error) {
    if (isGateError(error, "unauthenticated", "forbidden"))
      throw new Error(
        `COUNTERSIGN_KEY must be made with "countersign key create --gateway NAME". ${error.message}`,
      );
    warn(messageOf(error));
  }
}

/**
 * Lists every server's tools at the start, and throws if two share a name. A server that is down or
 * slow is listed later.
 */
async function listAll(catalogue: Catalogue, warn: Parties["warn"]): Promise<void> {
  const clashes: string[] = [];
  const listed = catalogue.servers.map((server) =>
    catalogue.list(server).then(
      (tools) => clashes.push(...catalogue.enter(server, tools)),
      (error: unknown) => warn(`${server.name}: ${messageOf(error)}`),
    ),
  );
  await Promise.race([Promise.all(listed), pause(GATEWAY_LIMITS.discovery)]);
  if (clashes.length === 0) return;
  catalogue.close();
  throw new Error(clashes.join("\n"));
}

function onceAMinute(warn: Parties["warn"], what: string) {
  let quietUntil = 0;
  return (error: unknown) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + 60_000;
    warn(`${what}: ${messageOf(error)}`);
  };
}
