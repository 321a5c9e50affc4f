// The change log. Its records are one hash chain, which ends where the table ChangeChain says.
import type { ChangeRecord as Row } from "../db/generated/sqlite/client";
import type { Db, Store } from "../db/store";
import type { LastLink } from "../db/unknown-commit";
import { hashOfLink, type Link } from "./hash-chain";
import { differences, readSettings, type SettingChange } from "./settings.store";

const PAGE = 200;

export interface ChangeRecord {
  at: number;
  /** An e-mail address, or what acted without one, such as "the command line". */
  actor: string;
  topic: "people" | "keys" | "policy" | "halts" | "allowances" | "audit" | "notices";
  text: string;
}

interface ChainEnd {
  seq: number;
  head: string | null;
}

const linkOf = ({ seq, topic, at, actor, text, settings, hash }: Row): Link => ({
  ...{ seq, v: 1, type: topic, at, actor, hash },
  data: `{"text":${text},"settings":${settings}}`,
});

export const hashOfChange = (link: Link, previous: string): string =>
  hashOfLink("settings", link, previous);

/** Holds the chain's end until the transaction is over, which puts all changes in one order. */
export const lockChain = (tx: Db): Promise<ChainEnd> =>
  tx.changeChain.update({ where: { id: 1 }, data: { seq: { increment: 0 } } });

export async function recordChange(
  tx: Db,
  end: ChainEnd,
  change: ChangeRecord & { settings: SettingChange[] },
): Promise<LastLink> {
  const texts = { text: JSON.stringify(change.text), settings: JSON.stringify(change.settings) };
  // The hash must be of what the store will give back, and it keeps no half of a surrogate pair.
  const actor = change.actor.toWellFormed();
  const row = { ...change, ...texts, actor, seq: end.seq + 1, hash: "" };
  const hash = hashOfChange(linkOf(row), end.head ?? "");
  await tx.changeRecord.create({ data: { ...row, hash } });
  await tx.changeChain.update({ where: { id: 1 }, data: { seq: row.seq, head: hash } });
  return { seq: row.seq, hash };
}

/** Oldest first. */
export async function* readChain(db: Db, through = 2 ** 31 - 1): AsyncGenerator<Link> {
  for (let gt: number | undefined; ;) {
    const rows = await db.changeRecord.findMany({
      where: { seq: { gt, lte: through } },
      orderBy: { seq: "asc" },
      take: PAGE,
    });
    yield* rows.map(linkOf);
    if (rows.length < PAGE) return;
    gt = rows.at(-1)?.seq;
  }
}

/** Where the chain says that it ends and, at the same moment, the last record that there is. */
export async function readChainEnd(db: Db): Promise<ChainEnd & { last: number }> {
  const [end] = await db.$queryRaw<(ChainEnd & { last: number | bigint | null })[]>`
    SELECT "seq", "head", (SELECT MAX("seq") FROM "ChangeRecord") AS "last" FROM "ChangeChain"`;
  return { seq: Number(end?.seq ?? 0), head: end?.head ?? null, last: Number(end?.last ?? 0) };
}

/** Once in a store's life: chains the changes that an earlier release logged, and records the settings that it left. */
export async function beginChain(store: Store, at: number): Promise<void> {
  if ((await store.db.changeChain.findUnique({ where: { id: 1 } }))?.head !== null) return;
  await store.transaction(async (tx) => {
    if ((await lockChain(tx)).head !== null) return;
    let end = { seq: 0, head: "" };
    for await (const link of readChain(tx)) {
      end = { seq: link.seq, head: hashOfChange(link, end.head) };
      await tx.changeRecord.update({ where: { seq: end.seq }, data: { hash: end.head } });
    }
    await tx.changeChain.update({ where: { id: 1 }, data: end });
    const settings = differences(new Map(), await readSettings(tx));
    const text = "Recorded the settings as they were, for the audit to check from here on";
    if (settings.length > 0)
      await recordChange(tx, end, { at, actor: "the upgrade", topic: "audit", text, settings });
  });
}

/** Newest first. */
export async function listChanges(
  db: Db,
  page: { before?: number; limit: number },
): Promise<(ChangeRecord & { seq: number })[]> {
  const rows = await db.changeRecord.findMany({
    omit: { settings: true, hash: true },
    where: { seq: { lt: page.before } },
    orderBy: { seq: "desc" },
    take: page.limit,
  });
  return rows.map((row) => ({
    ...row,
    topic: row.topic as ChangeRecord["topic"],
    text: JSON.parse(row.text) as string,
  }));
}

/** Who has changed which topic since that record, each with the `seq` of the last time. */
export async function listChangesSince(db: Db, seq: number) {
  const groups = await db.changeRecord.groupBy({
    by: ["topic", "actor"],
    where: { seq: { gt: seq } },
    _max: { seq: true },
  });
  return groups.map(({ topic, actor, _max }) => ({
    topic: topic as ChangeRecord["topic"],
    actor,
    seq: _max.seq ?? seq,
  }));
}
