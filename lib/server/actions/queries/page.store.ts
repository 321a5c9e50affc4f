// A page of actions is bounded in bytes as well as in rows, since one action can be a mebibyte.
import { LIMITS } from "../../../contract/http/limits";
import type { Sight } from "../../db/sight";
import { sql, type Sql } from "../../db/sql";
import type { Store } from "../../db/store";
import { mapInTurns } from "../../runtime/turns";
import {
  ACTION_BYTES,
  ACTION_ROW,
  fromRow,
  type ActionRow,
  type StoredAction,
} from "../records/action-row";

export interface ActionPage {
  /** At least one, if any matches. */
  items: StoredAction[];
  bytes: number;
  more: boolean;
}

type Row = ActionRow & Record<"upTo" | "found", number | bigint | string>;

/** `from` is the actions as a sight gives them, and the conditions, and `order` may name `seq` and `deadline`. */
export async function selectPage(
  { db }: Pick<Store, "db">,
  sight: Sight,
  { from, order, limit }: { from: Sql; order: Sql; limit: number },
): Promise<ActionPage> {
  const sizes = sql`
    SELECT "seq", "deadline", ${ACTION_BYTES} AS "bytes"
    FROM ${from} ORDER BY ${order} LIMIT ${limit + 1}`;
  const rows = await db.$queryRaw<Row[]>`
    SELECT ${ACTION_ROW}, "upTo", "found" FROM (
      SELECT "seq" AS "chosen", "bytes", SUM("bytes") OVER (ORDER BY ${order}) AS "upTo", COUNT(*) OVER () AS "found"
      FROM (${sizes}) sizes
    ) page CROSS JOIN ${sight.actions()} WHERE "seq" = "chosen" AND "upTo" - "bytes" < ${LIMITS.pageBytes}`;
  const page = rows.sort((a, b) => Number(a.upTo) - Number(b.upTo)).slice(0, limit);
  const last = page.at(-1);
  const more = Number(last?.found) > page.length;
  return { items: await mapInTurns(page, fromRow), bytes: Number(last?.upTo ?? 0), more };
}

export const NEWEST_FIRST = sql`"seq" DESC`;

/** The cursor of a page that is newest first is its last `seq`. */
export const cursorAfter = ({ items, more }: ActionPage): string | null =>
  more ? String(items.at(-1)?.seq) : null;
