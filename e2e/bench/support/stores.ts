import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDatabase, startCluster, type Cluster } from "../../support/postgres";

export const STORE_NAMES = { sqlite: "SQLite", postgresql: "PostgreSQL" };
export type StoreKind = keyof typeof STORE_NAMES;
export const STORE_KINDS = Object.keys(STORE_NAMES) as StoreKind[];
export type NewStore = (kind: StoreKind) => Promise<string>;

/** `newStore` gives an empty store. Those on PostgreSQL share one cluster, with its default durability. */
export async function withStores(work: (newStore: NewStore) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  let cluster: Cluster | undefined;
  async function remove(): Promise<void> {
    await cluster?.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  // PostgreSQL leaves the process group, so it would outlive an interrupted run.
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => void remove().finally(() => process.exit(1)));
  try {
    await work(async (kind) => {
      if (kind === "sqlite") return `file:${join(mkdtempSync(join(folder, "s-")), "store.db")}`;
      cluster ??= await startCluster();
      return createDatabase(cluster.url);
    });
  } finally {
    await remove();
  }
}
