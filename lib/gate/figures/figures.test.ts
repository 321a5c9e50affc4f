import { expect, it } from "vitest";
import { figuresOf, ruleOf, approvalWaitOf } from "./figures";
import {
  amend,
  approve,
  claim,
  given,
  lost,
  pass,
  propose,
  publish,
  reject,
  report,
  resolve,
  retry,
  running,
  showsEffect,
  showsNothing,
  wait,
} from "../simulation/story.fixture";
import { MINUTE } from "../simulation/world.fixture";

const actionAfter = (terms, ...moves) => given(terms, moves).world.actions.get("act_1");
const figures = (pattern, terms, ...moves) =>
  figuresOf(actionAfter(terms, moves)).filter((figure) => pattern.test(figure));
const LONG = { limits: { deadline: "3h" } };

it.each([
  [MINUTE - 1, "waited_under_1m"],
  [MINUTE, "waited_under_10m"],
  [10 * MINUTE, "waited_under_1h"],
  [60 * MINUTE, "waited_longer"],
])("a wait of %d ms is counted as %s", (ms, figure) => {
  expect(figures(/^waited/, LONG, propose(), pass(ms), approve())).toEqual(["waited", figure]);
});

it("a wait is the sum of its parts, and ends at the deadline", () => {
  const twice = [propose(), pass(5), approve(), wait(20 * MINUTE), pass(7), approve()];
  expect(approvalWaitOf(actionAfter({}, twice))).toBe(12);
  expect(approvalWaitOf(actionAfter({}, propose()))).toBeNull();
  expect(approvalWaitOf(actionAfter({}, propose(), wait(90 * MINUTE)))).toBe(60 * MINUTE);
});

it.each([
  [[propose()], []],
  [
    [propose(), approve()],
    ["decided", "approved"],
  ],
  [
    [propose(), amend(5)],
    ["decided", "amended"],
  ],
  [
    [propose(), approve(), reject()],
    ["decided", "rejected"],
  ],
  [[propose(), wait(60 * MINUTE)], ["unanswered"]],
])("what people made of it is counted", (moves, expected) => {
  expect(figures(/decided|approved|amended|rejected|unanswered/, {}, moves)).toEqual(expected);
});

it.each([
  [{}, [running(), report("succeeded"), showsEffect()], ["verified"]],
  [{}, [running(), lost()], ["doubted", "doubt_open"]],
  [{}, [running(), report("ambiguous"), showsEffect()], ["verified", "doubted", "doubt_cleared"]],
  [
    {},
    [running(), report("succeeded"), showsNothing(), resolve("handled")],
    ["doubted", "doubt_resolved"],
  ],
  [
    { verify: "none" },
    [running(), lost(), retry(), approve(), claim(), report("succeeded")],
    ["doubted", "doubt_resolved"],
  ],
  [{ impact: "read", verify: undefined }, [propose(), claim(), lost()], []],
])("evidence and doubt are counted", (terms, moves, expected) => {
  expect(figures(/verified|doubt/, terms, moves)).toEqual(expected);
});

it.each([
  ["ask", "too\n large ", "too large"],
  ["deny", "never", "never"],
  ["ask", "x".repeat(201), "x".repeat(200)],
])("the rule that would %s is named on one line", (then, name, shown) => {
  const rules = [{ name, when: "true", then }];
  expect(ruleOf(actionAfter({ impact: "reversible", rules }, propose()))).toBe(shown);
  expect(ruleOf(actionAfter({}, propose()))).toBeNull();
});

it.each(["deny", "allow"])("a later rule that would %s is not named as having asked", (then) => {
  const rules = [{ name: "later", when: "true", then }];
  const later = publish({ rules, limits: { budget: { max: 10 } } });
  const action = actionAfter({}, propose(), later, claim());
  expect(action.state).toBe(then === "deny" ? "blocked" : "running");
  expect([figuresOf(action).includes("asked"), ruleOf(action)]).toEqual([true, null]);
});

it("an observed call is a write only if policy says so", () => {
  const wrote = (tool) => {
    const moves = [publish({}, { mode: "observe" }), propose({}, { tool, claimId: "c" })];
    const action = actionAfter({}, moves);
    return [action.state, figuresOf(action).includes("wrote")];
  };
  expect(wrote("issue_refund")).toEqual(["running", true]);
  expect(wrote("get_order")).toEqual(["running", false]);
});
