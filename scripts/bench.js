// npm run bench -- NAME [flags]
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { run } from "./set-up.js";

const [name, ...flags] = process.argv.slice(2);
const names = readdirSync("e2e/bench").flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
if (!names.includes(name)) {
  console.error(`Name a benchmark: npm run bench -- ${names.join(" | ")}`);
  process.exit(1);
}

const quietly = { stdout: process.stderr };
if (name === "lifecycle" && !existsSync("e2e/bench/node_modules/.package-lock.json")) {
  console.error("Installing the alternatives that it runs beside Countersign.");
  run("npm ci --prefix e2e/bench --ignore-scripts --no-audit --no-fund --loglevel=error", quietly);
}
run("npm run -s build:server", quietly);

const args = ["--import", "tsx", `e2e/bench/${name}.ts`, ...flags];
process.exit(spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1);
