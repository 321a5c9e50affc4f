import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";

/** A client may reuse a connection just as it is closed, so closing is left to the clients. */
const KEEP_ALIVE_MS = 3_600_000;

interface App {
  fetch(request: Request): Response | Promise<Response>;
}

/** Serves an app on a free port of this machine. */
export async function serveOnLoopback(app: App) {
  const answer = getRequestListener((request) => app.fetch(request));
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    (...exchange) => void answer(...exchange),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
