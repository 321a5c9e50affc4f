// Every connection to a PostgreSQL store is set up here, so that all read its URL alike.
import { Socket } from "node:net";
import type { ClientBase, ClientConfig, PoolConfig } from "pg";

/** pg checks the certificate in these modes, but warns that its next version will not. */
const VERIFIED_MODES = /([?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/;

/** Every other value of the setting already does. */
const WAIT_FOR_DISK = `SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off'`;

const SILENT = "the database stopped answering";
const SILENT_STEPS = 10;

/** The database may only be busy, or the query may have been waiting for another server's lock. */
export const wasSilent = (error: unknown): boolean =>
  error instanceof Error && error.message.includes(SILENT);

const parametersOf = (url: string) => new URLSearchParams(/\?(.*)/.exec(url)?.[1]);

/** The schema that the URL asks for. Without one, the role's search path decides. */
export const namedSchema = (url: string): string | null => parametersOf(url).get("schema") || null;

export function clientConfig(url: string): ClientConfig {
  const asPsql = parametersOf(url).get("uselibpqcompat") === "true";
  const connectionString = asPsql ? url : url.replace(VERIFIED_MODES, "$1verify-full");
  return { connectionString, connectionTimeoutMillis: 5000 };
}

/** Settings are made by queries, because PgBouncer refuses them as start-up parameters. */
export async function enterSchema(client: ClientBase, url: string): Promise<void> {
  const schema = namedSchema(url);
  if (schema) await client.query(`SET search_path = ${client.escapeIdentifier(schema)}`);
}

export function poolConfig(url: string, silenceMs?: number, settings?: string): PoolConfig {
  return {
    ...clientConfig(url),
    // The queries of a transaction share its connection, and only so does pg let them overlap.
    pipeline: true,
    ...(silenceMs && droppedWhenSilent(silenceMs)),
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it
    async onConnect(client) {
      await enterSchema(client, url);
      await client.query(WAIT_FOR_DISK);
      if (settings) await client.query(settings);
      if (silenceMs) await client.query(`SET idle_in_transaction_session_timeout = ${silenceMs}`);
    },
  };
}

/**
 * Each end drops a connection on which the other has gone silent, so that neither a hung database
 * nor a frozen server holds anyone up for long. pg's own `query_timeout` would not do: it hands the
 * connection back to the pool with its transaction still open.
 */
const droppedWhenSilent = (ms: number) => ({
  idleTimeoutMillis: ms / 2,
  stream: () => watchedSocket(ms),
});

/**
 * Silence is counted in steps, and a step that ends late still counts as one. A process that has
 * been paused or starved runs its timers before it reads what has come meanwhile, so a single timer
 * would take the process's own lateness for the database's.
 */
function watchedSocket(ms: number): Socket {
  const socket = new Socket();
  let [traffic, steps] = [0, 0];
  const timer = setInterval(() => {
    const now = socket.bytesRead + socket.bytesWritten;
    steps = now === traffic ? steps + 1 : 0;
    traffic = now;
    if (steps === SILENT_STEPS) socket.destroy(new Error(SILENT));
  }, ms / SILENT_STEPS).unref();
  return socket.on("close", () => clearInterval(timer));
}
