import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** The end-to-end files that `npm test` runs. Each takes a few seconds at most, and needs no other program. */
const QUICK = [
  "e2e/layout.test.ts",
  "e2e/access/{routes,sends,sign-in}.test.ts",
  "e2e/cases/{allowances,approval,doubt,input,inquiry,leaks,precedence}.test.ts",
  "e2e/cases/{races,second-time,shared-target,stream,whose-effect}.test.ts",
  "e2e/docs/{links,steps}.test.ts",
  "e2e/insights/{figures,overview}.test.ts",
  "e2e/operations/{metrics,migrations,projections}.test.ts",
  "e2e/runs/{finding-actions,list}.test.ts",
  "e2e/sdk/guard.test.ts",
  "e2e/sensitive/masking.test.ts",
  "e2e/teams/visibility.test.ts",
];

/** These register OpenTelemetry, replace fetch's dispatcher, or listen for warnings that come only once. */
const ISOLATED = [
  "e2e/operations/postgresql.test.ts",
  "e2e/operations/proxy.test.ts",
  "e2e/runs/ingest.test.ts",
  "e2e/runs/pauses.test.ts",
  "e2e/sdk/ai-majors.test.ts",
];
const globalSetup = "e2e/support/global-setup.ts";

// Loading the modules afresh for each file would take longer than the tests do.
const unit = { name: "unit", include: ["{lib,components}/**/*.test.ts"], isolate: false };
const e2e = {
  name: "e2e",
  include: ["e2e/**/*.test.ts"],
  exclude: ["e2e/faults", "**/node_modules", ...ISOLATED],
  globalSetup,
  isolate: false,
  setupFiles: "e2e/support/between-files.ts",
};
const isolated = { name: "isolated", include: ISOLATED, globalSetup };
// A campaign's attempts time out in seconds, so it has the machine to itself.
const faults = { name: "faults", include: ["e2e/faults/*.test.ts"], sequence: { groupOrder: 1 } };

const quickSuite = [unit, { ...e2e, include: QUICK }];
const fullSuite = [unit, e2e, isolated, faults];

export default defineConfig(({ mode }) => ({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests spend much of their time waiting, so even two cores have room for two.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    expect: { poll: { timeout: 20_000, interval: 25 } },
    // Reading extra certificates would double the time that each Node takes to start.
    env: { COUNTERSIGN_LOG_LEVEL: "error", NODE_EXTRA_CA_CERTS: "" },
    projects: (mode === "quick" ? quickSuite : fullSuite).map((test) => ({ extends: true, test })),
  },
}));
