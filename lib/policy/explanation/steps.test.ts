import { expect, it } from "vitest";
import { loadParsersFor } from "../compile";
import { call, compiled, withTool } from "../policy.fixture";
import { showCall } from "./views";

const context = { cwd: "/app", root: "/app" };

/** Each step's kind, and the text of those that asked for a person. */
async function stepsUnder(tool, text) {
  const { policy, document } = compiled(withTool(tool));
  await loadParsersFor(document);
  const one = call({ text }, { context });
  const [{ steps }] = showCall(policy, one, policy.rule(one).case, true).views;
  return steps.map(({ kind, asks, start, end }) => (asks ? `${text.slice(start, end)}!` : kind));
}

const kindIs = (kind, impact) => ({
  name: kind,
  when: `shell(args.text, context).kind == "${kind}"`,
  impact,
});
const show = [{ shell: "args.text" }];
const cases = [kindIs("read", "read"), kindIs("edit", "reversible"), kindIs("run", "destructive")];

it.each([
  ["ls && npm test && rm -rf build", ["read", "run", "rm -rf build!"]],
  ["touch a; npm test | tail", ["edit", "npm test!", "read"]],
  ["cd /etc && rm hosts", ["read", "rm hosts!"]],
  ["cd src && rm ../a && curl example.com", ["read", "edit", "curl example.com!"]],
  ["ls; touch a", ["read", "edit"]],
])("marks the step that chose the case in %s", async (text, steps) => {
  expect(await stepsUnder({ impact: "unclear", show, cases }, text)).toEqual(steps);
});

it("marks the step that a rule asked about, though another weighs more", async () => {
  const rules = [{ when: "args.text.contains('payroll')", then: "ask" }];
  expect(await stepsUnder({ show, rules }, "cat payroll; npm test")).toEqual([
    "cat payroll!",
    "run",
  ]);
});

it("marks no step where none of them asked", async () => {
  const rules = [{ when: "size(args.text) > 10", then: "ask" }];
  expect(await stepsUnder({ show, rules }, "ls; npm test")).toEqual(["read", "run"]);
  expect(await stepsUnder({ show, impact: "unclear" }, "ls; rm -r a")).toEqual(["read", "other"]);
});

it("splits SQL under a policy that only shows it", async () => {
  const tool = { show: [{ sql: "args.text" }] };
  expect(await stepsUnder(tool, "SELECT 'é;'; DROP TABLE t")).toEqual(["read", "other"]);
  expect(await stepsUnder(tool, "SELEC 1")).toEqual(["other"]);
});

it("marks the statement that is no read", async () => {
  const reads = {
    name: "reads",
    when: "sql(args.text, 'postgresql').kind == 'read'",
    impact: "read",
  };
  const tool = { impact: "unclear", show: [{ sql: "args.text" }], cases: [reads] };
  expect(await stepsUnder(tool, "SELECT 1; DELETE FROM t")).toEqual(["read", "DELETE FROM t!"]);
});

it("ranks the steps to look at, worst first, and marks the worst however late it comes", () => {
  const text = `${"git fetch && ".repeat(30)}ls && git push && rm -rf backups && npm test`;
  const { policy } = compiled(withTool({ impact: "unclear", show, cases }));
  const [{ steps }] = showCall(policy, call({ text }, { context }), undefined, true).views;
  const ranked = steps.filter(({ rank }) => rank).sort((a, b) => a.rank - b.rank);
  expect(ranked.map(({ rank, harm, asks }) => [rank, harm, asks])).toEqual([
    [1, "destroy", true],
    [2, "publish", false],
    ...Array.from({ length: 30 }, (_, n) => [n + 3, "fetch", false]),
  ]);
  expect(text.slice(ranked[0].start, ranked[0].end)).toBe("rm -rf backups");
});

it("says where inside a step its kind was found", () => {
  const text = "echo a $(rm -rf build) b";
  const { policy } = compiled(withTool({ show }));
  const [{ part }] = showCall(policy, call({ text }, { context })).views[0].steps;
  expect(text.slice(part.start, part.end)).toBe("rm -rf build");
});

it("marks a DELETE of every row after many small changes, and nothing else", async () => {
  const is = (kind) => `sql(args.text, 'postgresql').kind == '${kind}'`;
  const cases = [
    { name: "rows", when: is("rows"), impact: "destructive" },
    { name: "reads", when: is("read"), impact: "read" },
  ];
  const text = `BEGIN; ${"UPDATE cafes SET a = 1 WHERE id = 1; ".repeat(14)}DELETE FROM cafes`;
  expect(
    await stepsUnder({ impact: "unclear", show: [{ sql: "args.text" }], cases }, text),
  ).toEqual(["other", ...Array(14).fill("rows"), "DELETE FROM cafes!"]);
});

it.each([
  ["args.to.exists(one, one > 1)", [["to", 0]]],
  ["size(args.to) > 1", []],
])("where %s asks, the items that are spared are %j", (when, spared) => {
  const { policy } = compiled(withTool({ impact: "reversible", rules: [{ when, then: "ask" }] }));
  expect(showCall(policy, call({ to: [1, 2] }), undefined, true)).toMatchObject({
    asked: ["to"],
    spared,
  });
});
