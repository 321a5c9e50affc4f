// The records that one item stands for, as people get them.
import type { Page } from "../../contract/actions/action";
import type { CountedRecord } from "../../contract/actions/watches";
import type { JsonObject } from "../../contract/values/json";
import type { Action } from "../../gate/action";
import { maskOf } from "../../gate/masking/mask";
import { judgeRecord, namedBy, readRecord, wordsFor } from "../../gate/watches/records";
import { iso } from "../../gate/wording";
import type { Sight } from "../db/sight";
import { csvResponse } from "../routing/csv";
import { mapInTurns } from "../runtime/turns";
import { findNamed } from "./actions.store";
import { listCounted, RECORDS_A_BATCH } from "./records.store";
import type { WatchServices } from "./watch-services";

export async function pageOfCounted(
  { store, inForceCache, clock }: WatchServices,
  sight: Sight,
  item: Action,
  { cursor = "", limit }: { cursor?: string; limit: number },
): Promise<Page<CountedRecord>> {
  const rows = item.unexplained?.records
    ? await listCounted(store, item.id, cursor, limit + 1)
    : [];
  const watch = (await inForceCache.activePolicy(store.db)).watches.get(item.envelope.tool);
  const page = await mapInTurns(rows.slice(0, limit), ({ at, data }) => {
    const args = JSON.parse(data ?? "{}") as JsonObject;
    return { at, args, read: watch && readRecord(watch, args, clock.now()) };
  });
  const ids = page.flatMap(({ read }) => (read && namedBy(read)) ?? []);
  const actions = await findNamed(store, sight, rows[0]?.watchId ?? "", ids);
  const items = await mapInTurns(page, ({ at, args, read }): CountedRecord => {
    const mask = maskOf({ ...item, envelope: { ...item.envelope, args } });
    const record = mask ? (mask.json(args, "args") as JsonObject) : args;
    const title = watch ? wordsFor(watch, { record }).title : "A record";
    const named = read && actions.get(namedBy(read) ?? "");
    const verdict = watch && read && named && judgeRecord(watch, read, named);
    const names = verdict?.is === "explained" ? verdict.by : null;
    return { title, madeAt: at === null ? null : iso(at), names, record };
  });
  return { items, nextCursor: rows.length > limit ? (rows[limit - 1]?.key ?? null) : null };
}

export const exportCounted = (services: WatchServices, sight: Sight, item: Action) =>
  csvResponse(
    { name: "records", columns: ["madeAt", "title", "names", "record"], plain: ["madeAt"] },
    async (cursor) => {
      const page = await pageOfCounted(services, sight, item, { cursor, limit: RECORDS_A_BATCH });
      const items = page.items.map((it) => ({ ...it, record: JSON.stringify(it.record) }));
      return { ...page, items };
    },
  );
