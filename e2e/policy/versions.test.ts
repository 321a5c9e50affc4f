import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import { listStale } from "../../lib/server/actions/engine/due.store";
import { findAction } from "../../lib/server/actions/queries/actions.store";
import { Sight } from "../../lib/server/db/sight";
import { review, startGate } from "../support/gate";
import { onBothStores } from "../support/stores";
import { replayed } from "./replayed";

const CONSOLE = "/api/console/policy";

const policy = (impact: string, more = "") => `version: 1
agents:
  support: { tools: ["*"] }
  trial: { tools: ["*"] }
tools:
  note: { impact: ${impact}, verify: none${more} }
`;

const propose = async (agent, tool = "note", args = { n: randomUUID() }, rest = {}) =>
  (await agent.post("actions", { key: randomUUID(), tool, args, ...rest })).body.action;

onBothStores("policy versions", (newStore) => {
  async function open(source?: string) {
    const gate = await startGate(await newStore(), source);
    onTestFinished(gate.close);
    return gate;
  }

  it("refuses any change of policy that would release more than was agreed to", async () => {
    const gate = await open(policy("reversible"));
    await gate.publish(policy("financial"));
    const [support, trial] = [await gate.agent(), await gate.agent("trial")];
    for (const agent of [support, support, trial]) await propose(agent);
    const source = policy("reversible");
    const counted = async (body) => (await gate.admin.post(`${CONSOLE}/waiting`, body)).body;
    expect((await counted({ source })).released.count).toBe(3);
    expect((await counted({ source, agents: ["trial"] })).released.count).toBe(1);

    const canary = { source, agents: ["trial"] };
    const refusals = [
      await gate.admin.put("policy", { source, mostReleased: 2 }),
      await gate.admin.post(`${CONSOLE}/roll-backs`, { version: 1, mostReleased: 2 }),
      await gate.admin.put(`${CONSOLE}/canary`, { ...canary, mostReleased: 0 }),
    ];
    expect(refusals.map(({ status }) => status)).toEqual([409, 409, 409]);
    await gate.admin.put(`${CONSOLE}/canary`, { ...canary, mostReleased: 1 });
    const promote = (mostReleased) =>
      gate.admin.post(`${CONSOLE}/canary/end`, { version: 3, decision: "promote", mostReleased });
    expect((await promote(1)).body.detail).toContain("could now release 2 waiting actions");

    const { store } = gate.services;
    const transaction = store.transaction.bind(store);
    vi.spyOn(store, "transaction").mockImplementationOnce(async (...args) => {
      await propose(support);
      return transaction(...args);
    });
    expect((await promote(2)).body.detail).toContain("could now release 3 waiting actions");
    expect((await promote(3)).body).toEqual({ version: 3 });
  });

  it("counts, replays and releases each action once where they fill several pages", async () => {
    const gate = await open(policy("financial"));
    const agent = await gate.agent();
    for (let n = 0; n < 7; n++) await propose(agent, "note", { n, pad: "x".repeat(1_000_000) });
    const source = policy("reversible");
    expect(await replayed(gate, source)).toMatchObject({ replayed: 7, released: { count: 7 } });
    expect((await gate.admin.put("policy", { source, mostReleased: 6 })).body.detail).toContain(
      "release 7 waiting",
    );
    await gate.publish(source);
    await expect
      .poll(async () => (await gate.admin.get("/api/console/counts")).body.approvals, {
        timeout: 20_000,
      })
      .toBe(0);
  });

  it("counts apart what a masked value or an unread target may release", async () => {
    const asking = (when) => `, sensitive: [args.n], rules: [{ when: '${when}', then: ask }]`;
    const gate = await open(policy("reversible", asking("true")));
    await propose(await gate.agent(), "note", { n: "abcdef" });
    const counts = async (more) => {
      const source = policy("reversible", more);
      const { body } = await gate.admin.post(`${CONSOLE}/waiting`, { source });
      return [body.released.count, body.mayBeReleased.count];
    };
    expect(await counts(asking("true"))).toEqual([0, 0]);
    expect(await counts(asking('args.n != "abcdef"'))).toEqual([0, 1]);
    expect(await counts("")).toEqual([1, 0]);
  });

  it("answers a halt once its own actions have moved, without waiting for any other", async () => {
    const gate = await open(`${policy("read")}  other: { impact: read }\n`);
    const [support, trial] = [await gate.agent(), await gate.agent("trial")];
    const halted = await propose(support);
    const others = [await propose(support, "other"), await propose(trial)];
    const stored = async ({ id }) =>
      (await findAction(gate.services.store, Sight.whole, id)).action.reason;

    const engine = gate.services.gate;
    const execute = engine.executeWithoutReading.bind(engine);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    vi.spyOn(engine, "executeWithoutReading").mockImplementation(async (sight, id, command) => {
      if (others.some((other) => other.id === id)) await released;
      return execute(sight, id, command);
    });
    const scope = { agent: "support", tool: "note", comment: "Stop" };
    const { halt } = (await gate.admin.post("halts", scope)).body;
    expect(await stored(halted)).toBe("halted");
    await gate.admin.delete(`halts/${halt.id}`);
    expect(await stored(halted)).toBeNull();

    release();
    await expect.poll(() => listStale(gate.services.store)).toEqual([]);
  });

  it("refuses a halt whose name differs from the policy's only in case", async () => {
    const { admin } = await open(policy("read"));
    const halt = (scope) => admin.post("halts", { ...scope, comment: "Stop" });
    expect((await halt({ agent: "Support" })).body.detail).toContain('spells it "support"');
    expect((await halt({ tool: "NOTE" })).status).toBe(400);
    expect((await admin.get("halts")).body.items).toEqual([]);
    for (const agent of ["support", "next-year"]) expect((await halt({ agent })).status).toBe(200);
  });

  it("marks roll-backs and how each canary ended, also in a store from before it did", async () => {
    const { admin, publish, services } = await open(policy("read"));
    const tryOut = () =>
      admin.put(`${CONSOLE}/canary`, { source: policy("public"), agents: ["trial"] });
    const end = (version, decision) => admin.post(`${CONSOLE}/canary/end`, { version, decision });
    await tryOut().then(() => end(2, "withdraw"));
    await tryOut().then(() => end(3, "promote"));
    await tryOut().then(() => admin.post(`${CONSOLE}/roll-backs`, { version: 1 }));
    await publish(policy("unclear"));
    const marks = async () =>
      (await admin.get(`${CONSOLE}/versions`)).body.items.map(
        (one) => one.restores ?? one.canaryEnd,
      );
    const expected = [null, 1, "replaced", "promoted", "withdrawn", null];
    expect(await marks()).toEqual(expected);

    const { db, dialect } = services.store;
    await db.policyVersion.updateMany({ data: { restores: null, canaryEnd: null } });
    const migration = readFileSync(`prisma/migrations/${dialect}/0010_changes.sql`, "utf8");
    for (const update of migration.match(/^UPDATE [^;]+/gm)) await db.$executeRawUnsafe(update);
    expect(await marks()).toEqual(expected);
  });

  it("leaves the active version in force when a publish is broken or not allowed", async () => {
    const { admin, person, agent } = await open();
    expect((await admin.get("policy")).body).toEqual({ version: null, source: "" });
    const source = policy("read");
    expect((await admin.put("policy", { source })).body).toEqual({ version: 1, source });

    expect((await admin.put("policy", { source: policy("reed") })).body).toMatchObject({
      status: 400,
      code: "invalid_policy",
      errors: [{ line: 6 }],
    });
    expect((await admin.put("policy", { source: `${source}#${"-".repeat(1 << 20)}` })).status).toBe(
      413,
    );
    for (const outsider of [await person("reviewer"), await agent()]) {
      expect((await outsider.put("policy", { source })).status).toBe(403);
    }
    expect((await admin.get("policy")).body).toEqual({ version: 1, source });
  });

  it("lets one of several edits of the same version through, and rolls back as a new one", async () => {
    const { admin } = await open(policy("read"));
    const answers = await Promise.all(
      ["public", "financial", "unclear"].map((impact) =>
        admin.put("policy", { source: policy(impact), baseVersion: 1 }),
      ),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    expect(answers.find(({ status }) => status === 409).body.detail).toContain(
      "Version 2, by admin@example.com",
    );

    const back = await admin.post(`${CONSOLE}/roll-backs`, { version: 1, baseVersion: 2 });
    expect(back.body).toEqual({ version: 3, source: policy("read") });
    expect(
      (await admin.get(`${CONSOLE}/versions`)).body.items.map(({ version }) => version),
    ).toEqual([3, 2, 1]);
  });

  it("tries a canary on its agents alone, until it is withdrawn, promoted or overtaken", async () => {
    const { url, admin, agent, publish } = await open(policy("reversible"));
    const [support, trial] = [await agent(), await agent("trial")];
    const start = () =>
      admin.put(`${CONSOLE}/canary`, { source: policy("public"), agents: ["trial"] });
    const end = (version, decision) => admin.post(`${CONSOLE}/canary/end`, { version, decision });

    await propose(trial);
    await start();
    const waiting = await propose(trial);
    expect(waiting).toMatchObject({ state: "awaiting_approval", policyVersion: 2 });
    expect(await propose(support)).toMatchObject({ state: "ready", policyVersion: 1 });
    expect(await replayed({ url, admin }, null)).toMatchObject({
      replayed: 1,
      changes: [{ from: "runs", to: "asks", count: 1 }],
    });
    expect((await admin.put("policy", { source: policy("read"), baseVersion: 1 })).status).toBe(
      409,
    );

    await end(2, "withdraw");
    expect((await trial.get(`actions/${waiting.id}`)).body.action.state).toBe("ready");
    await start();
    expect((await end(2, "promote")).status).toBe(409);
    await end(3, "promote");
    expect(await propose(support)).toMatchObject({ state: "awaiting_approval", policyVersion: 3 });

    await start();
    await publish(policy("read"));
    expect(await propose(trial)).toMatchObject({ state: "ready", policyVersion: 5 });
  });

  it("drafts an entry that moves an unclassified tool's action on", async () => {
    const { admin, agent, publish } = await open(policy("read"));
    const support = await agent();
    const { id, state } = await propose(support, "refund_order", { order_id: "A1" });
    expect(state).toBe("policy_unknown");
    const withEntry = (tool) =>
      admin.post(`${CONSOLE}/draft-entry`, { source: policy("read"), tool });
    await publish((await withEntry("refund_order")).body.source);
    expect((await support.get(`actions/${id}`)).body.action).toMatchObject({
      state: "awaiting_approval",
      title: "Refund order A1",
    });

    await propose(support, "*");
    expect((await withEntry("*")).status).toBe(400);
  });

  it("counts what is left of a budget", async () => {
    const more =
      ", rules: [{ when: args.n < 5, then: allow }], limits: { budget: { sum: args.n, max: 50, per: 3650d, by: agent } }";
    const { admin, agent } = await open(policy("financial", more));
    const support = await agent();
    await propose(support, "note", { n: 4 }, { claimId: "first" });
    await review(admin, (await propose(support, "note", { n: 10 })).id);
    await review(admin, (await propose(support, "note", { n: 11 })).id, "reject", "no");
    await propose(support, "note", { n: 12 });

    expect((await admin.get(`${CONSOLE}/use`)).body).toMatchObject({
      budgets: [{ tools: ["note"], by: '"support"', used: 4, max: 50 }],
    });
  });
});
