import { expect, it } from "vitest";
import { compareFields, differencesOf, fieldOf, leavesOf, withLeaves } from "./leaves";

it("labels every leaf, and quotes a key that could pass for a path", () => {
  expect(leavesOf({ a: { b: 1 }, "a.b": 2, legs: [{ seat: null }], tags: [], "": {} })).toEqual([
    { path: "a.b", value: 1 },
    { path: '["a.b"]', value: 2 },
    { path: "legs[0].seat", value: null },
    { path: "tags", value: [] },
    { path: '[""]', value: {} },
  ]);
});

it("replaces leaves and keeps a key named __proto__", () => {
  const args = JSON.parse('{"__proto__":{"n":1},"note":"x"}');
  const changed = withLeaves(
    args,
    new Map([
      ["__proto__.n", 2],
      ["note", null],
    ]),
  );
  expect(JSON.stringify(changed)).toBe('{"__proto__":{"n":2},"note":null}');
});

it("finds changed types, and added and removed fields", () => {
  expect(
    differencesOf(
      { n: 120, same: [{}], gone: null, list: [] },
      { n: "120", same: [{}], list: [1] },
    ),
  ).toEqual([
    { path: "n", before: 120, after: "120" },
    { path: "gone", before: null, after: undefined },
    { path: "list[0]", before: undefined, after: 1 },
  ]);
});

it("calls a field shared only if every object has it, with the same type and value", () => {
  const { shared, differing } = compareFields([
    { to: { a: 1, b: 2 }, amount: 120, force: null },
    { to: { b: 2, a: 1 }, amount: "120" },
  ]);
  expect(shared).toEqual({ to: { a: 1, b: 2 } });
  expect(differing).toEqual(["amount", "force"]);
});

it("does not mistake an inherited property for a field", () => {
  expect(fieldOf({}, "constructor")).toBeUndefined();
});
