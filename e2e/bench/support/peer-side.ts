// Each alternative runs in a process of its own, so that its hooks slow nothing else.
import { fileURLToPath } from "node:url";
import { Process } from "../../support/processes";
import type { Load, Rate } from "./measure";
import type { NewStore } from "./stores";

export type Peer = "dbos" | "langgraph";
export interface PeerJob extends Load {
  databaseUrl: string;
  poolSize: number;
}

/** Both libraries' own. */
const DEFAULT_POOL_SIZE = 10;
const LARGEST_POOL_SIZE = 80;
const NO_TELEMETRY = {
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING: undefined,
  LANGCHAIN_TRACING_V2: "false",
  DBOS__CLOUD: "false",
};

async function runPeer(peer: Peer, job: PeerJob): Promise<Rate[]> {
  const program = fileURLToPath(new URL(`../peers/${peer}.ts`, import.meta.url));
  const child = new Process(["--import", "tsx", program, JSON.stringify(job)], {
    env: NO_TELEMETRY,
  });
  const [, rates = ""] = await child.printed(/^(\[\{.*\}\])$/m);
  await child.exited;
  return JSON.parse(rates) as Rate[];
}

/** It runs with its default pool and with a connection for each client, and keeps the better figure. */
export async function measurePeer(peer: Peer, newStore: NewStore, load: Load): Promise<Rate[]> {
  const wide = Math.min(Math.max(...load.clients, DEFAULT_POOL_SIZE), LARGEST_POOL_SIZE);
  const best = new Map<number, Rate>();
  for (const poolSize of new Set([DEFAULT_POOL_SIZE, wide])) {
    const databaseUrl = await newStore("postgresql");
    for (const rate of await runPeer(peer, { ...load, databaseUrl, poolSize }))
      if (rate.perSecond > (best.get(rate.clients)?.perSecond ?? 0)) best.set(rate.clients, rate);
  }
  return [...best.values()];
}
