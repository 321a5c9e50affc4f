// A destination on loopback that stores JSON by path and counts how often it is really changed.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Returns true if it has answered the request itself. */
type Interceptor = (
  request: IncomingMessage,
  response: ServerResponse,
) => boolean | Promise<boolean>;

export type Destination = Awaited<ReturnType<typeof startDestination>>;

export async function startDestination() {
  const documents = new Map<string, unknown>();
  const writes: { path: string; body: unknown }[] = [];
  const reads: string[] = [];
  const interceptors = new Map<string, Interceptor>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    if (request.method === "GET") reads.push(path);
    for (const [prefix, intercept] of interceptors) {
      if (`${request.method} ${path}`.startsWith(prefix) && (await intercept(request, response)))
        return;
    }
    if (request.method !== "GET")
      apply(path, request.method === "DELETE" ? undefined : await json(request));
    const found = documents.has(path) || request.method === "DELETE";
    response.writeHead(found ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(documents.get(path) ?? {}));
  }

  function apply(path: string, body: unknown): void {
    writes.push({ path, body });
    if (body === undefined) documents.delete(path);
    else documents.set(path, body);
  }

  const server = createServer(
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    documents,
    writes,
    reads,
    /** Makes a change, as a request that has landed would. */
    apply,
    /** Makes a change over HTTP, as a tool would. With no body it deletes. */
    async write(path: string, body?: unknown): Promise<unknown> {
      const method = body === undefined ? "DELETE" : "PUT";
      return (await fetch(url + path, { method, body: JSON.stringify(body) })).json();
    },
    /** How many changes were made under a path. */
    effects: (prefix = "/") => writes.filter(({ path }) => path.startsWith(prefix)).length,
    /** Takes over requests that begin like "GET /refunds/", until the function it returns is called. */
    intercept(prefix: string, interceptor: Interceptor) {
      interceptors.set(prefix, interceptor);
      return () => interceptors.delete(prefix);
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
