import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { postgresPrograms } from "../demo/database/cluster";
import { prepareDemo, startDemo } from "../demo/demo";
import { withStarter } from "../policy/starters/starters";
import { startServer, type ServerOptions } from "../server/http/server";
import { packagePath } from "../server/package-path";
import type { Serving } from "./serving";

export async function serveDemo(address: Omit<ServerOptions, "databaseUrl">): Promise<Serving> {
  const folder = passingFolder();
  const databaseUrl = `file:${join(folder, "countersign.db")}`;
  const policy = readFileSync(packagePath("lib", "demo", "policy.yaml"), "utf8");
  const withDatabase = postgresPrograms() !== undefined;
  const prepared = await prepareDemo(databaseUrl, withDatabase ? withAnalyst(policy) : policy);
  const { shop, sampleUntil } = prepared;
  const server = await startServer({ ...address, databaseUrl, sampleUntil }).catch(
    async (error: unknown) => {
      await shop.close();
      throw error;
    },
  );
  const demo = await startDemo(server, prepared, {
    scratch: join(folder, "project"),
    withDatabase,
  });
  return {
    url: server.url,
    links: [
      `Sign in to the demo with this one-time link:\n  ${demo.signInLink}`,
      `See what its agents change in the shop:\n  ${demo.shopUrl}`,
    ],
    close: () => demo.stop().then(() => server.close()),
  };
}

function withAnalyst(policy: string): string {
  const added = withStarter(policy, "postgresql", "analyst");
  if (!added.ok) throw new Error(`The demo cannot be set up: ${added.cause}`);
  return added.value;
}

/** The shop is in memory, so a store that outlived it would describe a shop that is gone. */
function passingFolder(): string {
  const parent = resolve(".countersign");
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(parent, "demo-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
