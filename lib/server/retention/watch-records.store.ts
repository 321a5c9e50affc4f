// What retention does about watches.
import type { Policy } from "../../policy/policy";
import { empty, join, sql, type Sql } from "../db/sql";
import type { Store } from "../db/store";
import { isOfTools } from "../watches/actions.store";
import { listRunning } from "../watches/watches.store";

/** A further condition on actions, which spares those that a watch has not read past: they may yet explain a record. */
export async function unlessWatched(store: Store, policy: Policy): Promise<Sql> {
  const needed = (await listRunning(store, policy)).map(
    ({ watch, row }) => sql`"since" >= ${row.upTo - watch.grace - 1000} AND ${isOfTools(watch)}`,
  );
  return needed.length > 0 ? sql`AND NOT (${join(needed, " OR ")})` : empty;
}

/** Removes up to `limit` rows that their watch would not count again. One that has an action stays as long as that. */
export function removeOldRecords({ db }: Store, before: number, limit: number): Promise<number> {
  return db.$executeRaw`
    DELETE FROM "WatchRecord" WHERE ("watchId", "key") IN (
      SELECT r."watchId", r."key" FROM "WatchRecord" r JOIN "Watch" w ON w."id" = r."watchId"
      WHERE r."itemId" IS NULL AND r."waitsFrom" IS NULL AND r."at" < ${before}
        AND (r."at" < w."countsFrom" OR w."endedAt" IS NOT NULL)
        AND (SELECT 1 FROM "Action" a WHERE a."id" = r."actionId") IS NULL
      LIMIT ${limit})`;
}
