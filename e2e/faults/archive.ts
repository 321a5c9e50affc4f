// Retention removes actions during a campaign. Triggers keep a copy of each, which only the checker reads.
import { locate } from "../../lib/server/db/location";
import { rawSql } from "../operations/raw-store";

function keep(table: string, dialect: string): string[] {
  const copy = `CREATE TABLE "Removed${table}" AS SELECT * FROM "${table}" WHERE FALSE`;
  const trigger = `CREATE TRIGGER "keep${table}" BEFORE DELETE ON "${table}" FOR EACH ROW`;
  if (dialect === "sqlite") {
    const same = table === "Event" ? `"actionId" = OLD."actionId" AND` : "";
    const insert = `INSERT INTO "Removed${table}" SELECT * FROM "${table}" WHERE ${same} "seq" = OLD."seq"`;
    return [copy, `${trigger} BEGIN ${insert}; END`];
  }
  return [
    copy,
    `CREATE FUNCTION "keep${table}"() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN INSERT INTO "Removed${table}" SELECT OLD.*; RETURN OLD; END $$`,
    `${trigger} EXECUTE FUNCTION "keep${table}"()`,
  ];
}

export const keepRemoved = (url: string) =>
  rawSql(url, ...["Action", "Event"].flatMap((table) => keep(table, locate(url).dialect)));

/** For copies that have been read, and that no restore can undo. Each backup and reading would otherwise take longer. */
export const dropRemoved = (url: string) =>
  rawSql(url, `DELETE FROM "RemovedEvent"`, `DELETE FROM "RemovedAction"`);

export async function hasEvent(url: string, type: string): Promise<boolean> {
  const selects = ["Event", "RemovedEvent"].map(
    (it) => `SELECT 1 FROM "${it}" WHERE "type" = '${type}'`,
  );
  return (await rawSql(url, `${selects.join(" UNION ALL ")} LIMIT 1`)).length > 0;
}

/** Every row that the table has or had, in order. An action's comes with its first event, as the gate reads it. */
export async function everyRow(url: string, table: "Action" | "Event") {
  const rowsOf = (name: string, where = "") =>
    rawSql(
      url,
      `SELECT *, 0 AS "removed" FROM "${name}" ${where}
        UNION ALL SELECT *, 1 FROM "Removed${name}" ${where} ORDER BY "seq"`,
    );
  const rows = await rowsOf(table);
  if (table === "Event") return rows;
  const firsts = await rowsOf("Event", `WHERE "seq" = 1`);
  const firstOf = new Map(firsts.map(({ actionId, v, data }) => [actionId, [v, data].join("")]));
  for (const row of rows) row.first = firstOf.get(row.id);
  return rows;
}
