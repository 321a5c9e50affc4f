// The paths that each change of policy has made sensitive, for the actions that came before it.
import type { Published } from "../../gate/masking/later";
import { newlySensitive } from "../../policy/sensitive/newly-sensitive";
import type { PolicyDocument } from "../../policy/file/schema";
import { Sight } from "../db/sight";
import { raw } from "../db/sql";
import type { Db } from "../db/store";
import { lockChain } from "../runtime/change-log.store";
import type { Context } from "../runtime/context";
import { readActiveVersions, versionFor, type Versions } from "./active-versions.store";
import { documentAt } from "./compiled-versions";
import { withCases } from "../../policy/tools/with-cases";

const ANY_PATTERN = "*";

/** A value in a query of actions: the `PublishedSince` that may bear on each, as a JSON list without its brackets. */
export const PUBLISHED_SINCE = raw(`(
  SELECT string_agg(
    CASE WHEN "seq" <= m."upTo" THEN '[1,' ELSE '[0,' END || m."fromVersion" || ',' || m."published" || ']', ',')
  FROM "LaterMask" m WHERE m."name" IN ("tool", '${ANY_PATTERN}'))`);

export const readMasking = (db: Db) => db.masking.findUniqueOrThrow({ where: { id: 1 } });

export async function listPublished(db: Db, since = 0): Promise<Published[]> {
  const rows = await db.laterMask.findMany({ where: { at: { gte: since } } });
  return rows.map(({ published }) => JSON.parse(published) as Published);
}

async function inForce(db: Db): Promise<string> {
  const { policyVersion, canary } = await readActiveVersions(db);
  return JSON.stringify({ policyVersion, canary } satisfies Versions);
}

/** Each way that a version has changed: for everyone, and for the agents of a canary. */
function movesBetween(before: Versions, after: Versions) {
  const moves = new Map<string, { from: number | null; to: number | null; agents?: string[] }>();
  const tried = [before, after].flatMap(({ canary }) => canary?.agents ?? []);
  for (const agent of [undefined, ...new Set(tried)]) {
    const [from, to] = [versionFor(before, agent), versionFor(after, agent)];
    const move = moves.get(`${from} ${to}`) ?? { from, to, ...(agent && { agents: [] }) };
    if (agent) move.agents?.push(agent);
    if (from !== to) moves.set(`${from} ${to}`, move);
  }
  return [...moves.values()];
}

const marksAny = ({ tools = {}, watches = {} }: PolicyDocument) =>
  Object.values(watches).some((watch) => watch.sensitive) ||
  Object.values(tools).some((tool) => withCases(tool).some((it) => it.sensitive));

/** Belongs in the transaction that puts versions in force, so that whoever sees them sees the past masked. True if it masks more. */
export async function followSensitive(tx: Db, at: number): Promise<boolean> {
  const [masking, versions] = [await readMasking(tx), await inForce(tx)];
  const before = JSON.parse(masking.versions ?? '{"policyVersion":null}') as Versions;
  const [newest] = await tx.$queryRaw<{ seq: number | bigint | null }[]>`
    SELECT MAX("seq") AS "seq" FROM ${Sight.whole.actions()}`;
  const lastSeq = Number(newest?.seq ?? 0);
  // An earlier release kept no count of the actions that a version came after.
  const upTo = masking.versions === null ? 0 : lastSeq;
  await tx.laterMask.updateMany({ where: { forSome: true }, data: { fromVersion: 0 } });

  let { latest } = masking;
  for (const { from, to, agents } of movesBetween(before, JSON.parse(versions) as Versions)) {
    const document = await documentAt(tx, to);
    const gained = marksAny(document) ? newlySensitive(await documentAt(tx, from), document) : [];
    const data = gained.map((it) => ({
      id: ++latest,
      name: it.tool.endsWith("*") ? ANY_PATTERN : it.tool,
      ...{ upTo, at, fromVersion: to ?? 0, forSome: agents !== undefined },
      published: JSON.stringify({ ...it, agents } satisfies Published),
    }));
    await tx.laterMask.createMany({ data });
  }
  await tx.masking.update({ where: { id: 1 }, data: { versions, latest } });
  // The search index may hold a value that is now masked.
  if (latest > masking.latest)
    await tx.projection.updateMany({ where: { name: "words" }, data: { upTo: lastSeq } });
  return latest > masking.latest;
}

/** For the paths that an earlier release published, which did not reach the past. */
export async function maskEarlierActions({ store, clock }: Context): Promise<void> {
  if ((await readMasking(store.db)).versions === (await inForce(store.db))) return;
  await store.transaction(async (tx) => {
    await lockChain(tx);
    await followSensitive(tx, clock.now());
  });
}
