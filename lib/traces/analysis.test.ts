import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { analyse, asOf } from "./analysis";
import { span, T0 } from "./spans.fixture";

const iso = (offset) => new Date(T0 + offset).toISOString();
const tokens = (inputTokens) => ({ usage: { inputTokens, outputTokens: 1 } });
const refundCall = (id, times) => span(id, "root", times, { kind: "tool", name: "refund" });
const root = span("root", null, [0, 1000]);

const action = (spanId, more = {}) => ({
  id: "act_1",
  title: "Refund 5",
  state: "verified",
  effect: "confirmed",
  approval: null,
  agentSeenAt: null,
  envelope: { agent: "support", tool: "refund", impact: "financial" },
  run: { traceId: "t", spanId, taskId: null },
  lastAttempt: { grantedAt: iso(11) },
  createdAt: iso(11),
  since: iso(19),
  ...more,
});

const read = (spans, actions = [], actionsKeptSince = 0) =>
  analyse(
    { traceId: "t", agent: "support", heading: {}, seenAt: T0, spans, actions },
    { writes: (tool) => tool === "refund", actionsKeptSince },
  );
const kinds = (...args) => read(...args).run.findings;

describe("the tree", () => {
  it("places every span once, after its parent, whatever the parent ids say", () => {
    const parents = fc.array(fc.option(fc.nat(40)), { maxLength: 30 });
    const property = fc.property(parents, (list) => {
      const spans = list.map((parent, n) => span(`${n}`, parent?.toString() ?? null, [n % 7, 9]));
      const { nodes } = read(spans).tree;
      expect(nodes.map((node) => node.span.id).sort()).toEqual(spans.map(({ id }) => id).sort());
      nodes.forEach((node, index) => {
        const above = nodes.slice(0, index).findLast(({ depth }) => depth < node.depth);
        expect(above ?? null).toBe(node.parent);
      });
    });
    fc.assert(property, { seed: 4 });
  });

  it("holds a chain 10,000 deep", () => {
    const chain = Array.from({ length: 10_000 }, (_, n) =>
      span(`${n}`, n ? `${n - 1}` : null, [n, 20_000], tokens(7)),
    );
    const { tree, run } = read(chain);
    expect(tree.nodes.at(-1).depth).toBe(9999);
    expect(run.usage.inputTokens).toBe(7);
  });
});

describe("usage", () => {
  it("counts only the lowest report of each call", () => {
    const spans = [
      span("root", null, [0, 9], tokens(30)),
      span("step", "root", [1, 8]),
      span("a", "step", [1, 2], tokens(10)),
      span("b", "step", [3, 4], tokens(20)),
    ];
    expect(read(spans).run.usage).toEqual({ inputTokens: 30, outputTokens: 2 });
  });

  it("counts a turn as well as the agent that its tool runs, but not as well as its own model span", () => {
    const spans = [
      span("outer", null, [0, 9], { turn: 1, ...tokens(100) }),
      span("tool", "outer", [1, 8], { kind: "tool" }),
      span("inner", "tool", [2, 7], { turn: 1, ...tokens(5) }),
      span("model", "inner", [3, 4], { kind: "model", ...tokens(5) }),
    ];
    expect(read(spans).run.usage.inputTokens).toBe(105);
  });
});

describe("status", () => {
  const handingOff = [
    span("root", null, [0, 9], { kind: "agent" }),
    span("h", "root", [8, 9], { kind: "handoff" }),
  ];
  it.each([
    ["children without their root", [span("a", "root", [1, 2])], "running"],
    ["an open root", [span("root", null, [0, null]), span("a", "root", [1, 2])], "running"],
    ["an ended root", [root, span("a", "root", [1, 2])], "ok"],
    ["a lost span in the middle", [root, span("a", "lost", [1, 2])], "ok"],
    ["a resumed run's first spans", [root, span("a", "root2", [2000, 2001])], "running"],
    ["a resumed run's error", [root, span("r", null, [2000, 2001], { status: "error" })], "error"],
    ["a run resumed after a crash", [span("dead", null, [-9, null]), root], "ok"],
    ["a root that outran its child", [root, span("a", "root", [1, null])], "interrupted"],
    ["a root that handed off", handingOff, "running"],
    ["a span that is its own parent", [span("a", "a", [0, 1])], "ok"],
  ])("with %s", (_, spans, status) => {
    expect(read(spans).run.status).toBe(status);
  });

  it("goes quiet when nothing comes, unless a person is awaited", () => {
    const open = [span("root", null, [0, null])];
    const later = T0 + 3_600_000;
    expect(asOf(T0 + 1000, read(open).run).status).toBe("running");
    expect(asOf(later, read(open).run)).toMatchObject({ status: "quiet", endedAt: null });
    const waiting = [action("root", { state: "awaiting_approval" })];
    expect(asOf(later, read(open, waiting).run).status).toBe("waiting");
  });
});

describe("findings", () => {
  const call = refundCall("call", [10, 20]);
  const tripwire = (times) => span("guard", "root", times, { kind: "guardrail", tripped: true });

  it("names the write that has no action, and not its gated twin", () => {
    const spans = [root, call, refundCall("rogue", [12, 22])];
    expect(read(spans, [action("call")]).findings).toMatchObject([
      { kind: "ungated_write", spanIds: ["rogue"] },
    ]);
  });

  it("does not call a write ungated while it is open, or once its action has been removed", () => {
    expect(kinds([root, refundCall("call", [10, null])])).toEqual([]);
    expect(kinds([root, call], [], T0 + 500)).toEqual([]);
  });

  it("joins an action that was proposed below its tool span, beside it, or with no span", () => {
    expect(kinds([root, call, span("http", "call", [11, 12])], [action("http")])).toEqual([]);
    expect(read([root, call], [action("root")]).links.hosts.get("act_1")).toBe(call);
    expect(kinds([root, call], [action(null)])).toEqual([]);
  });

  it("takes the call that resumed an approved action as gated, and no call after it", () => {
    const approved = action("call", { approval: {}, lastAttempt: { grantedAt: iso(505) } });
    const spans = [root, call, refundCall("resumed", [500, 510]), refundCall("rogue", [600, 610])];
    expect(read(spans, [approved]).findings).toMatchObject([{ spanIds: ["rogue"] }]);
  });

  it("reports a tripwire only after a write that was granted", () => {
    const spans = [root, call, tripwire([5, 15])];
    expect(read(spans, [action("call")]).findings).toMatchObject([
      { kind: "effect_before_tripwire", spanIds: ["guard", "call"], actionIds: ["act_1"] },
    ]);
    expect(kinds([root, call, tripwire([5, 9])], [action("call")])).toEqual([]);
    expect(kinds(spans, [action("call", { effect: "none", lastAttempt: null })])).toEqual([]);
  });

  it("reports an unverified action only of a run that ended well", () => {
    const doubtful = [action("call", { state: "unverified", reason: "effect_absent" })];
    expect(kinds([root, call], doubtful)).toEqual(["unverified_effect"]);
    expect(kinds([{ ...root, status: "error" }, call], doubtful)).toEqual([]);
    expect(kinds([call], doubtful)).toEqual([]);
  });
});
