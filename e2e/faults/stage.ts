// Starts everything that a campaign plays with, and takes it down again.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { client } from "../support/client";
import { startGate } from "../support/gate";
import { freePort } from "../support/ports";
import { startCluster } from "../support/postgres";
import { CLI, Process } from "../support/processes";
import { startRelay } from "../support/relay";
import { createAgent } from "./agents";
import { keepRemoved } from "./archive";
import { startBalancer } from "./balancer";
import { createClock } from "./clock";
import { startDestination } from "./destination";
import type { Dice } from "./dice";
import { startGateways } from "./gateways";
import type { Restore, Stored } from "./record";
import { startReviewers } from "./reviewers";
import { buildWithout, type Safeguard } from "./safeguards";
import { EDITIONS, policySource, TIMING, type Edition, type Timing } from "./terms";
import { Victim } from "./victim";

const REVIEWERS = ["first-reviewer", "second-reviewer", "third-reviewer"];
export const STALLED_AFTER_MS = 180_000;
export const SERVERS = { sqlite: 1, postgresql: 3 };

export interface Setting {
  store: keyof typeof SERVERS;
  without?: Safeguard;
  /** A scene has one agent, one reviewer and no gateways, and does not wait for the watch. */
  scene?: { timing: Timing };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;
type Defer = (undo: () => unknown) => void;

/** The keys of the tasks that have been given out and not finished. */
export const unfinishedOn = ({ agents, gateways }: Stage): string[] =>
  [...agents, gateways].flatMap((agent) => [...(agent?.unfinished.keys() ?? [])]);

/** False if it is still not so after this long. */
export async function until({ signal }: Stage, isSo: () => unknown, ms = STALLED_AFTER_MS) {
  for (const giveUpAt = Date.now() + ms; !(await isSo()); await sleep(20)) {
    signal.throwIfAborted();
    if (Date.now() > giveUpAt) return false;
  }
  return true;
}

/** False if they stall first. */
export const untilUnfinished = (most: number, stage: Stage) =>
  until(stage, () => !stage.handingOut.paused && unfinishedOn(stage).length <= most);

/** Makes the people and keys through a server of its own, which is gone before the campaign begins. */
async function enrol(databaseUrl: string, policy: string, publicUrl: string, cast: number) {
  const gate = await startGate(databaseUrl, policy);
  const behindBalancer = ({ headers }: { headers: Record<string, string> }) =>
    client(publicUrl, { ...headers, origin: publicUrl });
  try {
    const people = await Promise.all(REVIEWERS.slice(0, cast).map((name) => gate.person(name)));
    const keys = await Promise.all(Array.from({ length: cast }, () => gate.agent("clerk")));
    return {
      admin: { email: gate.admin.email, api: behindBalancer(gate.admin) },
      people: people.map((person) => ({ email: person.email, api: behindBalancer(person) })),
      keys: keys.map(({ key }) => key),
      gatewayKeys: {
        gateway: (await gate.gateway()).key,
        agent: (await gate.agent("clerk", "edge")).key,
      },
    };
  } finally {
    await gate.close();
  }
}

export async function setStage(
  { store, without, scene }: Setting,
  { dice, defer, abort }: { dice: Dice; defer: Defer; abort: AbortController },
) {
  const crashed = (error: Error) => abort.abort(error);
  /** How many agents, and how many reviewers. */
  const cast = scene ? 1 : REVIEWERS.length;
  const timing = scene?.timing ?? TIMING;
  const folder = mkdtempSync(join(tmpdir(), "countersign-faults-"));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  const cli = without ? buildWithout(without, folder) : CLI;
  const cluster = store === "postgresql" ? await startCluster() : null;
  defer(() => cluster?.stop());
  const databaseUrl = cluster?.url ?? `file:${join(folder, "store.db")}`;

  const ports = await Promise.all(Array.from({ length: SERVERS[store] }, freePort));
  const clock = createClock(folder);
  const destination = await startDestination(dice, clock.steps, timing);
  defer(destination.close);
  const balancer = await startBalancer(dice, ports);
  defer(balancer.close);
  const policyOf = (edition: Edition) => policySource(edition, destination.url, timing);
  const { admin, people, keys, gatewayKeys } = await enrol(
    databaseUrl,
    policyOf(EDITIONS[0]),
    balancer.url,
    cast,
  );

  await keepRemoved(databaseUrl);

  const relay = cluster && (await startRelay(databaseUrl));
  defer(() => relay?.close());
  const env = {
    ...clock.env,
    COUNTERSIGN_DATABASE_URL: relay?.url ?? databaseUrl,
    COUNTERSIGN_PUBLIC_URL: balancer.url,
  };
  const servers = ports.map((port) => {
    const spawn = () =>
      new Process([...clock.flags, cli, "serve", "--port", String(port)], { env });
    return new Victim(spawn, (server) => server.printed(/listening on/), crashed);
  });
  const agentEnv = {
    COUNTERSIGN_URL: balancer.url,
    DESTINATION_URL: destination.url,
    PATIENCE_MS: String(timing.patienceMs),
  };
  const agents = keys.map((key) => createAgent({ ...agentEnv, COUNTERSIGN_KEY: key }, crashed));
  const victims = [...servers, ...agents.map(({ process }) => process)];
  defer(() => Promise.all(victims.map((victim) => victim.stop())));
  await Promise.all(victims.map((victim) => victim.restart()));

  const gateways = scene
    ? null
    : await startGateways({
        folder,
        gate: balancer.url,
        destination: destination.url,
        keys: gatewayKeys,
        crashed,
      });
  defer(() => gateways?.close());
  defer(() => Promise.all(gateways?.processes.map((victim) => victim.stop()) ?? []));
  await Promise.all(gateways?.processes.map((victim) => victim.restart()) ?? []);

  const reviewers = startReviewers(dice, people, destination);
  defer(reviewers.stop);
  return {
    scene,
    signal: abort.signal,
    policyOf,
    databaseUrl,
    clock,
    cluster,
    destination,
    balancer,
    relay,
    folder,
    admin: admin.api,
    accounts: [admin, ...people],
    restores: [] as Restore[],
    /** What retention had removed before the latest backup. Every later timeline shares these. */
    removed: [] as Stored[],
    handingOut: { paused: false },
    servers,
    agents,
    gateways,
    reviewers,
  };
}
