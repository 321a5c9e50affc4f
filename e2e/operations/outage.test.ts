import { execFileSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { locate } from "../../lib/server/db/location";
import { sql } from "../../lib/server/db/sql";
import { openStore } from "../../lib/server/db/store";
import type { Client } from "../support/client";
import { startGate, startGateProcess } from "../support/gate";
import { startCluster } from "../support/postgres";
import { startRelay } from "../support/relay";
import { newSqliteStore, onBothStores, onPostgres } from "../support/stores";
import { cli, rawSql } from "./raw-store";
import { claimNote, keepBusy, POLICY } from "./shop";

// The faults here are made on purpose, and their log would bury the report.
vi.stubEnv("COUNTERSIGN_LOG_LEVEL", "silent");

/** Has clients write all through an outage, and holds the store to what they were told. */
async function writeThrough(url: string, agent: Client, begin: () => unknown, end: () => unknown) {
  const acknowledged: string[] = [];
  const refusals: string[] = [];
  const stop = keepBusy(4, async () => {
    const { status, headers, body } = await claimNote(agent, { pad: "x".repeat(2000) });
    if (status === 200) acknowledged.push(body.action.id);
    else refusals.push(`${status} ${body.code}, retry after ${headers.get("retry-after")}`);
  });
  await expect.poll(() => acknowledged.length).toBeGreaterThan(4);
  await begin();
  await expect.poll(() => refusals.length, { timeout: 40_000 }).toBeGreaterThanOrEqual(4);
  await end();
  const before = acknowledged.length;
  await expect.poll(() => acknowledged.length, { timeout: 40_000 }).toBeGreaterThan(before + 8);
  await stop();

  expect(new Set(refusals)).toEqual(new Set(["503 unavailable, retry after 1"]));
  const stored = (await rawSql(url, `SELECT "id" FROM "Action"`)).map(({ id }) => id);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect((await cli(url, "audit", "verify")).stdout).toContain("no fault found");
}

const hasPrlimit = spawnSync("prlimit", ["--version"]).status === 0;

it.skipIf(!hasPrlimit)("a SQLite store that cannot grow gives 503, and recovers", async () => {
  const url = newSqliteStore();
  const gate = await startGateProcess(url, POLICY, { env: { COUNTERSIGN_LOG_LEVEL: "error" } });
  onTestFinished(gate.close);
  const limitFiles = (size: string) => () =>
    execFileSync("prlimit", [`--pid=${gate.server.child.pid}`, `--fsize=${size}:`]);
  await writeThrough(url, await gate.agent(), limitFiles("4096"), async () => {
    expect((await gate.admin.get("/healthz")).status).toBe(503);
    limitFiles("unlimited")();
  });
  expect((await gate.admin.get("/healthz")).status).toBe(200);
  expect(gate.server.stderr).toContain("the store failed");
});

it.skipIf(!hasPrlimit)("is not healthy while there is room only for small writes", async () => {
  const url = newSqliteStore();
  const gate = await startGateProcess(url, POLICY);
  onTestFinished(gate.close);
  const agent = await gate.agent();
  const size = statSync(`${locate(url).path}-wal`).size + 100_000;
  execFileSync("prlimit", [`--pid=${gate.server.child.pid}`, `--fsize=${size}:`]);
  expect((await claimNote(agent, { pad: "x".repeat(200_000) })).status).toBe(503);
  expect((await gate.admin.get("/healthz")).status).toBe(503);
});

onBothStores("a COMMIT that fails", (newStore) => {
  it("gives 503, and leaves the connection fit for the next", async () => {
    const url = await newStore();
    const gate = await startGate(url, POLICY);
    onTestFinished(gate.close);
    // Every statement succeeds, and the deferred key fails the COMMIT itself.
    const insert = `INSERT INTO "Trap" VALUES (0);`;
    const trigger = `CREATE TRIGGER "trap" AFTER INSERT ON "Event" FOR EACH ROW`;
    const trap = [
      `CREATE TABLE "Trap" ("id" INTEGER REFERENCES "Control" ("id") DEFERRABLE INITIALLY DEFERRED)`,
      ...(url.startsWith("file:")
        ? [`${trigger} BEGIN ${insert} END`]
        : [
            `CREATE FUNCTION "trap"() RETURNS TRIGGER LANGUAGE plpgsql AS $$ BEGIN ${insert} RETURN NULL; END $$`,
            `${trigger} EXECUTE FUNCTION "trap"()`,
          ]),
    ];
    const release = `DROP TRIGGER "trap" ${url.startsWith("file:") ? "" : `ON "Event"`}`;
    async function run(statements: string[]) {
      for (const statement of statements) await gate.services.store.db.$executeRawUnsafe(statement);
    }
    await writeThrough(
      url,
      await gate.agent(),
      () => run(trap),
      () => run([release]),
    );
  });
});

onPostgres("a lost database", (newStore) => {
  it("gives 503 while it is down, and recovers", async () => {
    const cluster = await startCluster();
    const gate = await startGate(cluster.url, POLICY);
    onTestFinished(() => gate.close().then(cluster.stop));
    await writeThrough(cluster.url, await gate.agent(), cluster.crash, async () => {
      expect((await gate.admin.get("/healthz")).status).toBe(503);
      expect((await gate.admin.get("actions")).status).toBe(503);
      await cluster.start();
    });
    expect((await gate.admin.get("actions")).status).toBe(200);
  }, 120_000);

  it("is not healthy while it can only be read", async () => {
    const url = await newStore();
    const gate = await startGate(url, POLICY);
    onTestFinished(gate.close);
    const setReadOnly = (to: string) =>
      rawSql(
        url,
        "SET default_transaction_read_only = off",
        `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET default_transaction_read_only = ${to}`,
        `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
          WHERE datname = current_database() AND pid <> pg_backend_pid()`,
      );
    const health = async () => (await gate.admin.get("/healthz")).status;
    await setReadOnly("on");
    await expect.poll(async () => (await gate.admin.get("actions")).status).toBe(200);
    expect([await health(), await health()]).toEqual([503, 503]);
    await setReadOnly("off");
    await expect.poll(health).toBe(200);
  });

  it("gives 503 while it is silent, and recovers", async () => {
    const url = await newStore();
    const relay = await startRelay(url);
    const gate = await startGate(relay.url, POLICY);
    onTestFinished(() => Promise.all([relay.close(), gate.close()]).then(() => undefined));
    await writeThrough(url, await gate.agent(), relay.freeze, relay.thaw);
  }, 120_000);

  it("is not what a process concludes from its own pause", async () => {
    const store = await openStore(await newStore(), { silenceMs: 2000 });
    onTestFinished(() => store.close());
    await store.prepared.$queryRaw(sql`SELECT 1`);
    const answer = store.prepared.$queryRaw(sql`SELECT 1 AS "one" FROM pg_sleep(0.5)`);
    await sleep(100);
    setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500));
    expect(await answer).toEqual([{ one: 1 }]);
  });

  it("is not what a starting server concludes from a long wait for a lock", async () => {
    const url = await newStore();
    const other = await openStore(url);
    onTestFinished(() => other.close());
    const waiting = `SELECT 1 FROM pg_locks WHERE NOT granted AND relation = '"Address"'::regclass
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
    const [starting] = await other.transaction(async (tx) => {
      await tx.$executeRaw`LOCK "Address"`;
      const gate = startGate(url, POLICY);
      // PostgreSQL keeps the first try in the queue, though its connection has gone.
      await expect
        .poll(() => rawSql(url, waiting), { timeout: 40_000, interval: 500 })
        .toHaveLength(2);
      return [gate];
    });
    const gate = await starting;
    onTestFinished(gate.close);
    expect((await gate.admin.get("/healthz")).status).toBe(200);
  });

  it("frees the locks of a server that has frozen inside a transaction", async () => {
    const url = await newStore();
    const [frozen, other] = [await openStore(url, { silenceMs: 2000 }), await openStore(url)];
    const bump = { where: { id: 1 }, data: { epoch: { increment: 1 } } };
    const stuck = frozen.transaction(async (tx) => {
      await tx.activeVersions.update(bump);
      await other.db.activeVersions.update(bump);
    });
    await expect(stuck).rejects.toMatchObject({ name: "StoreError" });
    expect(await other.db.activeVersions.findFirst()).toMatchObject({ epoch: 1 });
    await Promise.all([frozen.close(), other.close()]);
  });
});
