import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { openStore } from "../../lib/server/db/store";
import { packagePath } from "../../lib/server/package-path";
import { freePort } from "../support/ports";
import { CLI, Process, runCli } from "../support/processes";
import { newSqliteStore, onBothStores, scratchFolder } from "../support/stores";
import { rawSql } from "./raw-store";

/** What a server that must not start says. */
async function complaint(env: Record<string, string>, port = 0): Promise<string> {
  const { code, stdout, stderr } = await runCli(["serve", "--port", String(port)], {
    env: { COUNTERSIGN_DATABASE_URL: newSqliteStore(), ...env },
  });
  expect({ code, stdout, stderr }).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^.+\.\n$/),
  });
  expect(stderr).not.toContain("hunter");
  return stderr;
}

it("says that the port is busy", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void holder.close());
  await once(holder, "listening");
  const { port } = holder.address() as AddressInfo;
  expect(await complaint({}, port)).toContain(`${port}: the port is already in use`);
});

it("says that the database cannot be reached, without its password", async () => {
  const place = `127.0.0.1:${await freePort()}/gate`;
  expect(
    await complaint({ COUNTERSIGN_DATABASE_URL: `postgresql://gate:hunter2@${place}` }),
  ).toContain(`postgresql://${place}: nothing is listening there`);
});

it.each([
  ["COUNTERSIGN_DATABASE_URL", "mysql://gate:hunter2@127.0.0.1/gate", 'must begin with "file:"'],
  ["COUNTERSIGN_DATABASE_URL", "postgresql://gate:hunter#2@127.0.0.1/gate", "is not a URL"],
  ["COUNTERSIGN_PUBLIC_URL", "gate.example.com", "must be an origin"],
  ["COUNTERSIGN_LOG_LEVEL", "loud", "must be one of"],
])("says what is wrong with %s=%s", async (name, value, cause) => {
  expect(await complaint({ [name]: value })).toContain(`${name} ${cause}`);
});

it("says that a file is not a store", async () => {
  const file = join(scratchFolder(), "policy.yaml");
  writeFileSync(file, "version: 1\n".repeat(100));
  expect(await complaint({ COUNTERSIGN_DATABASE_URL: `file:${file}` })).toContain("not a database");
});

function underNode(version: string) {
  const pretend = `Object.defineProperty(process.versions, "node", { value: "${version}" })`;
  return new Process(["--import", `data:text/javascript,${pretend}`, CLI, "--help"]);
}

it.each(["18.20.8", "20.18.3", "21.7.3", "22.11.0", "23.11.0"])(
  "refuses Node %s",
  async (version) => {
    const node = underNode(version);
    expect(await node.exited).toBe(1);
    expect(node.stderr).toBe(
      `Countersign needs Node 20.19+, 22.12+ or 24 and later, and this is Node ${version}.\n`,
    );
  },
);

it.each(["20.19.0", "22.12.0", "24.0.0", "25.1.0"])("runs on Node %s", async (version) => {
  expect(await underNode(version).exited).toBe(0);
});

it("declares the versions of Node that Prisma does", () => {
  const range = (name) => createRequire(import.meta.url)(`${name}/package.json`).engines.node;
  expect(range("countersign")).toBe(range("@prisma/client"));
});

onBothStores("a store from a newer version", (newStore) => {
  it("is refused", async () => {
    const url = await newStore();
    await (await openStore(url)).close();
    await rawSql(url, `INSERT INTO "Migration" VALUES ('9999_later.sql')`);
    expect(await complaint({ COUNTERSIGN_DATABASE_URL: url })).toContain(
      "written by a newer version of Countersign (it has the migration 9999_later.sql)",
    );
  });
});

it("prints the package's version, which is the Python package's too", async () => {
  const [, version] = /^version = "(.+)"/m.exec(
    readFileSync(packagePath("python", "pyproject.toml"), "utf8"),
  );
  expect(await runCli(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  expect((await runCli(["status", "--version"])).stderr).toContain("unknown option '--version'");
});
