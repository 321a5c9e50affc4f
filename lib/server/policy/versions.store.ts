import type { PolicyVersion } from "../../contract/policy/policy";
import type { PolicyVersion as VersionRow } from "../db/generated/sqlite/client";
import type { Db } from "../db/store";
import type { Versions } from "./active-versions.store";

const viewOf = (row: Omit<VersionRow, "source">): PolicyVersion => ({
  version: row.version,
  author: row.author,
  createdAt: new Date(row.createdAt).toISOString(),
  note: row.note,
  restores: row.restores,
  canaryEnd: row.canaryEnd as PolicyVersion["canaryEnd"],
});

export async function findVersion(db: Db, version: number) {
  const row = await db.policyVersion.findUnique({ where: { version } });
  return row && { ...viewOf(row), source: JSON.parse(row.source) as string };
}

/** Newest first. */
export async function listVersions(db: Db, page: { before?: number; limit: number }) {
  const rows = await db.policyVersion.findMany({
    omit: { source: true },
    where: { version: { lt: page.before } },
    orderBy: { version: "desc" },
    take: page.limit,
  });
  return rows.map(viewOf);
}

/** The active version and the canary at the moment when this one was published. */
export async function versionsBefore(db: Db, version: number) {
  const select = { version: true };
  const active = await db.policyVersion.findFirst({
    select,
    where: { version: { lt: version }, OR: [{ canaryEnd: null }, { canaryEnd: "promoted" }] },
    orderBy: { version: "desc" },
  });
  const where = { version: version - 1, canaryEnd: "replaced" };
  const canary = await db.policyVersion.findFirst({ select, where });
  return { active: active?.version ?? null, canary: canary?.version ?? null };
}

/** The transaction must hold the epoch's row, which is what keeps two publishers from one number. */
export async function insertVersion(
  tx: Db,
  { source, ...row }: Omit<VersionRow, "version" | "canaryEnd">,
): Promise<number> {
  const [newest] = await listVersions(tx, { limit: 1 });
  const version = (newest?.version ?? 0) + 1;
  await tx.policyVersion.create({
    data: { ...row, version, source: JSON.stringify(source) },
  });
  return version;
}

export async function markCanaryEnd(
  tx: Db,
  version: number,
  canaryEnd: PolicyVersion["canaryEnd"],
) {
  await tx.policyVersion.update({ where: { version }, data: { canaryEnd } });
}

export async function putInForce(tx: Db, { policyVersion, canary }: Versions) {
  await tx.activeVersions.update({
    where: { id: 1 },
    data: {
      policyVersion,
      canaryVersion: canary?.version ?? null,
      canaryAgents: canary && JSON.stringify(canary.agents),
    },
  });
}
