// npm run faults -- [flags]
import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { InvalidArgumentError, Option, program } from "commander";
import { runCampaign, storeOf, type Plan } from "./campaign";
import { check } from "./checker";
import { SAFEGUARDS } from "./safeguards";
import { SCENES } from "./scenes";
import { SERVERS } from "./stage";
import { summarise } from "./summary";

const atLeast = (least: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, at least ${least}.`);
};

const plan = program
  .name("npm run faults --")
  .addOption(
    new Option("--store <kind>", "PostgreSQL gets three servers")
      .choices(Object.keys(SERVERS))
      .default("sqlite"),
  )
  .option("--seed <n>", "chooses the tasks, faults and decisions", atLeast(0), randomInt(1e6))
  .option("--actions <n>", "how many tasks, each of one action or more", atLeast(1), 10_000)
  .option(
    "--faults <n>",
    "how many kills, pauses, crashes, clock steps, publishes, restores and lost commits",
    atLeast(0),
    100,
  )
  .option("--rate <n>", "actions started each second, at most", atLeast(1), 45)
  .addOption(
    new Option("--without <safeguard>", "cut it out of a copy of the build").choices(
      Object.keys(SAFEGUARDS),
    ),
  )
  .addOption(
    new Option("--scene <safeguard>", "play only the few calls that need it")
      .choices(Object.keys(SCENES))
      .conflicts(["store", "seed", "actions", "faults", "rate"]),
  )
  .parse()
  .opts<Plan>();

const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => interrupted.abort(new Error("The campaign was interrupted.")));

const { seed, scene, without } = plan;
const store = storeOf(plan);
const cut = without ? `, without the ${without} safeguard` : "";
console.log(
  `${scene ? `The ${scene} scene` : `Seed ${seed}`}, ${SERVERS[store]} × server on ${store}${cut}`,
);
const startedAt = Date.now();
const seconds = () => Math.round((Date.now() - startedAt) / 1000);
function progress(tasks: number): void {
  if (tasks % 1000 === 0) console.log(`${tasks} tasks handed out, in ${seconds()} s`);
}
const campaign = await runCampaign({ ...plan, progress }, interrupted);
const violations = check(campaign.record);
console.log(summarise(campaign, violations));
console.log(`\n${violations.length} violations, in ${seconds()} s`);

if (violations.length > 0) {
  const file = `test-results/faults-${store}-${scene ?? seed}.json`;
  mkdirSync("test-results", { recursive: true });
  writeFileSync(file, JSON.stringify(violations, null, 2));
  console.log(`Their histories are in ${file}`);
  process.exitCode = 1;
}
