import { expect, it, onTestFinished } from "vitest";
import { Process } from "../support/processes";
import { onBothStores } from "../support/stores";
import { newOrder, useShop } from "./shop";

const program = (name: string) => `${import.meta.dirname}/programs/${name}.js`;

onBothStores("workers", (newStore) => {
  const shop = useShop(newStore);
  const stateOf = (id: string) => async () =>
    (await shop.reviewer.get(`actions/${id}`)).body.action.state;

  it("five of them run once an action that is approved after its proposer has exited", async () => {
    const order = newOrder();
    const { env } = shop;
    const proposer = new Process([program("proposer"), JSON.stringify(order)], { env });
    const workers = [1, 2, 3, 4, 5].map(
      () => new Process([program("worker"), shop.destination.url], { env }),
    );
    onTestFinished(() => workers.forEach(({ child }) => child.kill("SIGKILL")));
    expect(await proposer.exited).toBe(0);
    await Promise.all(workers.map((worker) => worker.printed(/working/)));

    const id = proposer.stdout.trim();
    await shop.approve(id);
    await expect.poll(stateOf(id)).toBe("verified");
    await Promise.all(workers.map((worker) => worker.kill("SIGTERM")));
    expect(await Promise.all(workers.map(({ exited }) => exited))).toEqual([0, 0, 0, 0, 0]);
    expect(shop.effects(order)).toBe(1);
  });

  it("one reads back what it ran", async () => {
    const { action } = await shop.gate.propose("self_checked", newOrder());
    const worker = shop.gate.work({ self_checked: { run: shop.write, verify: shop.read } });
    onTestFinished(worker.stop);
    await expect.poll(stateOf(action.id)).toBe("verified");
  });
});
