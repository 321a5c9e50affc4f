// A gate, a reviewer and a destination that counts effects, shared by the SDK's tests.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect } from "vitest";
import { Countersign } from "../../lib/sdk";
import { startDestination } from "../support/destination";
import { review, startGate } from "../support/gate";
import { newSqliteStore } from "../support/stores";

export const policyFor = (destination: string) => `
version: 1
agents:
  support: { tools: ["*"] }
tools:
  issue_refund:
    impact: financial
    verify:
      http: { url: "${destination}/orders/\${args.order_id}" }
      expect: [evidence.body.amount == args.amount]
      within: 1s
  note:
    impact: reversible
    failedWhen: has(result.refused)
    verify: none
  slow_note: { impact: reversible, verify: none, limits: { attemptTimeout: 2s } }
  checked_note:
    impact: reversible
    verify: { http: { url: "${destination}/orders/\${args.order_id}" }, within: 10m }
  self_checked:
    impact: reversible
    verify: { executor: true, expect: [evidence.body.amount == args.amount], within: 3s }
  observed:
    impact: reversible
    verify: { observer: ledger, expect: [evidence.body.amount == args.amount], within: 1s }
  one_at_a_time: { impact: reversible, verify: none, limits: { concurrency: 1 } }
  get_order: { impact: read }
  get_secret: { impact: read, rules: [{ name: always, when: "true", then: ask }] }
`;

export const newOrder = () => ({ order_id: randomUUID(), amount: 120 });
export type Order = ReturnType<typeof newOrder>;

async function openShop(databaseUrl: string, policy: typeof policyFor) {
  const destination = await startDestination();
  const server = await startGate(databaseUrl, policy(destination.url));
  const [reviewer, second] = [await server.person("reviewer"), await server.person("second")];
  const address = { url: server.url, key: (await server.agent()).key };

  /** The first action whose arguments hold this text, once there is one. */
  async function actionOf(text: string) {
    const find = async () =>
      (await reviewer.get("actions?limit=200")).body.items.findLast(({ envelope }) =>
        JSON.stringify(envelope.args).includes(text),
      );
    await expect.poll(find).toBeDefined();
    return find();
  }

  return {
    server,
    destination,
    reviewer,
    address,
    env: { COUNTERSIGN_URL: address.url, COUNTERSIGN_KEY: address.key },
    gate: new Countersign(address),
    actionOf,
    write: (order: Order) => destination.write(`/orders/${order.order_id}`, order),
    read: (order: Order) => fetch(`${destination.url}/orders/${order.order_id}`),
    effects: (order: Order) => destination.effects(`/orders/${order.order_id}`),
    approve: (id: string) => review(reviewer, id),
    reject: (id: string, comment: string) => review(reviewer, id, "reject", comment),
    async amendAndApprove(id: string, args: object) {
      const { digest } = (await second.get(`actions/${id}`)).body.action;
      await second.post(`actions/${id}/amendments`, { digest, args, comment: "Less is owed" });
      await review(reviewer, id);
    },
  };
}

type Shop = Awaited<ReturnType<typeof openShop>>;

/** It is filled in before the suite's first test. */
export function useShop(newStore = async () => newSqliteStore(), policy = policyFor): Shop {
  const shop = {} as Shop;
  beforeAll(async () => void Object.assign(shop, await openShop(await newStore(), policy)));
  afterAll(async () => {
    await shop.server.close();
    await shop.destination.close();
  });
  return shop;
}
