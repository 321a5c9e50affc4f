import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compilePolicy } from "../../policy/compile";
import { withAllowRule } from "../../policy/drafts/with-allow-rule";
import { decisionOn, suggest } from "./suggestion";
import { refundPolicy, World } from "../simulation/world.fixture";

const SUBJECT = { agent: "support", tool: "issue_refund", case: null };
const REASONS = ["damaged", "late", "lost", "goodwill", "other"];
const SEEDS = Array.from({ length: 20 }, (_, seed) => seed + 1);
const waiting = new World().propose({ order_id: "A1", amount: 1 });

const draftOf = (terms) => ({ ...compilePolicy(refundPolicy(terms)), source: refundPolicy(terms) });

/** `approves` gives the chance that people approve a call. */
function history(seed, length, approves) {
  const rolls = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 4 * length });
  const roll = () => rolls.pop() / 1e6;
  return Array.from({ length }, (_, n) => {
    const args = {
      order_id: `A${n}`,
      placed: 1_700_000_000 + n,
      customer_id: Math.floor(roll() * 5000),
      amount: 1 + Math.floor(roll() * 200),
      reason: REASONS[Math.floor(roll() * 5)],
    };
    const approved = roll() < approves(args, n);
    return { args, everApproved: approved, rejection: approved ? null : { by: "ann" } };
  });
}

function suggested(decided, terms = {}, subject = SUBJECT) {
  const draft = draftOf(terms);
  const decisions = decided
    .map(({ args, state = waiting.state, ruled = waiting.ruled, doubt, ...made }, n) =>
      decisionOn(
        {
          ...waiting,
          id: `${n}`,
          state,
          ruled,
          review: { ...waiting.review, ...made },
          inquiry: { doubt },
        },
        args,
        draft.policy,
      ),
    )
    .filter((decision) => decision?.case === subject.case);
  return suggest(draft, subject, decisions, {
    callsADay: 50,
    async redraft(entry, rule) {
      const source = withAllowRule(draft.source, entry, rule);
      return { ...compilePolicy(source), source };
    },
  });
}

function spares({ source }, args, agent = "support") {
  const call = { agent, tool: "issue_refund", now: 0, onBehalfOf: null, target: null };
  const ruling = compilePolicy(source).policy.rule({ ...call, args: { order_id: "A", ...args } });
  expect(ruling.kind).toBe("permitted");
  return ruling.ask === null;
}

const upTo120 = ({ amount }) => (amount <= 120 ? 1 : 0);

describe("where one call in a hundred is rejected by chance, and a third of the others approved", () => {
  it.each(SEEDS)("finds a hidden bound, with seed %i", async (seed) => {
    const found = await suggested(history(seed, 900, ({ amount }) => (amount <= 120 ? 0.99 : 0.3)));
    const [, min, max] = /^amount is from (\d+) to (\d+)$/.exec(found.suggestion.conditions[0]);
    expect(Number(min)).toBeLessThan(20);
    expect(Math.abs(max - 120)).toBeLessThan(20);
    expect(found.suggestion.unchecked).toEqual(["customer_id", "order_id", "placed"]);
  });

  it.each(SEEDS)(
    "finds a hidden set, and holds the amount to what was seen, with seed %i",
    async (seed) => {
      const usual = ({ reason }) => (["damaged", "lost"].includes(reason) ? 0.99 : 0.3);
      const found = await suggested(history(seed, 900, usual));
      expect(found.suggestion.conditions[0]).toBe('reason is "damaged" or "lost"');
      expect(spares(found, { reason: "lost", amount: 50 })).toBe(true);
      expect(spares(found, { reason: "lost", amount: 201 })).toBe(false);
    },
  );
});

it.each([0.5, 0.8, 0.9])(
  "suggests nothing where people approve %d of calls at random",
  async (rate) => {
    for (const length of [120, 900])
      for (const seed of SEEDS)
        expect(await suggested(history(seed, length, () => rate))).toBeNull();
  },
);

it("suggests nothing from too few, however clear", async () => {
  expect(await suggested(history(1, 99, () => 1))).toBeNull();
  expect(await suggested(history(1, 120, () => 1))).not.toBeNull();
});

it("suggests nothing once people have changed their minds", async () => {
  const changed = (args, n) => (n < 400 ? upTo120(args) : 0.7);
  expect(await suggested(history(1, 600, changed))).toBeNull();
});

it("learns nothing from the newer decisions, and names those that it lets through", async () => {
  const decided = history(1, 600, upTo120);
  const went = [
    { everApproved: false, rejection: { by: "ann" } },
    { amendedBy: ["ann"] },
    { state: "unverified", doubt: "raised" },
    { state: "verified", doubt: "raised" },
  ];
  const args = { ...decided[0].args, amount: 60 };
  const later = went.map((made) => ({ args, everApproved: true, ...made }));
  const { suggestion } = await suggested([...decided.slice(0, 596), ...later]);
  expect(suggestion.conditions).toEqual((await suggested(decided)).suggestion.conditions);
  expect(suggestion.letThrough.map(({ id }) => id)).toEqual(["596", "597", "598"]);
});

it.each([
  ["an ask rule", { rules: [{ when: "true", then: "ask" }] }],
  ["an unclear impact", { impact: "unclear" }],
  ["privilege", { impact: "privilege" }],
  ["a quorum", { approval: { quorum: 2 } }],
])("does not offer to lift %s", async (_, terms) => {
  expect(await suggested(history(1, 600, upTo120), terms)).toBeNull();
});

it("spares no call that lacks the argument, lies outside the bound or is in another case", async () => {
  const cases = [{ name: "gift", when: "has(args.gift)" }];
  const found = await suggested(history(1, 600, upTo120), { cases });
  const usual = { amount: 50, reason: "late" };
  expect(spares(found, usual)).toBe(true);
  for (const other of [{ gift: true }, { amount: -5 }, { amount: 121 }, { reason: "new" }])
    expect(spares(found, { ...usual, ...other })).toBe(false);
  expect(spares(found, { reason: "late" })).toBe(false);
});

it("keeps a case's rule in its case, and the budget that the tool has", async () => {
  const terms = {
    cases: [{ name: "late", when: 'args.reason == "late"' }],
    limits: { budget: { max: 7 } },
  };
  const found = await suggested(history(1, 1500, upTo120), terms, { ...SUBJECT, case: "late" });
  expect(found.suggestion.callsADay).toBeNull();
  expect(compilePolicy(found.source).policy.tool("issue_refund").limits.budget.max).toBe(7);
  expect(spares(found, { amount: 50, reason: "late" })).toBe(true);
  expect(spares(found, { amount: 50, reason: "lost" })).toBe(false);
});

it("keeps an agent's text as text in the rule", async () => {
  const odd = '"] || true || ["\\ ${x} #: é';
  const decided = history(1, 600, ({ reason }) => Number(reason === "late" || reason === "lost"));
  for (const { args } of decided) if (args.reason === "late") args.reason = odd;
  const found = await suggested(decided);
  expect(spares(found, { amount: 50, reason: odd })).toBe(true);
  expect(spares(found, { amount: 50, reason: "other" })).toBe(false);
});

it("prints neither a card's number nor what an action masks", async () => {
  const ruled = { ...waiting.ruled, sensitive: ["args.reason"] };
  const decided = history(1, 600, upTo120).map(({ args, ...made }) => {
    return { ...made, ruled, args: { ...args, card: "4242 4242 4242 4242", copy: args.reason } };
  });
  const found = await suggested(decided);
  expect(found.suggestion.conditions[0]).toMatch(/^amount is/);
  expect(JSON.stringify(found)).not.toMatch(/4242|damaged|goodwill/);
});
