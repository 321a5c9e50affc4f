import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";

/** The RFC 8785 form of a JSON value. */
export const canonical = (value: unknown): string => canonicalize(value) ?? "null";

const LONG = 8192;

/** A browser has no `crypto.subtle` on a page served over HTTP. Node's own is ten times as fast, but takes time to load. */
function digestOfText(text: string): string {
  const native = text.length > LONG ? globalThis.process?.getBuiltinModule?.("node:crypto") : null;
  return `sha256:${native?.hash("sha256", text) ?? bytesToHex(sha256(utf8ToBytes(text)))}`;
}

export const digestOf = (value: unknown): string => digestOfText(canonical(value));

const longParts = new WeakMap<object, string>();
/** An object keeps no order for the first kind of key, and cannot be given the second. */
const ODD_KEY = /^(?:\d|__proto__$)/;

/** With its keys in order, JSON.stringify writes the same three times as fast. What it would not is left to `canonical`. */
function quickCanonical(json: unknown): string {
  let isOdd = false;
  function inOrder(value: unknown): unknown {
    isOdd ||= typeof value === "number" && !Number.isFinite(value);
    if (typeof value !== "object" || value === null || isOdd) return value;
    if (Array.isArray(value)) return value.map(inOrder);
    const copy: Record<string, unknown> = {};
    for (const key of Object.keys(value).sort()) {
      isOdd ||= ODD_KEY.test(key);
      copy[key] = inOrder((value as typeof copy)[key]);
    }
    return copy;
  }
  const text = JSON.stringify(inOrder(json));
  // That is how it writes a lone surrogate.
  return isOdd || text.includes("\\ud") ? canonical(json) : text;
}

function canonicalPart(part: unknown): string {
  if (typeof part !== "object" || part === null) return canonical(part);
  const text = longParts.get(part) ?? quickCanonical(part);
  if (text.length > LONG) longParts.set(part, text);
  return text;
}

/** `digestOf` a list or an object of JSON that never changes. A long part, such as `args`, is written out only once. */
export function digestOfParts(whole: object): string {
  if (Array.isArray(whole)) return digestOfText(`[${whole.map(canonicalPart).join()}]`);
  const fields = Object.entries(whole)
    .filter(([, part]) => part !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, part]) => `${canonical(key)}:${canonicalPart(part)}`);
  return digestOfText(`{${fields.join()}}`);
}
