import "../bin/node-version.js";
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { build, install, run } from "./set-up.js";

const { all } = parseArgs({ options: { all: { type: "boolean" } } }).values;

const succeeds = (command) => spawnSync(command, { shell: true, stdio: "ignore" }).status === 0;

function findChromium() {
  if (process.env.COUNTERSIGN_CHROMIUM || succeeds("chromium --version")) return;
  console.error("Installing Chromium for the browser tests.");
  if (succeeds("npx playwright install chromium")) return;
  if (process.getuid?.() === 0 && succeeds("apt-get update && apt-get install -y chromium")) return;
  console.error("Cannot install Chromium. Put it on PATH, or name it in COUNTERSIGN_CHROMIUM.");
  process.exit(1);
}

await Promise.all([install(), build()]);
findChromium();
run(all ? "npx vitest run" : "npx vitest run --mode quick");
run(all ? "npx playwright test" : "npx playwright test --grep @quick");
if (!all) console.log("That was the quick suite. `npm test -- --all` runs every test.");
