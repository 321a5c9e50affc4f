import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packagePath } from "../../lib/server/package-path";
import { newSqliteStore, onBothStores, onPostgres, openForTest } from "../support/stores";
import { rawSql } from "./raw-store";
import { migrationHashes, migrationsOf, RELEASED_HASHES } from "./released/migration-hashes";

const SQL_TYPES = {
  String: /^text$/i,
  Int: /^integer$/i,
  BigInt: /^(integer|bigint)$/i,
  Float: /^(real|double precision)$/i,
  Boolean: /^boolean$/i,
  DateTime: /^(datetime|timestamp)/i,
};
/** Read only by SQL. */
const UNMODELLED = /^(Migration|ActionWords|sqlite_)/;

const schema = readdirSync(packagePath("prisma", "schema"))
  .map((file) => readFileSync(packagePath("prisma", "schema", file), "utf8").replace(/\/\/.*/g, ""))
  .join("\n");
const models = [...schema.matchAll(/^model (\w+) \{(.+?)^\}/gms)].map(([, name, body]) => ({
  name,
  table: /@@map\("(\w+)"\)/.exec(body)?.[1] ?? name,
  body,
  fields: [...body.matchAll(/^ +(\w+) +(\w+)(\??)(.*)/gm)],
}));

const modelledColumns = () =>
  models.flatMap(({ table, fields }) =>
    fields
      .filter(([, , type]) => !models.some(({ name }) => name === type))
      .map(([, name, type, optional]) => [
        `${table}.${name}`,
        { type: expect.stringMatching(SQL_TYPES[type]), optional: optional === "?" },
      ]),
  );

/** Like `Event id(actionId,seq)`, `Key unique(hash)` or `Session index(userId)`. */
const modelledIndexes = () =>
  models.flatMap(({ table, body }) =>
    [
      ...[...body.matchAll(/^ +(\w+) .* @(id|unique)\b/gm)].map(([, name, kind]) => [kind, name]),
      ...[...body.matchAll(/@@(id|unique|index)\(\[(.+?)\]/g)].map((match) => match.slice(1)),
    ].map(([kind, columns]) => `${table} ${kind}(${columns.replaceAll(" ", "")})`),
  );

const modelledCascades = () =>
  models.flatMap(({ table, body }) =>
    [...body.matchAll(/fields: \[(\w+)\].*onDelete: Cascade/g)].map(([, id]) => `${table}.${id}`),
  );

const CATALOGUE = {
  sqlite: {
    columns: `SELECT t.name || '.' || c.name AS name, c.type, NOT (c."notnull" OR c.pk) AS optional
      FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`,
    indexes: `SELECT t.name || ' id(' || group_concat(c.name ORDER BY c.pk) || ')' AS name
      FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.pk GROUP BY t.name
      UNION ALL SELECT t.name || iif(i.partial, ' partial ', ' ') || iif(i."unique", 'unique(', 'index(')
        || coalesce((SELECT group_concat(name ORDER BY seqno) FROM pragma_index_info(i.name)), '') || ')'
      FROM sqlite_schema t, pragma_index_list(t.name) i WHERE t.type = 'table' AND i.origin <> 'pk'`,
    cascades: `SELECT t.name || '.' || k."from" AS name
      FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' AND k.on_delete = 'CASCADE'`,
  },
  postgresql: {
    columns: `SELECT table_name || '.' || column_name AS name, data_type AS type, is_nullable = 'YES' AS optional
      FROM information_schema.columns WHERE table_schema = 'public'`,
    indexes: `SELECT relname || CASE WHEN indpred IS NULL THEN ' ' ELSE ' partial ' END
        || CASE WHEN indisprimary THEN 'id(' WHEN indisunique THEN 'unique(' ELSE 'index(' END
        || coalesce((SELECT string_agg(attname, ',' ORDER BY n) FROM unnest(indkey) WITH ORDINALITY k(attnum, n)
          JOIN pg_attribute USING (attnum) WHERE attrelid = indrelid), '') || ')' AS name
      FROM pg_index JOIN pg_class t ON t.oid = indrelid WHERE relnamespace = 'public'::regnamespace`,
    cascades: `SELECT relname || '.' || attname AS name FROM pg_constraint
      JOIN pg_class t ON t.oid = conrelid JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
      WHERE contype = 'f' AND confdeltype = 'c'`,
  },
};

/** What a newly migrated store says of itself. */
async function migrated(url, part) {
  const { dialect } = await openForTest(url);
  return (await rawSql(url, CATALOGUE[dialect][part])).filter(({ name }) => !UNMODELLED.test(name));
}
const namesOf = async (url, part) => (await migrated(url, part)).map(({ name }) => name).sort();

onBothStores("the migrations", (newStore) => {
  it("make the tables and columns of the Prisma models, and no others", async () => {
    const columns = (await migrated(await newStore(), "columns")).map(
      ({ name, type, optional }) => [name, { type, optional: Boolean(optional) }],
    );
    expect(Object.fromEntries(columns)).toEqual(Object.fromEntries(modelledColumns()));
  });

  it("make the models' keys and indexes, and no other key", async () => {
    const [made, modelled] = [await namesOf(await newStore(), "indexes"), modelledIndexes()];
    const keys = (names) => names.filter((name) => /^\w+ (id|unique)\(/.test(name)).sort();
    expect(keys(made)).toEqual(keys(modelled));
    expect(made).toEqual(expect.arrayContaining(modelled));
  });

  it("delete in cascade where the models do", async () => {
    expect(await namesOf(await newStore(), "cascades")).toEqual(modelledCascades().sort());
  });
});

onPostgres("the migrations", (newStore) => {
  it("make the indexes that SQLite's do", async () => {
    const sqlite = await namesOf(newSqliteStore(), "indexes");
    expect(await namesOf(await newStore(), "indexes")).toEqual(sqlite);
  });
});

it("has the same migrations for both stores, numbered with no gaps", () => {
  const names = migrationsOf("sqlite");
  expect(migrationsOf("postgresql")).toEqual(names);
  expect(names.filter((name) => !/^\d{4}_\w+\.sql$/.test(name))).toEqual([]);
  expect(names.map((name) => parseInt(name))).toEqual(names.map((_, index) => index + 1));
});

it("has every released migration as it was released, and none slipped in before the last", () => {
  const released = readFileSync(RELEASED_HASHES, "utf8").trim().split(/\r?\n/);
  expect(migrationHashes(released.length / 2)).toEqual(released);
});
