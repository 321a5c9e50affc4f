// Uses a server as a new user would, however it was installed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const POLICY = `
version: 1
agents: { writer: { tools: [save] } }
tools:
  save: { impact: reversible, verify: { executor: true, expect: [evidence.body == args.text] } }
`;

const AGENT = `
import { readFile, writeFile } from "node:fs/promises";
import { Countersign } from "countersign/sdk";

const verify = async () => ({ status: 200, body: await readFile("note.txt", "utf8") });
const save = new Countersign().guard("save", ({ text }) => writeFile("note.txt", text), { verify });
console.log((await save({ text: "Hello" })).state);
`;

// A user's shell has neither a store of the tests' nor the variables of the npm script that runs this.
const isInherited = ([name]) =>
  !/^(COUNTERSIGN_|npm_(?!config_)|npm_config_local_prefix)/.test(name);
export const env = Object.fromEntries(Object.entries(process.env).filter(isInherited));

/** Resolves with the last line that the command printed. */
export async function run(cwd, [command, ...args], variables = {}) {
  const { stdout } = await promisify(execFile)(command, args, {
    cwd,
    env: { ...env, ...variables },
  });
  return stdout.trim().split("\n").at(-1);
}

async function printed(server, pattern) {
  for await (const line of createInterface(server.stdout)) {
    const found = pattern.exec(line)?.[1];
    if (found) return found;
  }
  throw new Error(`The server ended before it printed ${pattern}.`);
}

export const listeningAt = (server) => printed(server, /listening on (\S+)/);

/** Signs in to a demo, and waits until one of its agents asks for an approval. */
export async function watchDemo(server) {
  const link = await printed(server, /^ +(http\S+)/);
  const { headers } = await fetch(link, { redirect: "manual" });
  const cookie = headers.getSetCookie().map((line) => line.split(";")[0]);
  const waiting = new URL("/api/v1/actions?state=awaiting_approval", link);
  for (let seconds = 0; seconds < 120; seconds++) {
    const response = await fetch(waiting, { headers: { cookie: cookie.join("; ") } });
    if ((await response.json()).items.length > 0) return;
    await sleep(1000);
  }
  throw new Error("None of the demo's agents asked for an approval.");
}

async function fetchText(url) {
  const response = await fetch(url);
  assert.equal(response.status, 200, url);
  return response.text();
}

/** Has an agent in `project` take one action to verified, and loads the console. */
export async function tryOut(url, key, project) {
  writeFileSync(join(project, "agent.js"), AGENT);
  const agent = { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key };
  assert.equal(await run(project, ["node", "agent.js"], agent), "verified");
  const page = await fetchText(`${url}/sign-in`);
  const assets = page.match(/\/_next\/static\/[^"\\]+\.(js|css)/g);
  assert.ok(assets, "The sign-in page names no scripts or styles.");
  for (const asset of new Set(assets)) await fetchText(url + asset);
  assert.match(await fetchText(`${url}/countersign.py`), /def guard/);
  return page;
}
