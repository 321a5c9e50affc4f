import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startDestination } from "../../support/destination";
import { startGateProcess, type GateProcess } from "../../support/gate";
import { caller } from "./http";
import { fullPath, lifecyclePolicy, shortPath } from "./lifecycles";
import { measureRates, type Load } from "./measure";
import { memoryOf } from "./memory";

/** V8 hands back what start-up used only after it has been quiet for about twenty seconds. */
const SETTLE_MS = 30_000;
const PATHS = { short: "completed", full: "verified" };
export type Path = keyof typeof PATHS;

/** One path against a new server process. The server is killed before its store is counted. */
export async function measureCountersign(databaseUrl: string, path: Path, load: Load) {
  const destination = await startDestination();
  const gate = await startGateProcess(databaseUrl, lifecyclePolicy(destination.url));
  try {
    const agent = caller(gate.url, (await gate.agent()).headers);
    const reviewer = caller(gate.url, gate.admin.headers);
    const started = memoryOf(gate.server)?.now;
    const idle = await idleMemory(gate);

    const { rates, total } = await measureRates(load, (n) =>
      path === "short" ? shortPath(agent, n) : fullPath({ agent, reviewer, destination }, n),
    );
    const peak = memoryOf(gate.server)?.peak;

    await gate.server.kill();
    const stored = await gate.context.store.db.action.count({ where: { state: PATHS[path] } });
    assert.equal(stored, total, "The store does not hold every lifecycle that was counted.");
    return { rates, total, memory: [started, idle, peak] };
  } finally {
    await gate.close();
    await destination.close();
  }
}

/** With the console loaded. Undefined if that has not been built. */
async function idleMemory({ admin, server }: GateProcess): Promise<number | undefined> {
  if ((await admin.get("/approvals")).status !== 200) return undefined;
  await sleep(SETTLE_MS);
  return memoryOf(server)?.now;
}
