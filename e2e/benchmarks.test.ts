// No suite runs the benchmarks, so nothing else would notice that one imports what has gone.
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { Process } from "./support/processes";

const files = readdirSync("e2e/bench").filter((file) => file.endsWith(".ts"));

it.for(files)("loads the benchmark %s", async (file) => {
  const benchmark = new Process(["--import", "tsx", `e2e/bench/${file}`, "--help"]);
  expect(await benchmark.exited, benchmark.stderr).toBe(0);
  expect(benchmark.stdout).toContain(`Usage: npm run bench -- ${file.replace(".ts", "")}`);
});
