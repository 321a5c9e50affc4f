import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { review, startGate } from "../support/gate";
import { onBothStores } from "../support/stores";
import { replayed } from "./replayed";

const policy = ({ small, most, budget, note = "reversible", reviewers = "[]" }) => `version: 1
agents:
  support: { tools: [refund, note, ship] }
tools:
  note: { impact: ${note}, verify: none }
  refund:
    impact: financial
    verify: none
    approval: { reviewers: ${reviewers} }
    rules:
      - { when: args.amount <= ${small}, then: allow }
      - { when: args.amount > ${most}, then: deny }
    limits:
      budget: { sum: args.amount, max: ${budget}, per: 3650d, by: args.order }
`;

const LOOSE = { small: 20, most: 90, budget: 1000 };
const STRICT = policy({ small: 10, most: 50, budget: 100, note: "public" });

const CALLS = fc.sample(
  fc.record({
    tool: fc.constantFrom("refund", "refund", "refund", "note", "ship", "other"),
    args: fc.record({
      order: fc.constantFrom("A", "B"),
      amount: fc.constantFrom(5, 15, 30, 45, 60, 100, "5"),
    }),
  }),
  { seed: 7, numRuns: 50 },
);

/** Reviewers reject 45, and the tool refuses 15, which gives its budget back. Returns each call's id and fate. */
async function run({ admin, agent }) {
  const support = await agent();
  const results = [];
  for (const [index, call] of CALLS.entries()) {
    const { id, state } = (await support.post("actions", { key: `${index}`, ...call })).body.action;
    const asked = state === "awaiting_approval";
    if (asked) await review(admin, id, call.args.amount === 45 ? "reject" : "approve", "why");
    const { action, attempt } = (
      await support.post(`actions/${id}/attempts`, { claimId: "c", ...call })
    ).body;
    const outcome = call.args.amount === 15 ? "failed" : "succeeded";
    if (attempt) await support.post(`actions/${id}/attempts/1/outcome`, { outcome });

    const stopped = {
      exhausted: "exhausted",
      policy_unknown: "unknown",
      blocked: !asked && "blocked",
    };
    results.push({ id, fate: stopped[action.state] || (asked ? "asks" : "runs") });
  }
  return results;
}

onBothStores("a replay", (newStore) => {
  async function open(source: string) {
    const gate = await startGate(await newStore(), source);
    onTestFinished(gate.close);
    return gate;
  }

  it("reports what a real run under the draft does, with twins and budgets, and changes nothing", async () => {
    const gate = await open(policy(LOOSE));
    const [recorded, real] = await Promise.all([run(gate), open(STRICT).then(run)]);
    const stored = async () => (await gate.admin.get("actions?limit=200")).text;
    const before = await stored();

    const same = await replayed(gate, policy(LOOSE));
    expect(same).toMatchObject({ replayed: CALLS.length, changes: [] });
    for (const [fate, count] of Object.entries(same.totals.after)) {
      expect(count, fate).toBe(recorded.filter((result) => result.fate === fate).length);
    }

    const { changes } = await replayed(gate, STRICT);
    const reported = changes.flatMap(({ from, to, actions }) =>
      actions.map(({ id }) => `${id} ${from} ${to}`),
    );
    const differing = recorded.flatMap(({ id, fate }, index) =>
      fate === real[index].fate ? [] : [`${id} ${fate} ${real[index].fate}`],
    );
    expect(reported.sort()).toEqual(differing.sort());
    expect(new Set(changes.map(({ to }) => to))).toEqual(new Set(["asks", "blocked", "exhausted"]));
    expect(await stored()).toBe(before);
  }, 180_000);

  it("names the standing approvals that a draft would lapse, and no others", async () => {
    const { url, admin, agent, publish } = await open(policy(LOOSE));
    const call = { key: "k", tool: "refund", args: { order: "A", amount: 30 } };
    const { id } = (await (await agent()).post("actions", call)).body.action;
    await review(admin, id);

    expect((await replayed({ url, admin }, STRICT)).lapsed.count).toBe(0);
    const draft = policy({ ...LOOSE, reviewers: "[finance]" });
    expect((await replayed({ url, admin }, draft)).lapsed).toMatchObject({
      count: 1,
      actions: [{ id, reason: "approval_stale" }],
    });
    await publish(draft);
    expect((await admin.get(`actions/${id}`)).body.action.reason).toBe("approval_stale");
  });

  it("says so when a draft needs a target that was never read", async () => {
    const { admin, agent, url } = await open(policy(LOOSE));
    await (await agent()).post("actions", { key: "k", tool: "note", args: {} });
    const draft = policy({
      ...LOOSE,
      note: `reversible, target: { http: { url: "${url}/healthz" } }`,
    });
    expect((await replayed({ url, admin }, draft)).changes).toMatchObject([
      { from: "runs", to: "unread" },
    ]);
  });
});
