import {
  createLocalJWKSet,
  decodeProtectedHeader,
  generateKeyPair,
  jwtVerify,
  SignJWT,
  decodeJwt,
} from "jose";
import { expect, it, onTestFinished, vi } from "vitest";
import { verifyGrant } from "../../lib/sdk";
import { client } from "../support/client";
import { freePort } from "../support/ports";
import { runCli } from "../support/processes";
import { onBothStores } from "../support/stores";
import { newOrder, useShop } from "./shop";

function skipAhead(ms: number) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

onBothStores("signed grants", (newStore) => {
  let store: string;
  const shop = useShop(async () => (store = await newStore()));

  async function granted() {
    const args = newOrder();
    const told = await shop.gate.guard("note", (_, { grant }) => grant, { signed: true })(args);
    return {
      grant: told.result,
      action: told.action,
      call: { url: shop.server.url, tool: "note", args },
    };
  }
  const publishedKeys = async () =>
    (await client(shop.server.url).get<{ keys: { kid: string }[] }>("/.well-known/jwks.json")).body;

  it("hold for the granted call, whatever the order of its keys", async () => {
    const [{ grant, action, call }] = await Promise.all([granted(), granted(), granted()]);
    const args = { amount: call.args.amount, order_id: call.args.order_id };
    expect(await verifyGrant(grant, { ...call, args })).toMatchObject({
      ok: true,
      claims: { sub: action.id, agent: "support", attempt: 1 },
    });
    const { keys } = await publishedKeys();
    expect(keys.map((key) => Object.keys(key).sort())).toEqual([
      ["alg", "crv", "kid", "kty", "use", "x"],
    ]);
  });

  it("hold for nothing else", async () => {
    const { grant, call } = await granted();
    const { privateKey } = await generateKeyPair("EdDSA");
    const header = { ...decodeProtectedHeader(grant), alg: "EdDSA" };
    const byAnother = await new SignJWT(decodeJwt(grant))
      .setProtectedHeader(header)
      .sign(privateKey);
    const checks = {
      missing: await verifyGrant(null, call),
      invalid: await verifyGrant(byAnother, call),
      other_tool: await verifyGrant(grant, { ...call, tool: "issue_refund" }),
      other_args: await verifyGrant(grant, { ...call, args: { ...call.args, amount: 121 } }),
      keys_unavailable: await verifyGrant(grant, {
        ...call,
        url: `http://127.0.0.1:${await freePort()}`,
      }),
    };
    for (const [reason, check] of Object.entries(checks))
      expect(check).toMatchObject({ ok: false, reason });
    expect(await verifyGrant("nonsense", call)).toMatchObject({ reason: "invalid" });
    skipAhead(31_000);
    expect(await verifyGrant(grant, call)).toMatchObject({ reason: "expired" });
  });

  it("outlive a rotation, but not a revocation", async () => {
    const rotate = (...flags: string[]) =>
      runCli(["grants", "rotate", ...flags], { env: { COUNTERSIGN_DATABASE_URL: store } });
    const kidOf = (grant: string) => decodeProtectedHeader(grant).kid;
    const { grant: old } = await granted();
    const holds = async (grant: string) =>
      jwtVerify(grant, createLocalJWKSet(await publishedKeys()), { clockTolerance: "1h" });

    expect((await rotate()).code).toBe(0);
    const [first, second] = (await publishedKeys()).keys;
    expect([kidOf(old), kidOf((await granted()).grant)]).toEqual([first.kid, first.kid]);
    skipAhead(61_000);
    const { action } = await granted();
    const later = await shop.server.services.grants.sign(action, {
      n: 1,
      expiresAt: action.envelope.deadline,
    });
    expect(kidOf(later)).toBe(second.kid);
    await holds(old);
    vi.useRealTimers();

    await rotate("--revoke");
    await expect(holds(old)).rejects.toThrow("no applicable key");
    await holds((await granted()).grant);
  });
});
