// Where each gateway says that it is. A token is made for the gateway at the address that the client asked for.
import { OAUTH_LIMITS } from "../../contract/people/oauth";
import type { Db } from "../db/store";

export async function saveGatewayAddress(db: Db, origin: string, gateway: string, now: number) {
  if (await db.gatewayAddress.count({ where: { origin, gateway } })) return;
  await db.$executeRaw`
    INSERT INTO "GatewayAddress" ("origin", "gateway", "since") VALUES (${origin}, ${gateway}, ${now})
    ON CONFLICT ("origin") DO UPDATE SET "gateway" = excluded."gateway", "since" = excluded."since"`;
  const all = await db.gatewayAddress.findMany({ where: { gateway }, orderBy: { since: "desc" } });
  const surplus = all.slice(OAUTH_LIMITS.addresses).map((row) => row.origin);
  await db.gatewayAddress.deleteMany({ where: { gateway, origin: { in: surplus } } });
}

/** The name of the gateway at an origin. Null if there is none, or all its keys are revoked. */
export async function gatewayAt(db: Db, origin: string): Promise<string | null> {
  const name = (await db.gatewayAddress.findUnique({ where: { origin } }))?.gateway;
  if (name === undefined) return null;
  return (await db.key.count({ where: { kind: "gateway", name, revokedAt: null } })) ? name : null;
}
