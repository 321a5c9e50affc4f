// PostgreSQL as it is really deployed: in a schema of its own, behind a pooler, over TLS.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { openHints } from "../../lib/server/db/hints";
import { locate } from "../../lib/server/db/location";
import { openStore } from "../../lib/server/db/store";
import { startGate } from "../support/gate";
import { pgBouncer, startPgBouncer } from "../support/pgbouncer";
import { owner, startCluster } from "../support/postgres";
import { onPostgres, openForTest } from "../support/stores";
import { rawSql } from "./raw-store";
import { completeNote, POLICY } from "./shop";

const warnings = [];
process.on("warning", ({ message }) => warnings.push(message));

/** Runs an action through a gate, and says which schemas hold a store's tables. */
async function schemasAfterUse(url: string, direct = url) {
  const gate = await startGate(url, POLICY);
  onTestFinished(gate.close);
  await completeNote(await gate.agent());
  expect(await gate.services.store.db.action.count()).toBe(1);
  const rows = await rawSql(direct, "SELECT schemaname FROM pg_tables WHERE tablename = 'Action'");
  return rows.map(({ schemaname }) => schemaname);
}

onPostgres("a store in a schema", (newStore) => {
  it("is made where ?schema= says", async () => {
    expect(await schemasAfterUse(`${await newStore()}?schema=The%20Gate`)).toEqual(["The Gate"]);
  });

  it("follows the search path", async () => {
    const url = await newStore();
    await rawSql(url, "CREATE SCHEMA gate");
    expect(await schemasAfterUse(`${url}?options=-c%20search_path%3Dgate`)).toEqual(["gate"]);
  });

  it.each(["", "?schema=ROLE"])("needs no right outside its own schema (%s)", async (query) => {
    const [url, role] = [await newStore(), `role_${randomBytes(6).toString("hex")}`];
    await rawSql(url, `CREATE ROLE ${role} LOGIN`, `CREATE SCHEMA AUTHORIZATION ${role}`);
    const own = url.replace("postgres@", `${role}@`) + query.replace("ROLE", role);
    expect(await schemasAfterUse(own)).toEqual([role]);
  });

  it("shares neither rows nor hints with the store in the next schema", async () => {
    const url = await newStore();
    const [one, two] = [`${url}?schema=one`, `${url}?schema=two`];
    await (await openForTest(one)).db.group.create({ data: { name: "finance" } });
    expect(await (await openForTest(two)).db.group.count()).toBe(0);

    const heard = [];
    const listen = async (url, hint = (_) => undefined) => {
      const hints = await openHints(locate(url), { hint, resumed: () => {}, fault: hint });
      onTestFinished(hints.close);
      return hints;
    };
    await listen(two, (payload) => void heard.push(payload));
    await (await listen(one)).send("for one");
    await (await listen(two)).send("for two");
    await expect.poll(() => heard).toEqual(["for two"]);
  });

  it("is not begun beside the one that 0.1.0 made from the same URL", async () => {
    const url = await newStore();
    await rawSql(url, `CREATE TABLE "Migration" AS SELECT '0006_audit.sql' AS "name"`);
    await expect(openStore(`${url}?schema=gate`)).rejects.toThrow(
      "public holds one from version 0.1.0, which ignored ?schema=",
    );
  });

  it("says so when the search path leads nowhere", async () => {
    const url = `${await newStore()}?options=-c%20search_path%3Dnowhere`;
    await expect(openStore(url)).rejects.toThrow("name one with ?schema=NAME");
  });
});

onPostgres("a connection", (newStore) => {
  it("is closed under a hint without a fault, though a hint that is refused is one", async () => {
    const heard = [];
    const hear = (what) => void heard.push(what);
    const hints = await openHints(locate(await newStore()), {
      hint: () => {},
      resumed: () => {},
      fault: hear,
    });
    await expect(hints.send("x".repeat(8000))).rejects.toThrow("payload string too long");
    await Promise.all([hints.send("last words").catch(hear), hints.close()]);
    expect(heard).toEqual([]);
  });

  it.skipIf(!pgBouncer && !process.env.CI)("passes PgBouncer in session mode", async () => {
    const direct = await newStore();
    const pooler = await startPgBouncer(direct);
    onTestFinished(pooler.close);
    expect(await schemasAfterUse(`${pooler.url}?schema=gate`, direct)).toEqual(["gate"]);

    const store = await openStore(pooler.url, { silenceMs: 10_000 });
    onTestFinished(store.close);
    expect(await store.db.$queryRaw`SHOW idle_in_transaction_session_timeout`).toEqual([
      { idle_in_transaction_session_timeout: "10s" },
    ]);
  });

  it("takes queries that overlap in a transaction, and rolls them back together", async () => {
    const store = await openForTest(await newStore());
    // Prisma itself puts in order the queries that are started in one tick.
    const slowly = async (tx, name, index) => {
      await sleep(index * 5);
      await tx.$executeRaw`INSERT INTO "Group" SELECT ${name} FROM pg_sleep(0.1)`;
    };
    const add = (...names) =>
      store.transaction((tx) => Promise.all(names.map((name, index) => slowly(tx, name, index))));
    await add("a", "b", "c");
    await expect(add("d", "a", "e", "f")).rejects.toMatchObject({ name: "StoreError" });
    expect(await store.db.group.count()).toBe(3);
    expect(warnings).toEqual([]);
  });

  it("says that the server has no TLS", async () => {
    await expect(openStore(`${await newStore()}?sslmode=prefer`)).rejects.toThrow(
      "sslmode=disable",
    );
  });
});

onPostgres("TLS", () => {
  describe("with a private certificate", () => {
    let folder, cluster;
    beforeAll(async () => {
      folder = mkdtempSync(join(tmpdir(), "countersign-tls-"));
      const request = `req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1,DNS:localhost`;
      execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
      chmodSync(folder, 0o755);
      chownSync(join(folder, "key"), owner().uid ?? -1, owner().gid ?? -1);
      const files = [`ssl_cert_file=${folder}/cert`, `ssl_key_file=${folder}/key`];
      cluster = await startCluster(["ssl=on", ...files]);
    });
    afterAll(async () => {
      await cluster.stop();
      rmSync(folder, { recursive: true });
    });

    it("is refused under sslmode=require, with the ways out and no warning", async () => {
      await expect(openStore(`${cluster.url}?sslmode=require`)).rejects.toThrow(
        /certificate is not trusted .* sslrootcert=FILE .* sslmode=no-verify/,
      );
      expect(warnings).toEqual([]);
    });

    it.each([
      "sslmode=require&sslrootcert=FOLDER/cert",
      "sslmode=no-verify",
      "sslmode=require&uselibpqcompat=true",
    ])("is used under %s", async (query) => {
      const { db } = await openForTest(`${cluster.url}?${query.replace("FOLDER", folder)}`);
      const session = db.$queryRaw`SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
      expect(await session).toEqual([{ ssl: true }]);
    });
  });
});
