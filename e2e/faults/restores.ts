// An operator who puts back a backup that is a few seconds old, and does what the gate asks before lifting its halt.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isOpen } from "../../lib/contract/actions/states";
import { backUp, restore } from "../support/backups";
import { signIn } from "../support/client";
import { PASSWORD } from "../support/gate";
import { dropRemoved } from "./archive";
import { readStore } from "./collect";
import type { Stored } from "./record";
import type { Stage } from "./stage";
import type { Task } from "./tasks";
import { GATEWAY_TOOLS } from "./terms";

const AGAIN_MS = 1000;
const PATIENCE_MS = 120_000;

/** Through a balancer that loses messages, and servers that may be paused. */
async function untilDone(what: string, attempt: () => Promise<unknown> | unknown): Promise<void> {
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await sleep(AGAIN_MS)) {
    const [tried] = await Promise.allSettled([attempt()]);
    if (tried.status === "fulfilled" && tried.value) return;
  }
  throw new Error(`After a restore, the campaign could not ${what}.`);
}

function taskOf({ key, events: [proposed] }: Stored): Task[] {
  if (proposed?.type !== "proposed" || GATEWAY_TOOLS.includes(proposed.envelope.tool)) return [];
  if (proposed.unexplained) return [];
  const { tool, args } = proposed.envelope;
  return [
    { key, tool, args, run: { traceId: proposed.run?.traceId }, delayMs: 0, copies: 1 } as Task,
  ];
}

/** The store forgets whatever happens during `meanwhile`. */
export async function restoreStore(stage: Stage, meanwhile: () => Promise<unknown>): Promise<void> {
  const { databaseUrl, folder, servers, agents, balancer, admin, accounts, gateways } = stage;
  const [file, backedUpAt] = [join(folder, "backup"), Date.now()];
  await backUp(databaseUrl, file);
  await meanwhile();

  stage.handingOut.paused = true;
  await Promise.all(servers.map((server) => server.stop()));
  const lost = await readStore(stage);
  await restore(databaseUrl, file);
  rmSync(file);
  const { stored } = await readStore(stage);
  stage.removed = stored.filter(({ removed }) => removed);
  await dropRemoved(databaseUrl);
  const ended = new Set(stored.filter(({ state }) => !isOpen(state)).map(({ key }) => key));
  const restored = { ...lost, backedUpAt, at: Date.now(), liftedAt: Infinity };
  stage.restores.push(restored);
  await Promise.all(servers.map((server) => server.restart()));

  for (const { email, api } of accounts) {
    await untilDone(`sign ${email} in`, async () =>
      Object.assign(api.headers, (await signIn(balancer.url, email, PASSWORD)).headers),
    );
  }
  // The worst case: each call whose end the store has forgotten is made again, whether or not it has run.
  const forgotten = lost.stored.filter(({ key }) => !ended.has(key)).flatMap(taskOf);
  const give = (task: Task, n: number) => agents[n % agents.length]?.give(task);
  await untilDone("have the agents resume", () => {
    const since = balancer.acknowledgements.filter(({ at }) => at > restored.at);
    const proposed = new Set(
      [...stored, ...since.map(({ request }) => request)].map(({ key }) => key),
    );
    const left = forgotten.filter(({ key }) => !proposed.has(key));
    left.forEach(give);
    return left.length === 0 && (gateways?.haveResumed(restored.at) ?? true);
  });

  restored.liftedAt = Date.now();
  await untilDone("lift the halt", async () => {
    const [halt] = (await admin.get("halts")).body.items;
    return !halt || (await admin.delete(`halts/${halt.id}`, {})).status === 200;
  });
  // Some agents will have given up waiting.
  forgotten.forEach(give);
  stage.handingOut.paused = false;
}
