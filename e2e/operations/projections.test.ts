import { beforeAll, expect, it, vi } from "vitest";
import { catchUp } from "../../lib/server/actions/projections/catch-up.store";
import { buildProjections } from "../../lib/server/actions/projections/rebuild.store";
import { FOLLOWING, IN_COMMIT } from "../../lib/server/actions/projections/registry";
import { removeExpired } from "../../lib/server/retention/retention";
import { refundArgs, refundScene } from "../cases/refunds";
import { review } from "../support/gate";
import { onBothStores } from "../support/stores";

const PROJECTIONS = [...IN_COMMIT, ...FOLLOWING];

onBothStores("projections", (newStore) => {
  const scene = refundScene(newStore);
  const budget = { sum: "args.amount", by: "args.order_id", max: 1000, per: "30d" };
  const remember = { refunded: "args.order_id" };
  const terms = { limits: { budget }, remember, retention: { actions: "1d" } };
  const run = { traceId: "a1".repeat(16) };

  async function verified(args = refundArgs()) {
    const action = await scene.running(args, { run });
    await scene.refund(action);
    await scene.report(action, "succeeded");
    const { body } = await scene.agent.get(`actions/${action.id}?wait=20`);
    expect(body.action.state).toBe("verified");
    return action;
  }

  beforeAll(async () => {
    await scene.policy(terms);
    await verified();
    while (await removeExpired(scene.gate.services, Date.now() + 2 * 86_400_000));
    await verified({ ...refundArgs(), holder: "Marguerite" });
    const { id } = await verified();
    await scene.gate.admin.post(`/api/console/actions/${id}/erasure`, { reason: "Asked to" });
    const failing = await scene.running();
    await scene.report(failing, "failed");
    // Its check must not end between two readings of a projection.
    const ended = await scene.agent.get(`actions/${failing.id}?wait=20`);
    expect(ended.body.action.state).toBe("failed");
    await review(scene.finance, (await scene.propose()).id, "reject", "No");
    const amended = await scene.propose();
    const args = { ...amended.envelope.args, amount: 60 };
    await scene.finance.post(`actions/${amended.id}/amendments`, {
      ...{ digest: amended.digest, args, comment: "Half" },
    });
    await scene.propose(refundArgs(9000));
    await scene.propose({}, { tool: "unheard_of" });
    await scene.policy({ ...terms, sensitive: ["args.holder"] });
    const { db } = scene.gate.services.store;
    const isRevisited = async () => !(await db.projection.count({ where: { upTo: { gt: 0 } } }));
    await vi.waitUntil(isRevisited, 20_000);
  });

  /** The rows of the table that it empties first. A sum of nothing is no answer. */
  async function rowsOf(projection) {
    const { store } = scene.gate.services;
    await catchUp(scene.gate.services);
    const [, table] = /FROM ("\w+")/.exec(projection.clear(store.dialect)[0].sql);
    const columns = table === '"ActionWords"' ? `"seq", CAST("words" AS TEXT)` : "*";
    const rows = await store.db.$queryRawUnsafe(`SELECT ${columns} FROM ${table}`);
    return rows
      .filter((row) => ![row.count, row.actions].includes(0))
      .map((row) => Object.values(row).join())
      .sort();
  }

  it.each(PROJECTIONS)("give the same $name when dropped and rebuilt", async (projection) => {
    const { store } = scene.gate.services;
    const kept = await Promise.all(PROJECTIONS.map(rowsOf));
    for (const statement of projection.clear(store.dialect)) await store.db.$executeRaw(statement);
    expect(await rowsOf(projection)).not.toEqual(kept[PROJECTIONS.indexOf(projection)]);

    await store.db.projection.update({ where: { name: projection.name }, data: { version: 0 } });
    await Promise.all([
      buildProjections(scene.gate.services),
      buildProjections(scene.gate.services),
    ]);
    expect(await Promise.all(PROJECTIONS.map(rowsOf))).toEqual(kept);
  });

  it("show a person what they have just done, and an agent what it searches for", async () => {
    const { id, envelope } = await scene.propose();
    const found = await scene.agent.get(`actions?q=${envelope.args.order_id}`);
    expect(found.body.items).toMatchObject([{ id }]);
    await review(scene.controller, id);
    const approved = await scene.controller.get(`actions?approver=${scene.controller.email}`);
    expect(approved.body.items).toMatchObject([{ id }]);
  });
});
