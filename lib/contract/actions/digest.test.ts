import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { canonical, digestOf, digestOfParts } from "./digest";
import { readJson } from "../values/json";

const VECTORS = new URL("../../../../shared/data/jcs/", import.meta.url);
const sha256 = (bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

it("covers a `__proto__` key, and not the order of keys", () => {
  const value = JSON.parse('{"b":1.0,"__proto__":{"toJSON":2}}');
  expect(digestOf(value)).toBe(sha256('{"__proto__":{"toJSON":2},"b":1}'));
});

it("gives a long value the same digest where Node's own is not to be had", () => {
  const value = "é😀".repeat(5000);
  expect(digestOf(value)).toBe(sha256(`"${value}"`));
  vi.spyOn(process, "getBuiltinModule").mockReturnValueOnce(undefined);
  expect(digestOf(value)).toBe(sha256(`"${value}"`));
});

it("gives the same digest by parts, the second time too", () => {
  const key = fc.oneof(
    fc.string(),
    fc.constantFrom("10", "9", "__proto__", "toJSON", "é", "😀", "\\ud"),
  );
  const part = fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue()));
  const property = fc.property(fc.dictionary(key, part), (fields) => {
    const args = JSON.parse(JSON.stringify({ ...fields, long: "y".repeat(9000) }));
    for (const whole of [{ ...args, absent: undefined }, { v: 1, args }, ["tool", args]])
      expect(digestOfParts(whole)).toBe(digestOf(whole));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it.each([Infinity, "\ud800", { "\udc00": 1 }])("has no digest by parts for %o either", (value) => {
  expect(() => digestOfParts({ args: { value } })).toThrow("not allowed");
});

describe.skipIf(!existsSync(VECTORS))("RFC 8785's test vectors", () => {
  it.each(["arrays", "french", "structures", "unicode", "values", "weird"])("%s", (name) => {
    const { value } = readJson(readFileSync(new URL(`input/${name}.json`, VECTORS), "utf8"));
    const expected = readFileSync(new URL(`output/${name}.json`, VECTORS));
    expect(canonical(value)).toBe(expected.toString());
    expect(digestOf(value)).toBe(sha256(expected));
  });
});
