import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { openStore, type Db, type Store, type StoreOptions } from "../db/store";
import { beginChain } from "./change-log.store";
import { gateName } from "../../contract/http/gate-name";
import { giveWay } from "./turns";
import { openChanges, type Changes } from "./changes";
import { systemClock, type Clock } from "./clock";
import { LineageWatch } from "./lineage-watch";
import { createLog } from "./log";
import { followProxySettings } from "./proxy";

/** What every service stands on. */
export interface Context {
  store: Store;
  clock: Clock;
  /** JSON lines on standard error. Arguments, results and secrets never go in. */
  log: Logger;
  changes: Changes;
  lineage: LineageWatch;
  /** The origin that people and agents reach this store's servers at. */
  publicUrl: string;
  /** `COUNTERSIGN_NAME`, which every notice carries. */
  name: string | null;
  /** In the demo: what the store holds from before this time is sample history. */
  sampleUntil?: number;
  /** Aborted when the server begins to shut down, so that held requests are answered. */
  stopping: AbortController;
  /** What higher subjects do about a change to policy or people, inside its transaction. */
  consequences: { readAhead(): Promise<void>; follow(tx: Db): Promise<void> }[];
  /** For what a service has opened besides. */
  onClose(close: () => Promise<void>): void;
  close(): Promise<void>;
}

interface ContextOptions extends StoreOptions {
  databaseUrl: string;
  publicUrl: string;
  log?: Logger;
  clock?: Clock;
  sampleUntil?: number;
}

export async function openContext(options: ContextOptions): Promise<Context> {
  const log = options.log ?? createLog();
  const name = gateName(process.env);
  await followProxySettings();
  const store = await openStore(options.databaseUrl, { ...options, beforeQuery: giveWay });
  const clock = options.clock ?? systemClock;
  await beginChain(store, clock.now());
  const changes = await openChanges(store.location, log);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const closers: (() => Promise<void>)[] = [];
  return {
    store,
    clock,
    log,
    changes,
    lineage: new LineageWatch(),
    publicUrl: options.publicUrl,
    name,
    sampleUntil: options.sampleUntil,
    stopping,
    consequences: [],
    onClose: (close) => void closers.push(close),
    async close() {
      for (const close of closers) await close();
      await changes.close();
      await store.close();
    },
  };
}
