// Random command sequences against a destination whose requests can be dropped or land late.
import fc from "fast-check";
import { expect, it } from "vitest";
import { isOpen } from "../contract/states";
import { effectOf, liveAttempt } from "./action";
import { fold } from "./evolve";
import { dueAt } from "./timers";
import { nextOf } from "./views/next";
import { first, MINUTE, refundPolicy, SECOND, second, World } from "./world.fixture";

const BUDGET = 150;
const WITHIN = 30 * SECOND;

function policyOf({ idempotent, evidence }, { denying = false, quorum = 1 } = {}) {
  const verify = {
    http: { url: "http://127.0.0.1/refunds/${action.id}" },
    expect: ["evidence.body.amount == args.amount"],
    authoritative: evidence === "authoritative",
  };
  return refundPolicy({
    rules: [
      { name: "small", when: "args.amount <= 20", then: "allow" },
      { name: "stop", when: String(denying), then: "deny" },
    ],
    approval: { reviewers: ["finance"], quorum },
    limits: { idempotent, budget: { sum: "args.amount", max: BUDGET, per: "7d" } },
    verify: evidence === "none" ? undefined : verify,
  });
}

/** The gate, with honest executors and reviewers, and its own record of what they really did. */
class Simulation {
  /** The amounts applied under each action's id. */
  ledger = new Map();
  /** Executors that hold a grant and have not reported. They may be paused for any time. */
  executors = [];
  /** Requests still on their way after an ambiguous report. */
  inFlight = [];
  approvals = [];
  denying = false;
  quorum = 1;

  constructor(terms) {
    this.terms = terms;
    this.world = new World(policyOf(terms));
  }

  effects = (id) => this.ledger.get(id) ?? [];

  apply({ id, amount }) {
    if (!this.terms.idempotent || !this.ledger.has(id))
      this.ledger.set(id, [...this.effects(id), amount]);
  }

  moves = {
    propose: (_, n) => this.world.propose({ order_id: `A${n % 3}`, amount: n % 2 ? 15 : 60 }),
    approve: (id, n) => {
      const by = n % 2 ? first : second;
      const { refused, digest } = this.world.review(id, by);
      if (!refused) this.approvals.push({ digest, by, at: this.world.now });
    },
    reject: (id) => this.world.review(id, second, "reject"),
    amend: (id, n) => this.world.amend(id, { order_id: "A9", amount: 10 + n }),
    cancel: (id) => this.world.run(id, { type: "cancel", actor: "agent:support", comment: null }),
    claim: (id) => {
      const before = this.world.actions.get(id).attempts.length;
      const action = this.world.claim(id);
      if (action.attempts.length === before) return;
      this.expectGrantToBeDue(action);
      this.executors.push({ id, n: before + 1, amount: action.envelope.args.amount });
    },
    execute: (_, n) => {
      const [executor] = this.executors.splice(n % (this.executors.length || 1), 1);
      if (!executor) return;
      const fate = ["done", "refused", "dropped", "reply dropped", "late", "crashed", "wrong"][
        n % 7
      ];
      if (["done", "reply dropped", "crashed"].includes(fate)) this.apply(executor);
      if (fate === "wrong") this.apply({ ...executor, amount: 1 });
      if (fate === "late") this.inFlight.push({ ...executor, sentAt: this.world.now });
      if (fate === "crashed") return;
      const outcome =
        { done: "succeeded", wrong: "succeeded", refused: "failed" }[fate] ?? "ambiguous";
      this.world.report(executor.id, outcome, { retryable: n % 3 > 0 }, executor.n);
    },
    land: () => {
      const request = this.inFlight.shift();
      // Calling a read authoritative is the author's word that nothing lands after `within`.
      const tooLate =
        this.terms.evidence === "authoritative" && this.world.now >= request?.sentAt + WITHIN;
      if (request && !tooLate) this.apply(request);
    },
    check: (id, n) => {
      const [amount] = this.effects(id);
      this.world.readBack(id, n % 5 === 0 ? 500 : amount ? 200 : 404, { amount });
    },
    wait: (id, n) => this.world.after([SECOND, WITHIN, WITHIN, WITHIN, 16 * MINUTE][n % 5], id),
    publish: (_, n) => {
      Object.assign(this, { denying: n % 4 === 0, quorum: n % 4 === 1 ? 2 : 1 });
      this.world.publish(policyOf(this.terms, this));
    },
    halt: (_, n) =>
      (this.world.halts = n % 3 ? [] : [{ agent: null, tool: null, by: "admin", comment: "" }]),
    resolve: (id, n) => {
      const mayStillLand = [...this.executors, ...this.inFlight].some(
        (request) => request.id === id,
      );
      if (this.effects(id).length > 0) this.world.resolve(id, "happened");
      else if (!mayStillLand) this.world.resolve(id, "did_not_happen", n % 2 === 0);
    },
  };

  expectGrantToBeDue({ envelope, digest, attempts, flags, rejection, cancellation }) {
    const { now, halts } = this.world;
    expect({ denying: this.denying, halts, rejection, cancellation }).toEqual({
      denying: false,
      halts: [],
      rejection: null,
      cancellation: null,
    });
    expect(now).toBeLessThan(Date.parse(envelope.deadline));
    expect(attempts.length).toBeLessThanOrEqual(3);
    if (envelope.args.amount <= 20 && !flags.includes("amended")) return;
    const given = this.approvals.filter((approval) => approval.digest === digest);
    expect(new Set(given.map(({ by }) => by)).size).toBeGreaterThanOrEqual(this.quorum);
    expect(now - given.at(-1).at).toBeLessThan(15 * MINUTE);
  }

  broken() {
    const all = [...this.world.actions.values()];
    const spent = [...this.ledger.values()].flat().reduce((sum, amount) => sum + amount, 0);
    if (spent > BUDGET) return "the budget was overspent";
    for (const action of all) {
      const { id, state, attempts, envelope } = action;
      const effects = this.effects(id);
      if (effects.length > 1) return `${id} took effect twice`;
      if (attempts.filter(({ outcome }) => outcome === null).length > 1)
        return `${id} has two live attempts`;
      if ((state === "running") !== Boolean(liveAttempt(action)))
        return `${id} is ${state} against its attempts`;
      if (state === "verified" && effects[0] !== envelope.args.amount)
        return `${id} is falsely verified`;
      if (effects.length > 0 && effectOf(action) === "none") return `${id} hides an effect`;
      if (!isOpen(state) && state !== "resolved" && effectOf(action) === "unknown")
        return `${id} dropped its doubt`;
      if (isOpen(state) !== (nextOf(action) !== null)) return `${id} does not name its next move`;
      if (isOpen(state) && state !== "unverified" && dueAt(action) === null)
        return `${id} could wait for ever`;
    }
    return null;
  }
}

const WEIGHTS = {
  propose: 2,
  approve: 5,
  claim: 6,
  execute: 5,
  check: 6,
  wait: 5,
  land: 2,
  resolve: 1,
  reject: 0.3,
  amend: 0.5,
  cancel: 0.3,
  publish: 0.6,
  halt: 0.3,
};
const move = fc.oneof(
  ...Object.entries(WEIGHTS).map(([name, weight]) => ({
    arbitrary: fc.constant(name),
    weight: Math.round(weight * 10),
  })),
);
const steps = fc.array(fc.tuple(move, fc.nat(2), fc.noBias(fc.nat(209))), {
  minLength: 1,
  maxLength: 120,
  size: "max",
});
const terms = fc.record({
  idempotent: fc.boolean(),
  evidence: fc.constantFrom("none", "plain", "authoritative"),
});

it("keeps its promises through any sequence of commands", () => {
  const reached = new Set();
  fc.assert(
    fc.property(terms, steps, (terms, steps) => {
      const simulation = new Simulation(terms);
      const { world } = simulation;
      world.propose({ order_id: "A0", amount: 60 });
      for (const [name, pick, n] of steps) {
        const open = [...world.actions.values()].filter(({ state }) => isOpen(state));
        simulation.moves[name]((open[pick % open.length] ?? world.actions.get("act_1")).id, n);
        expect(simulation.broken()).toBeNull();
      }
      for (const [id, action] of world.actions) {
        expect(fold(JSON.parse(JSON.stringify(world.events.get(id))))).toEqual(action);
        reached.add(action.state).add(action.reason).add(`attempt ${action.attempts.length}`);
      }
    }),
    { seed: 20_260_105, numRuns: 250 },
  );
  // The sequences are worth something only if they get this far.
  const hard = [
    "verified",
    "failed",
    "effect_differs",
    "outcome_ambiguous",
    "executor_lost",
    "did_not_happen",
    "budget",
    "attempt 3",
  ];
  expect([...reached]).toEqual(expect.arrayContaining(hard));
});
