import type { Db } from "../db/store";

/**
 * The store's secret of this name. If there is none yet, the first `candidate` to be saved wins.
 */
export async function sharedSecret(db: Db, name: string, candidate: string): Promise<string> {
  const kept = await db.secret.findUnique({ where: { name } });
  if (kept) return kept.value;
  await db.$executeRaw`
    INSERT INTO "Secret" ("name", "value") VALUES (${name}, ${candidate}) ON CONFLICT DO NOTHING`;
  return (await db.secret.findUniqueOrThrow({ where: { name } })).value;
}
