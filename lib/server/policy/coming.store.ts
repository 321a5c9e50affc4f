// A server decides nothing until it has read the policy in force, so it is told of a long one beforehand.
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../runtime/context";
import { sha256 } from "../runtime/hash-chain";
import { isLong, policyOf } from "./sources";

export const LOOK_EVERY_MS = 250;
/** About twice what a server takes. One that is slower makes its callers wait for the rest. */
const READING_MS_PER_MIB = 4000;

/** Resolves once the other servers have had time to read it. */
export async function announcePolicy({ store }: Context, source: string): Promise<void> {
  if (!isLong(source)) return;
  await store.db.$executeRaw`
    INSERT INTO "ComingPolicy" ("id", "digest", "source") VALUES (1, ${sha256(source)}, ${JSON.stringify(source)})
    ON CONFLICT ("id") DO UPDATE SET "digest" = excluded."digest", "source" = excluded."source"`;
  await sleep(LOOK_EVERY_MS + (READING_MS_PER_MIB * source.length) / 2 ** 20);
}

export function comingPolicyReader({ store }: Context): () => Promise<void> {
  let read = "";
  return async () => {
    const coming = await store.db.comingPolicy.findFirst({ where: { digest: { not: read } } });
    if (!coming) return;
    read = coming.digest;
    await policyOf(JSON.parse(coming.source) as string);
  };
}
