import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { postgresPrograms, startCluster } from "./postgres";

declare module "vitest" {
  interface ProvidedContext {
    clusterUrl: string | null;
    scratch: string;
  }
}

export default async function setup(project: TestProject) {
  const wanted = postgresPrograms() !== undefined || process.env.CI === "true";
  if (!wanted)
    console.warn("PostgreSQL's server programs are not installed, so its tests are skipped.");
  const cluster = wanted ? await startCluster(["max_connections=300"]) : null;
  const scratch = mkdtempSync(join(tmpdir(), "countersign-test-"));
  project.provide("clusterUrl", cluster?.url ?? null);
  project.provide("scratch", scratch);
  return async () => {
    await cluster?.stop();
    rmSync(scratch, { recursive: true, force: true });
  };
}
