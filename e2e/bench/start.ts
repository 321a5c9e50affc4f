// How long a fresh clone takes to serve the demo, and what its idle server holds, beside the last release.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { packagePath } from "../../lib/server/package-path";
import { Process } from "../support/processes";
import { PRESENT, RELEASE } from "./support/builds";
import { measureIdleMemory } from "./support/countersign-side";
import { figure, printMachine, printTable } from "./support/report";

program.name("npm run bench -- start").parse();

const scratch = mkdtempSync(join(tmpdir(), "countersign-start-"));
const clones = [RELEASE, { name: PRESENT.name, commit: "HEAD" }].map(({ name, commit }) => {
  const folder = join(scratch, name);
  return { name, commit, folder, cli: join(folder, "bin", "countersign.js") };
});

/** Runs what `npm start -- --demo` does. Each clone has an empty npm cache, so that neither gains from the other. */
async function secondsToDemo({ commit, folder }: (typeof clones)[number]): Promise<number> {
  execFileSync("git", ["clone", "--quiet", "--no-checkout", packagePath(), folder]);
  execFileSync("git", ["checkout", "--quiet", "--detach", commit], { cwd: folder });
  const env = { npm_config_cache: `${folder}-cache`, npm_config_local_prefix: folder };
  const began = performance.now();
  const start = new Process(["scripts/start.js", "--demo", "--port", "0"], { cwd: folder, env });
  try {
    const [, url] = await start.printed(/listening on (\S+)/);
    assert.equal((await fetch(`${url}/sign-in`)).status, 200);
    return (performance.now() - began) / 1000;
  } finally {
    await start.kill("SIGINT");
  }
}

const row = (label: string, [then = NaN, now = NaN]: (number | undefined)[]) => [
  label,
  figure(then),
  figure(now),
  figure(now / then, 2),
];

printMachine();
try {
  const seconds = [];
  for (const clone of clones) seconds.push(await secondsToDemo(clone));
  const newStore = () => Promise.resolve(`file:${mkdtempSync(join(scratch, "store-"))}/store.db`);
  printTable([
    ["", ...clones.map(({ name }) => name), "Ratio"],
    row("From a fresh clone to the demo, s", seconds),
    row("Idle server with the console, MB", await measureIdleMemory(clones, newStore)),
  ]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
