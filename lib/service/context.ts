import { destination, pino, type Logger } from "pino";
import { openStore, type Store } from "../store/store";
import { openChanges, type Changes } from "./changes";

/** What every service stands on. */
export interface Context {
  store: Store;
  /** JSON lines on standard error. Arguments, results and secrets never go in. */
  log: Logger;
  changes: Changes;
  /** The origin that people and agents reach this store's servers at. */
  publicUrl: string;
  /** Aborted when the server begins to shut down, so that held requests are answered. */
  stopping: AbortController;
  close(): Promise<void>;
}

export interface ContextOptions {
  databaseUrl: string;
  publicUrl: string;
  log?: Logger;
}

export async function openContext(options: ContextOptions): Promise<Context> {
  const level = process.env.COUNTERSIGN_LOG_LEVEL || "info";
  const log = options.log ?? pino({ level }, destination(process.stderr.fd));
  const store = await openStore(options.databaseUrl);
  const changes = await openChanges(store.location, log);
  const stopping = new AbortController();
  return {
    store,
    log,
    changes,
    publicUrl: options.publicUrl,
    stopping,
    async close() {
      await changes.close();
      await store.close();
    },
  };
}
