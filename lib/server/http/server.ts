import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Logger } from "pino";
import { createAccess } from "../access/access";
import { wasSilent } from "../db/postgres";
import type { Clock } from "../runtime/clock";
import { JOBS } from "../jobs";
import { pushServices } from "../notices/push-services";
import { saveAddress } from "../runtime/address.store";
import { openContext } from "../runtime/context";
import { runJobs } from "../runtime/job";
import { createServices, prepareStore, type Services } from "../services";
import { configuredSlack } from "../slack/configuration";
import { createApp } from "./app";
import { dated } from "./dated";
import { securityHeaders } from "./headers";
import { listen } from "./listen";
import { isApiPath, servePage } from "./pages";

const DRAIN_MS = 10_000;
const STORE_SILENCE_MS = 10_000;
const TRIES_AT_START = 6;

export interface ServerOptions {
  databaseUrl: string;
  host: string;
  port: number;
  /** Its address behind a proxy. */
  publicUrl?: string;
  log?: Logger;
  clock?: Clock;
  sampleUntil?: number;
}

export interface RunningServer {
  /** Where it listens. */
  url: string;
  services: Services;
  access: Awaited<ReturnType<typeof createAccess>>;
  /** Stops taking requests, answers the ones under way, and closes the store. */
  close(): Promise<void>;
}

/** One process on one port: Hono answers the API, and Next.js the rest. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { server, url } = await listen(options.host, options.port);
  const starting = (_: IncomingMessage, response: ServerResponse) =>
    response.writeHead(503, { "retry-after": "1" }).end();
  server.on("request", starting);
  try {
    const running = await serve(server, { ...options, publicUrl: options.publicUrl ?? url });
    server.off("request", starting);
    return { url, ...running };
  } catch (error) {
    server.close();
    throw error;
  }
}

/** A step of the start can wait for a lock that a slow server holds. Each is safe to take again. */
async function patiently<T>(log: Logger, step: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await step();
    } catch (err) {
      if (!wasSilent(err) || tries === TRIES_AT_START) throw err;
      log.warn({ err }, "the start is waiting for the store");
    }
  }
}

async function serve(server: Server, options: ServerOptions & { publicUrl: string }) {
  const slackApp = configuredSlack();
  // A mistake in the list stops the start, and not the first push.
  pushServices();
  const context = await openContext({ ...options, silenceMs: STORE_SILENCE_MS });
  const { log } = context;
  await patiently(log, () => prepareStore(context));
  await patiently(log, () => saveAddress(context.store.db, options.publicUrl));
  const services = createServices(context);
  await patiently(log, () => context.lineage.follow());
  const access = await patiently(log, () => createAccess(services));
  const answerApi = getRequestListener(dated(createApp(services, access).fetch, context.clock));
  const headers = securityHeaders(options.publicUrl);
  services.slack.configure(slackApp);
  services.sweeper.checkAtOnce();
  const stopJobs = runJobs(services, JOBS);
  services.gate.onChange(({ action }) => {
    const {
      id,
      state,
      reason,
      envelope: { agent, tool },
    } = action;
    log.debug({ action: id, agent, tool, state, reason }, "an action changed");
  });

  server.on("request", (request, response) => {
    // A client that never pauses would otherwise keep its connection, and the server, open.
    if (!server.listening) response.setHeader("connection", "close");
    if (isApiPath(request.url ?? "")) {
      response.setHeaders(headers.api);
      void answerApi(request, response);
      return;
    }
    response.setHeaders(headers.pages);
    servePage(request, response).catch((err: unknown) => {
      log.error({ err }, "cannot serve the console");
      response.statusCode = 500;
      response.end("The console cannot be served. Has `npm run build` been run?");
    });
  });

  async function release(): Promise<void> {
    await stopJobs();
    await context.close();
  }

  async function close(): Promise<void> {
    log.info("stopping");
    const drained = drain(server);
    services.stopping.abort();
    await drained;
    // What was acknowledged is already durable, so a store that hangs is not waited for.
    await Promise.race([release(), sleep(DRAIN_MS, undefined, { ref: false })]);
  }
  let closing: Promise<void> | undefined;
  return { services, access, close: () => (closing ??= close()) };
}

/** Stops listening, and resolves once the requests under way have been answered or given up on. */
async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const closeIdle = setInterval(() => server.closeIdleConnections(), 20);
  const giveUp = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await closed;
  clearInterval(closeIdle);
  clearTimeout(giveUp);
}
