import { expect, it } from "vitest";
import { leavesOf } from "../values/leaves";
import { readDraft, textOf } from "./draft";

const base = { order: "120", amount: 120, note: "a\r\nb" };
const typing = (typed) =>
  readDraft({ base, typed: new Map(Object.entries(typed)) }, leavesOf(base));

it("keeps each field's type, and leaves untouched fields exactly as they were", () => {
  expect(typing({ order: "80", amount: " 80 " }).args).toEqual({
    order: "80",
    amount: 80,
    note: "a\r\nb",
  });
});

it.each(["", "1,200", "12 0", '"80"', "null"])("refuses %j as a number", (amount) => {
  expect(typing({ amount }).faults.get("amount")).toMatch(/Write a number/);
});

it("refuses a number that would be rounded", () => {
  expect(typing({ amount: "9007199254740993" }).faults.get("amount")).toMatch(/cannot hold/);
});

it("edits text with hidden characters as JSON, where they can be seen", () => {
  expect(textOf("ad\u200Bmin")).toBe('"ad\\u200Bmin"');
});

it.each([
  ['{"a":1,"a":2}', "a is a repeated key."],
  ["[1]", "The arguments must be a JSON object."],
])("refuses the JSON %s", (json, fault) => {
  expect(readDraft({ json }, []).faults.get("")).toBe(fault);
});
