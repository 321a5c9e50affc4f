// Saves a small store of each kind as this version writes it. Run it at each release, and keep the old ones.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import manifest from "../../../package.json" with { type: "json" };
import { createDatabase, startCluster } from "../../support/postgres";
import { cli, rawSql } from "../raw-store";
import { fill } from "./fill";
import { migrationHashes, RELEASED_HASHES } from "./migration-hashes";

const folder = join(import.meta.dirname, manifest.version);
const save = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);

async function fillAndSave(dialect: string, url: string): Promise<void> {
  save(`${dialect}.json`, `${JSON.stringify(await fill(url), null, 2)}\n`);
  const { code, stdout, stderr } = await cli(url, "audit", "checkpoint");
  if (code !== 0) throw new Error(stderr);
  save(`${dialect}.checkpoint`, stdout);
}

mkdirSync(folder, { recursive: true });
writeFileSync(RELEASED_HASHES, `${migrationHashes().join("\n")}\n`);

const scratch = mkdtempSync(join(tmpdir(), "countersign-release-"));
const cluster = await startCluster();
try {
  const [path, copy] = [join(scratch, "store.db"), join(scratch, "copy.db")];
  await fillAndSave("sqlite", `file:${path}`);
  // Each copy stands for a store that is upgraded in place, so it must not be taken for a restore.
  await rawSql(`file:${path}`, `VACUUM INTO '${copy}'`);
  save("sqlite.db.gz", gzipSync(readFileSync(copy)));

  const url = await createDatabase(cluster.url);
  await fillAndSave("postgresql", url);
  await rawSql(url, `UPDATE "Lineage" SET "place" = NULL`);
  const options = ["--inserts", "--no-owner", "--no-privileges", url];
  const dump = execFileSync("pg_dump", options, { encoding: "utf8" });
  // Comments, and commands that only psql knows, are left out.
  save("postgresql.sql.gz", gzipSync(dump.replace(/^(--|\\).*\n/gm, "")));
} finally {
  await cluster.stop();
  rmSync(scratch, { recursive: true });
}
console.log(`Saved the stores of version ${manifest.version}.`);
