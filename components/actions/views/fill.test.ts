import fc from "fast-check";
import { expect, it } from "vitest";
import { worstSteps } from "@/lib/contract/actions/worst";
import { fillViews, fitsPage, leftOver } from "./fill";
import { stepRows } from "./step-rows";

const quoteOf = (text, step) => worstSteps("shell", text, [{ ...step, rank: 1 }])[0].text;

const money = { kind: "money", amount: ["amount"], currency: ["currency"] };
const message = { kind: "message", to: ["to"], text: ["mail", "text"] };

it.each([
  [money, { amount: 1, currency: "usd", note: "" }, ["note"]],
  [money, { amount: "1", currency: "usd" }, ["amount", "currency"]],
  [money, { amount: 1, currency: "dollars" }, ["amount", "currency"]],
  [message, { to: ["a", "b"], mail: { text: "", bcc: "c", tag: "d" } }, ["mail.tag"]],
  [message, { to: "a@b.example, c@d.example", mail: { text: "" } }, []],
  [message, { to: "a@b.example, everyone, c@d.example", mail: { text: "" } }, ["to"]],
  [message, { attachments: [{ name: "a" }], mail: { text: "" } }, ["attachments[0].name"]],
  [message, { to: ["a", { b: 1 }], mail: { text: "" } }, ["to[0]", "to[1].b"]],
  [message, { "mail.text": "x", mail: { text: "" } }, ['["mail.text"]']],
  [{ kind: "diff", before: ["old"], after: ["new"] }, { new: "x" }, ["new"]],
  [{ kind: "shell", text: ["constructor", "name"] }, { a: 1 }, ["a"]],
])("leaves over whatever the view does not draw: %j of %j", (view, args, paths) => {
  const views = fillViews({ views: [view], asked: [] }, args);
  expect(leftOver(views, args, { asked: [] }).map(({ path }) => path)).toEqual(paths);
});

it("cuts a command into rows that add up to it, wherever the steps are said to be", () => {
  const steps = fc.array(fc.record({ start: fc.integer({ min: -5, max: 30 }) }), { maxLength: 4 });
  const property = fc.property(fc.string({ maxLength: 25 }), steps, (text, claimed) => {
    expect(stepRows(text, claimed).reduce((all, row) => all + row.text, "")).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("quotes a step without the padding that would hide its end", () => {
  const text = `ls; rm ${" ".repeat(900)}-rf \\\n build`;
  expect(quoteOf(text, { start: 4, end: text.length })).toBe("rm -rf \\ ⏎ build");
});

it("quotes just the part that matters of a long step", () => {
  const text = `echo ${"a ".repeat(99)}$(rm -rf build) ${"b ".repeat(99)}`;
  const part = { start: text.indexOf("rm"), end: text.indexOf(")") };
  expect(quoteOf(text, { start: 0, end: text.length, part })).toBe("rm -rf build");
});

it("draws a diff of any length, unless what changes is too much", () => {
  const show = { views: [{ kind: "diff", before: ["old"], after: ["new"] }], asked: [] };
  const lines = Array.from({ length: 5200 }, (_, n) => `const value${n} = ${n};`);
  const old = lines.join("\n");
  expect(fitsPage(show, { old, new: lines.with(4000, "drop();").join("\n") })).toBe(true);
  expect(fitsPage(show, { old, new: old.toUpperCase() })).toBe(false);
});

it("marks no item of a list that is spared", () => {
  const marks = { asked: ["paths"], spared: [["paths", 1]] };
  const leaves = leftOver([], { paths: Array(11).fill("a") }, marks);
  expect(leaves.filter(({ asks }) => !asks)).toMatchObject([{ path: "paths[1]" }]);
});
