import { describe, expect, it, onTestFinished } from "vitest";
import { Countersign, type Reader } from "../../lib/sdk";
import { newOrder, useShop, type Order } from "./shop";

const shop = useShop();

describe.concurrent("executor read-back", () => {
  const guarded = (verify: Reader<Order>) =>
    shop.gate.guard("self_checked", shop.write, { verify });

  it("reads again while the destination lags", async ({ expect }) => {
    let reads = 0;
    const told = await guarded((order) => (++reads < 2 ? { status: 404 } : shop.read(order)))(
      newOrder(),
    );
    expect(told).toMatchObject({ state: "verified", action: { evidenceSource: "executor" } });
  });

  it.for<[string, Reader<Order>, string]>([
    ["finds nothing", () => ({ status: 404 }), "effect_absent"],
    ["finds another amount", () => ({ status: 200, body: { amount: 1 } }), "effect_differs"],
    ["says nothing", () => undefined, "evidence_stale"],
    ["throws", () => Promise.reject(new Error("ENOENT")), "check_failed"],
    ["is unauthorised", () => new Response("", { status: 401 }), "check_failed"],
    ["is huge", () => new Response("x".repeat(2 ** 21), { status: 404 }), "check_failed"],
    ["is not JSON", () => ({ status: 404, body: 1n }), "check_failed"],
  ])("leaves a write unverified if the read %s", async ([, verify, reason], { expect }) => {
    expect(await guarded(verify)(newOrder())).toMatchObject({ state: "unverified", reason });
  });
});

describe("an observer", () => {
  async function observe(read: Reader<Order>, name = "ledger") {
    const { key } = await shop.server.observer(name);
    const observer = new Countersign({ url: shop.server.url, key }).observe("observed", read, {
      interval: 50,
    });
    onTestFinished(observer.stop);
  }
  const stateOf = (id: string) => async () =>
    (await shop.reviewer.get(`actions/${id}`)).body.action.state;

  it("clears an action that was unverified before it started", async () => {
    await observe(shop.read, "stranger");
    const told = await shop.gate.guard("observed", shop.write)(newOrder());
    expect(told).toMatchObject({ state: "unverified", reason: "evidence_stale" });
    await observe(shop.read);
    await expect.poll(stateOf(told.action.id)).toBe("verified");
  });

  it("keeps reading until an effect that was only accepted is delivered", async () => {
    await observe(shop.read);
    const order = newOrder();
    const told = await shop.gate.guard("observed", () => "accepted")(order);
    expect(told.state).toBe("unverified");
    await shop.write(order);
    await expect.poll(stateOf(told.action.id)).toBe("verified");
  });
});
