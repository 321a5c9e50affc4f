// Installs Countersign outside the checkout in each of the three ways, and uses what was installed.
// The git URL is this checkout's, so it installs the last commit.
// Usage: node scripts/check-install.js [tarball] [sdk] [git]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { env, listeningAt, POLICY, run, tryOut, watchDemo } from "./try-out.js";

/** Versions that the adapters support, other than those that the checkout has under their own names. */
const PEERS = [
  ["ai", ["ai@7"]],
  ["langchain", ["@langchain/core@1.1", "@langchain/langgraph@1.0"]],
];

const checkout = process.cwd();
const scratch = mkdtempSync(join(tmpdir(), "countersign-install-"));

async function install(name, ...sources) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await run(project, ["npm", "install", "--no-audit", "--no-fund", ...sources]);
  return project;
}

const installedIn = (project) => join(project, "node_modules/countersign");

async function whileServing(project, cli, flags, work) {
  const server = spawn("node", [cli, "serve", "--port", "0", ...flags], {
    cwd: project,
    env,
    stdio: ["ignore", "pipe", 2],
  });
  const exited = once(server, "exit");
  try {
    await work(server);
  } finally {
    server.kill();
    await exited;
  }
}

/** Serves from `home`, and has an agent in `project` take one action to verified. */
async function use(project, home = installedIn(project)) {
  const cli = join(home, "bin/countersign.js");
  writeFileSync(join(project, "policy.yaml"), POLICY);
  const key = await run(project, ["node", cli, "key", "create", "--agent", "writer"]);
  await whileServing(project, cli, ["--policy", "policy.yaml"], async (server) =>
    tryOut(await listeningAt(server), key, project),
  );
}

function assertLacks(project, names) {
  for (const name of names)
    assert.ok(!existsSync(join(project, "node_modules", name)), `It brought ${name} along.`);
}

const WAYS = {
  async tarball() {
    const file = await run(checkout, ["npm", "pack", "--silent", "--pack-destination", scratch]);
    const project = await install("tarball", join(scratch, file));
    assertLacks(project, ["tsdown", "tailwindcss", "prisma", "@openai", "@langchain", "ai"]);
    await use(project);
    await whileServing(
      project,
      join(installedIn(project), "bin/countersign.js"),
      ["--demo"],
      watchDemo,
    );
  },
  async sdk() {
    const file = await run(checkout, ["node", "scripts/pack-sdk.js", scratch]);
    const project = await install("sdk", file);
    assertLacks(project, ["next", "@prisma", "@openai", "@langchain", "ai"]);
    await use(project, checkout);
    for (const [adapter, peers] of PEERS) {
      const beside = await install(peers[0].replaceAll(/\W/g, "-"), file, ...peers);
      await run(beside, ["node", "--input-type=module", "-e", `import "countersign/${adapter}"`]);
    }
  },
  git: async () => use(await install("git", `git+${pathToFileURL(checkout)}`)),
};

try {
  const asked = process.argv.slice(2);
  for (const name of asked.length > 0 ? asked : Object.keys(WAYS)) {
    assert.ok(name in WAYS, `"${name}" is not one of ${Object.keys(WAYS).join(", ")}.`);
    await WAYS[name]();
    console.log(`${name}: installed, and took an action to verified.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
