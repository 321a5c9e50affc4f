import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Countersign } from "../sdk";
import type { RunningServer } from "../server/http/server";
import { play } from "./agents";
import { signInColleague, type Colleague } from "./colleague";
import { startDatabase } from "./database/database";
import { admitByLinks, COLLEAGUE, VISITOR } from "./furnish";
import { makePast } from "./past/past";
import { createProject } from "./project/files";
import { projectTools } from "./project/tools";
import { CHORES } from "./scenes/chores";
import { feedJob, JOBS } from "./scenes/jobs";
import { MISLED } from "./scenes/misled";
import { QUERIES } from "./scenes/queries";
import type { Scene } from "./scenes/scene";
import { TICKETS } from "./scenes/tickets";
import { TRANSFERS } from "./scenes/transfers";
import { newTicket } from "./scenes/trickle";
import { NON_IDEMPOTENT_TOOL } from "./shop/operations";
import { startShop, type Shop } from "./shop/shop";
import { readMailLog, shopTools, type DemoTool } from "./tools";
import { traceTo } from "./tracing";

const OPENING_GAP_MS = 250;
const TRICKLE_GAP_MS = 45_000;
const MOST_APPROVALS = 10;

interface Demo {
  signInLink: string;
  shopUrl: string;
  /** Starts nothing more. Runs under way end with the process. */
  stop(): Promise<void>;
}

/** Opens the shop, and gives an empty store its people, keys, policy and past. */
export async function prepareDemo(databaseUrl: string, policy: string) {
  const shop = await startShop();
  const source = policy.replaceAll("https://shop.example", shop.url);
  const sampleUntil = Date.now();
  return { shop, sampleUntil, ...(await makePast(databaseUrl, source, shop.past, sampleUntil)) };
}

/** Sets the agents to work, on a server of the prepared store. `scratch` is the coding agent's folder. */
export async function startDemo(
  server: RunningServer,
  { shop, agentKeys, observerKey }: Awaited<ReturnType<typeof prepareDemo>>,
  { scratch, withDatabase }: { scratch: string; withDatabase: boolean },
): Promise<Demo> {
  const { url, services, access } = server;
  shop.trust(url, services.publicUrl);
  await admitByLinks(services);
  const colleague = await signInColleague(server, COLLEAGUE);
  createProject(scratch);
  const inShop = { tools: shopTools(shop.url) };
  const inProject = { tools: projectTools(scratch), context: { cwd: scratch, root: scratch } };
  const inDatabase = { tools: {} as Record<string, DemoTool> };
  const placeOf = (agent: string) => ({ coder: inProject, analyst: inDatabase })[agent] ?? inShop;
  traceTo(url, agentKeys);

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const { signal } = stopping;
  const onError = (err: unknown) => {
    if (!signal.aborted) services.log.warn({ err }, "a demo agent met a fault");
  };
  const gateFor = (key: string) => new Countersign({ url, key });
  const workerOf = (agent: Scene["agent"]) =>
    gateFor(agentKeys[agent]).work(placeOf(agent).tools, { interval: "2s", onError });
  const watchers = [
    ...(["support", "operations", "coder"] as const).map(workerOf),
    gateFor(observerKey).observe("send_email", readMailLog(shop.url), { onError }),
  ];

  async function stage(scene: Scene): Promise<void> {
    const gate = gateFor(agentKeys[scene.agent]);
    const last = (await play(scene, { gate, ...placeOf(scene.agent), signal })).at(-1);
    if (last && scene.colleague) await colleague.decide(last, scene.colleague);
  }
  const director = { stage: (scene: Scene) => stage(scene).catch(onError), signal };
  /** It takes seconds, for which the rest of the demo does not wait. */
  async function openDatabase(): Promise<void> {
    const { readOnlyUrl, tools } = await startDatabase();
    process.env.COUNTERSIGN_SECRET_DATABASE = readOnlyUrl;
    inDatabase.tools = tools;
    watchers.push(workerOf("analyst"));
    for (const scene of QUERIES) await director.stage(scene);
  }
  const work = [
    ...(withDatabase ? [openDatabase()] : []),
    openTheDay(director),
    publishFeeds(director),
    retryTooSoon(director, colleague),
    takeTickets(director, shop, colleague),
  ];
  for (const loop of work) loop.catch(onError);

  return {
    signInLink: await access.signInLink(VISITOR),
    shopUrl: shop.url,
    async stop() {
      stopping.abort();
      // Not awaited: a worker may be stuck at the jammed printer.
      for (const watcher of watchers) void watcher.stop();
      await shop.close();
    },
  };
}

interface Director {
  stage: (scene: Scene) => Promise<void>;
  signal: AbortSignal;
}

async function openTheDay({ stage, signal }: Director): Promise<void> {
  for (const scene of [...JOBS, ...TICKETS, ...MISLED, ...TRANSFERS, ...CHORES]) {
    void stage(scene);
    await sleep(OPENING_GAP_MS, undefined, { signal });
  }
}

async function publishFeeds({ stage, signal }: Director): Promise<void> {
  for (let edition = 1; ; edition++) {
    // An edition that is blocked or halted ends at once, so the next one also waits its turn.
    await Promise.all([stage(feedJob(edition)), sleep(TRICKLE_GAP_MS, undefined, { signal })]);
  }
}

/** The first order was only slow, so the boxes come twice. */
async function retryTooSoon({ signal }: Director, colleague: Colleague): Promise<void> {
  const comment = "The supplier has not confirmed it. Send it again.";
  while (!(await colleague.retryLost(NON_IDEMPOTENT_TOOL, comment)))
    await sleep(2000, undefined, { signal });
}

async function takeTickets({ stage, signal }: Director, shop: Shop, colleague: Colleague) {
  for (let n = 1; ; n++) {
    await sleep(TRICKLE_GAP_MS, undefined, { signal });
    const roomForApproval = (await colleague.countApprovals()) < MOST_APPROVALS;
    await stage(newTicket(shop.books, n, roomForApproval));
  }
}
