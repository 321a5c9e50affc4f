import { expect, it } from "vitest";
import { check } from "./checker";
import { grantedAndReported, missedOrDoubled } from "./checker/watches";

const ARGS = { shelf: 1, amount: 76 };
const EMPTY = {
  ...{ stored: [], effects: [], requests: [], acknowledgements: [], decisions: [] },
  ...{ told: [], unfinished: [], policies: [], clockSteps: [], outsiders: [] },
  ...{ restores: [], refused: new Set() },
};

const stored = (tool, state) => ({
  id: tool,
  key: tool,
  state,
  effect: "unknown",
  events: [{ type: "proposed", envelope: { tool, args: ARGS, resource: "shelves/1" } }],
});

it("reports an action that another's effect verified, with that other action", () => {
  const record = {
    ...EMPTY,
    stored: [stored("label", "verified"), stored("relabel", "unverified")],
    effects: [{ id: "relabel", tool: "relabel", args: ARGS, amount: ARGS.amount }],
  };
  expect(check(record)).toMatchObject([
    { kind: "false verified", id: "label", neighbours: [{ id: "relabel" }] },
  ]);
});

it("gives the history with a violation that only several actions show", () => {
  const twice = [stored("label", "blocked"), { ...stored("relabel", "blocked"), key: "label" }];
  expect(check({ ...EMPTY, stored: twice })).toContainEqual(
    expect.objectContaining({
      kind: "repeated effect",
      history: expect.objectContaining({ stored: twice[1] }),
    }),
  );
});

it("reports a task that stalled, with what its caller last heard", () =>
  expect(check({ ...EMPTY, unfinished: [{ key: "call-1", heard: "pending" }] })).toMatchObject([
    { kind: "never finished", id: "call-1", text: "its caller last heard pending" },
  ]));

it("excuses no effect that a restore has forgotten", () => {
  const restores = [
    { backedUpAt: 1, at: 2, liftedAt: 3, policies: [], stored: [stored("label", "verified")] },
  ];
  const effects = ["first", "second"].map((id) => ({ id, key: "task", tool: "email", args: ARGS }));
  expect(check({ ...EMPTY, restores, effects })).toMatchObject([
    { kind: "false verified", id: "label" },
    { kind: "repeated effect", id: "second" },
  ]);
});

it("holds a restored store to what was acknowledged before its backup, and no more", () => {
  const restores = [
    {
      backedUpAt: 10,
      at: 20,
      liftedAt: 30,
      policies: [],
      stored: ["old", "new"].map((key) => stored(key, "blocked")),
    },
  ];
  const acknowledgements = Object.entries({ old: 5, new: 15 }).map(([key, at]) => ({
    ...{ path: "/api/v1/actions", at, request: { key }, action: { id: key } },
  }));
  expect(check({ ...EMPTY, restores, acknowledgements })).toMatchObject([
    { kind: "acknowledged write lost", id: "old" },
  ]);
});

it("reports an outsider's write that a watch missed or told twice, and a granted one that it told", () => {
  const item = (recordId, n) => ({
    ...stored(`item ${n}`, "unverified"),
    events: [{ type: "proposed", envelope: {}, unexplained: { recordId } }],
  });
  const refund = stored("refund", "unverified");
  refund.events.push({ type: "granted", grant: { n: 1 } });
  const entries = ["missed", "twice", "once"].map((id) => ({ id, action: null }));
  const record = {
    ...EMPTY,
    stored: [refund, ...["twice", "once", "granted"].map(item)],
    watched: {
      entries: [...entries, { id: "granted", action: "refund" }],
      counted: ["twice"],
      unexplained: 4,
    },
  };
  expect([...missedOrDoubled(record)].map(({ id }) => id)).toEqual(["missed", "twice"]);
  expect([...grantedAndReported(record)].map(({ id }) => id)).toEqual(["refund"]);
});
