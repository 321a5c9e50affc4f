// How long one caller's work holds up a small agent, and how much memory it takes.
import { mkdtempSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { program } from "commander";
import { startGateProcess } from "../support/gate";
import { openScene } from "../teams/scene";
import { widened } from "./stalls/by-hand";
import { commandCases } from "./stalls/commands";
import { floodCases } from "./stalls/floods";
import { largestPolicy } from "./stalls/largest";
import { routeCases } from "./stalls/routes";
import { PROBE, startWatch } from "./stalls/watch";
import { someOf } from "./support/flags";
import { percentile } from "./support/measure";
import { figure, printMachine, printTable } from "./support/report";
import { STORE_KINDS, STORE_NAMES, withStores, type StoreKind } from "./support/stores";

const TARGET = { ratio: 50, megabytes: 256 };
const QUIET_MS = 2000;
/** The first needs a Slack app, and the second a store with no admin. Neither takes any bulk. */
const ONLY_REFUSED = ["POST /api/console/slack/codes", "POST /api/console/setup"];

const { stores, only } = program
  .name("npm run bench -- stalls")
  .addOption(someOf("--stores", STORE_KINDS))
  .option("--only <pattern>", "just the cases whose names match this regular expression")
  .parse()
  .opts<{ stores: StoreKind[]; only?: string }>();

const cases = [...routeCases, ...commandCases, ...floodCases].filter(({ name }) =>
  new RegExp(only ?? "", "i").test(name),
);

async function startProbed(databaseUrl: string, source: string, _clock: unknown, env: object) {
  const gate = await startGateProcess(databaseUrl, source, {
    env: { ...env, NODE_OPTIONS: `--import ${PROBE}` },
  });
  return { ...gate, services: gate.context };
}

async function measure(databaseUrl: string) {
  const scene = await openScene(databaseUrl, startProbed);
  const folder = mkdtempSync(join(tmpdir(), "countersign-stalls-"));
  const { gate, outsiders } = scene;
  const policy = widened(JSON.parse(scene.source));
  scene.shop.documents.set("/entries", []);
  Object.assign(scene, { databaseUrl, folder, usualSource: JSON.stringify(policy) });
  const { headers } = outsiders["other agent"];
  await gate.publish(scene.usualSource);
  const watch = startWatch(gate.server, { url: gate.url, headers, tool: "ping" });
  try {
    await sleep(QUIET_MS);
    const quiet = percentile((await watch.beside(() => sleep(QUIET_MS))).waits, 0.5);
    await scene.plant("open", ["waiting"]);
    const results = new Map(cases.map(({ name }) => [name, {}]));
    for (const size of ["usual", "limit"]) {
      scene.subjects.hidden = [];
      scene.source = size === "usual" ? scene.usualSource : largestPolicy(policy);
      await gate.publish(scene.source);
      await scene.restore();
      for (const { name, only = size, prepare, changes } of cases) {
        scene.clock.at = Date.now();
        if (only !== size) continue;
        const began = performance.now();
        try {
          const job = await prepare(scene, size);
          if (!job) continue;
          const { waits, ...measured } = await watch.beside(job);
          results.get(name)[size] = { ...measured, ratio: Math.max(...waits) / quiet };
          if (measured.result >= 300 && !ONLY_REFUSED.includes(name))
            throw new Error(`it was answered ${measured.result}`);
        } catch (error) {
          console.log(`${name} could not be measured: ${error.message}`);
          process.exitCode = 1;
        }
        if (changes) await scene.restore();
        const seconds = figure((performance.now() - began) / 1000, 1);
        // The scene keeps what is written through `process.stderr`.
        writeSync(
          2,
          `${seconds} s, ${size}: ${[name, ...cellsOf(results.get(name)[size])].join(" | ")}\n`,
        );
      }
    }
    return { quiet, results: [...results].filter(([, { limit }]) => limit) };
  } finally {
    await watch.stop();
    await scene.close();
    rmSync(folder, { recursive: true });
  }
}

const ratioOf = (measured) => (measured ? `${figure(measured.ratio)}×` : "");
const cellsOf = (it) =>
  it
    ? [
        ratioOf(it),
        figure(it.stretch),
        it.added === null ? "" : figure(it.added),
        String(it.result),
      ]
    : [];
const misses = ({ ratio, added }) => ratio > TARGET.ratio || added > TARGET.megabytes;

printMachine();
await withStores(async (newStore) => {
  for (const store of stores) {
    const { quiet, results } = await measure(await newStore(store));
    results.sort(([, a], [, b]) => b.limit.ratio - a.limit.ratio);
    printTable([
      [STORE_NAMES[store], "Usual", "At its limit", "Stretch, ms", "Added MB", "Answer"],
      ...results.map(([name, { usual, limit }]) => [name, ratioOf(usual), ...cellsOf(limit)]),
    ]);
    const missed = results.filter(([, sizes]) => Object.values(sizes).some(misses));
    console.log(
      `\nThe small agent's quiet median is ${figure(quiet, 1)} ms. ${missed.length} of ${results.length} cases held it up for over ${TARGET.ratio} times that, or added over ${TARGET.megabytes} MB.`,
    );
    if (missed.length > 0) process.exitCode = 1;
  }
});
