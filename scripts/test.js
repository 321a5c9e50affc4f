import "../bin/node-version.js";
import { spawnSync } from "node:child_process";
import { build, install, run } from "./set-up.js";

const succeeds = (command) => spawnSync(command, { shell: true, stdio: "ignore" }).status === 0;

function findChromium() {
  if (process.env.COUNTERSIGN_CHROMIUM || succeeds("chromium --version")) return;
  console.error("Installing Chromium for the browser tests.");
  if (succeeds("npx playwright install chromium")) return;
  if (process.getuid?.() === 0 && succeeds("apt-get update && apt-get install -y chromium")) return;
  console.error("Cannot install Chromium. Put it on PATH, or name it in COUNTERSIGN_CHROMIUM.");
  process.exit(1);
}

install();
build();
findChromium();
run("npx vitest run");
run("npx playwright test");
