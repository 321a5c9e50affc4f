import type { ActiveVersions as Row } from "../db/generated/sqlite/client";
import type { Reads } from "../db/prepared";
import { sql } from "../db/sql";

export interface ActiveVersions {
  epoch: number;
  policyVersion: number | null;
  /** A version that only these agents run under. */
  canary: { version: number; agents: string[] } | null;
}

export type Versions = Omit<ActiveVersions, "epoch">;

/** The version that an agent runs under. Without one, that of every agent outside a canary. */
export const versionFor = ({ policyVersion, canary }: Versions, agent?: string): number | null =>
  agent !== undefined && canary?.agents.includes(agent) ? canary.version : policyVersion;

/** Selected from "Control". A halt cannot wait for that row, so it counts by itself until its record raises it. */
export const EPOCH = sql`"epoch" + CAST((SELECT COUNT(*) FROM "Halt" WHERE "unrecorded") AS INTEGER)`;

export async function readActiveVersions(db: Reads): Promise<ActiveVersions> {
  const [row] = await db.$queryRaw<[Row]>(sql`
    SELECT ${EPOCH} AS "epoch", "policyVersion", "canaryVersion", "canaryAgents" FROM "Control" WHERE "id" = 1`);
  return {
    epoch: Number(row.epoch),
    policyVersion: row.policyVersion,
    canary:
      row.canaryVersion === null || row.canaryAgents === null
        ? null
        : { version: row.canaryVersion, agents: JSON.parse(row.canaryAgents) as string[] },
  };
}

/** A version's YAML. Versions are immutable and never removed. */
export async function readPolicySource(db: Reads, version: number): Promise<string | null> {
  const [row] = await db.$queryRaw<{ source: string }[]>(
    sql`SELECT "source" FROM "PolicyVersion" WHERE "version" = ${version}`,
  );
  return row ? (JSON.parse(row.source) as string) : null;
}
