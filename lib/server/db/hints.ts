import type { Client } from "pg";
import type { Location } from "./location";
import { clientConfig, enterSchema } from "./postgres";

/** Channels belong to the database, whose other schemas may hold other stores. */
const CHANNEL = "SELECT 'countersign_' || hashtext(current_schema()) AS name";
const RECONNECT_MS = 1000;

/** Short messages between the servers of one store. They can be lost, so whoever relies on one also polls. */
interface Hints {
  send(payload: string): Promise<void>;
  close(): Promise<void>;
}

interface Listener {
  hint(payload: string): void;
  /** The connection is back; hints sent meanwhile are gone. */
  resumed(): void;
  fault(error: unknown): void;
}

export async function openHints(location: Location, listener: Listener): Promise<Hints | null> {
  if (location.dialect === "sqlite") return null;
  const { url } = location;
  const pg = await import("pg");
  let channel = "";
  let client: Client | null = null;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  async function connect(): Promise<void> {
    const fresh = new pg.Client(clientConfig(url));
    fresh.on("error", (error) => listener.fault(error));
    fresh.on("notification", ({ payload }) => listener.hint(payload ?? ""));
    fresh.once("end", () => {
      client = null;
      if (!closed) retry = setTimeout(() => void connect(), RECONNECT_MS);
    });
    try {
      await fresh.connect();
      await enterSchema(fresh, url);
      channel = (await fresh.query<{ name: string }>(CHANNEL)).rows[0]?.name ?? "";
      await fresh.query(`LISTEN ${fresh.escapeIdentifier(channel)}`);
      client = fresh;
      listener.resumed();
    } catch (error) {
      listener.fault(error);
    }
    if (closed || !client) await fresh.end();
  }

  await connect();
  return {
    async send(payload) {
      await client?.query("SELECT pg_notify($1, $2)", [channel, payload]).catch((error) => {
        // Closing cuts off the hint under way.
        if (!closed) throw error;
      });
    },
    async close() {
      closed = true;
      clearTimeout(retry);
      await client?.end();
    },
  };
}
