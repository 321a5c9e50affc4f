import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Logger } from "pino";
import { openContext } from "../service/context";
import { createServices, startJobs, type Services } from "../service/services";
import { createAccess } from "./access";
import { createApp, isApiPath } from "./app";
import { listen } from "./listen";
import { createPages } from "./pages";

const DRAIN_MS = 10_000;

const SECURITY_HEADERS = new Map([
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  ["referrer-policy", "same-origin"],
]);

export interface ServerOptions {
  databaseUrl: string;
  host: string;
  port: number;
  /** Its address behind a proxy. */
  publicUrl?: string;
  log?: Logger;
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

async function serve(server: Server, options: ServerOptions & { publicUrl: string }) {
  const context = await openContext(options);
  const services = createServices(context);
  const access = await createAccess(services);
  const answerApi = getRequestListener(createApp(services, access).fetch);
  const pages = createPages();
  const jobs = startJobs(services);

  server.on("request", (request, response) => {
    response.setHeaders(SECURITY_HEADERS);
    if (isApiPath(request.url ?? "")) {
      response.setHeader("cache-control", "no-store");
      void answerApi(request, response);
      return;
    }
    pages.handle(request, response).catch((err: unknown) => {
      context.log.error({ err }, "cannot serve the console");
      response.statusCode = 500;
      response.end("The console cannot be served. Has `npm run build` been run?");
    });
  });

  async function close(): Promise<void> {
    const closed = once(server.close(), "close");
    services.stopping.abort();
    const closeIdle = setInterval(() => server.closeIdleConnections(), 20);
    const giveUp = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await closed;
    clearInterval(closeIdle);
    clearTimeout(giveUp);
    await Promise.all([pages.close(), ...jobs.map((job) => job.stop())]);
    await context.close();
  }
  return { services, access, close };
}
