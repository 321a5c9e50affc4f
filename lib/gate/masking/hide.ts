// Takes the values at sensitive paths out of one part of an action.
import { isJsonObject, type Json } from "../../contract/values/json";
import { MASKED } from "../../contract/actions/masked";
import type { ArgPath } from "../../contract/actions/views";
import { isOfTheCall, type SensitivePath } from "../../policy/sensitive/sensitive";
import { EACH } from "../../policy/tools/show";
import { bodyOf, exactEvidenceOf } from "../evidence/reading";

/** How often JSON inside a text is read as JSON again. */
export const MOST_NESTED = 3;
/** The parts of an MCP result that repeat, or hold, what its content says. */
export const OF_THE_CONTENT: ArgPath = ["structuredContent", "json"];

/** Undefined unless the text is JSON. No digit of a long number is lost. */
export const parsed = (text: string): Json | undefined =>
  bodyOf({ text }) === undefined
    ? undefined
    : exactEvidenceOf({ status: 200, text, observedAt: 0 }).body;

/** The object or list that a text spells, if it does. */
export const jsonIn = (text: string): Json | undefined =>
  /^\s*[[{]/.test(text) && /[\]}]/.test(text.trimEnd().slice(-1)) ? parsed(text) : undefined;

/** A key such as `postal_code` or `line2`, and not an account or an address that is used as one. */
export const isFieldName = (key: string): boolean =>
  /^[a-z_$][a-z_$-]*\d{0,2}$/i.test(key) && !/[a-z]{17}/.test(key);

/** What is left of the paths one level down. A path that leaves out a list's index means each item. */
function below(paths: ArgPath[], key: string | number): ArgPath[] {
  const left: ArgPath[] = [];
  for (const path of paths) {
    const [step] = path;
    if (step === EACH || String(step) === String(key)) left.push(path.slice(1));
    else if (typeof key === "number" && typeof step === "string") left.push(path);
  }
  return left;
}

const isEnded = (path: ArgPath) => path.length === 0;

/** Finds the last key of a path where it is given a value, as in `ssn: 1`, `ssn=1` or `<ssn>1`. */
function namingOf(paths: ArgPath[]): RegExp | null {
  const keys = paths.map((steps) => String(steps.findLast((step) => typeof step === "string")));
  const spelled = keys.map((key) => key.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return keys.length > 0
    ? new RegExp(`(?<![a-z\\d])(?:${spelled.join("|")})[\\\\"' ]{0,12}[:=>]`, "i")
    : null;
}

/**
 * `root` says which part the value is. A destination tends to name a field as the call did, so in
 * every answer the keys of each path are looked for at any depth, and inside its texts. What is
 * taken out goes to `found`.
 */
export function hide(value: Json, root: string, paths: SensitivePath[], found: Json[] = []): Json {
  const anywhere = isOfTheCall(root)
    ? []
    : paths.map(({ steps }) => steps).filter((steps) => typeof steps[0] === "string");
  const naming = namingOf(anywhere);
  let nested = 0;

  function taken(part: Json): Json {
    found.push(part);
    return MASKED;
  }

  /** A text that cannot be followed is hidden whole, if a path leads into it or it names one's field. */
  function inText(text: string, own: ArgPath[], alike: ArgPath[]): Json {
    const json = nested < MOST_NESTED ? jsonIn(text) : undefined;
    const isNamed = naming?.test(text);
    if (json === undefined) return own.length > 0 || isNamed ? taken(text) : text;
    const before = found.length;
    nested++;
    const shown = walk(json, own, alike);
    nested--;
    return found.length > before || isNamed ? JSON.stringify(shown) : text;
  }

  function walk(part: Json, own: ArgPath[], alike: ArgPath[]): Json {
    if (part === null) return part;
    const ends = own.some(isEnded) || alike.some(isEnded);
    if (ends || (typeof part === "string" && own.length > 0)) return taken(part);
    if (own.length + anywhere.length === 0) return part;
    if (typeof part === "string") return inText(part, own, alike);
    if (typeof part !== "object") return part;
    if (Array.isArray(part))
      return part.map((item, n) => walk(item, below(own, n), below(alike, n)));
    const sought = [...alike, ...anywhere];
    return Object.fromEntries(
      Object.entries(part).map(([key, it]) => [key, walk(it, below(own, key), below(sought, key))]),
    );
  }

  /** An MCP tool answers in items of text or bytes, so a path into its result leads into each. */
  function inItem(item: Json, own: ArgPath[]): Json {
    if (!isJsonObject(item) || typeof item.type !== "string") return item;
    const shown = ([key, it]: [string, Json]): [string, Json] => {
      if (key === "text" && typeof it === "string") return [key, inText(it, own, [])];
      return [key, key === "data" || key === "resource" ? taken(it) : it];
    };
    return Object.fromEntries(Object.entries(item).map(shown));
  }

  const own = paths.filter((path) => path.root === root).map(({ steps }) => steps);
  if (isOfTheCall(root)) {
    if (!own.some(isEnded)) return walk(value, own, []);
    // Arguments stay an object, whose keys may be values too.
    found.push(Object.keys(value ?? {}).filter((key) => !isFieldName(key)));
    return walk(value, [[EACH]], []);
  }

  const shown = walk(value, own, []);
  const intoItems = own
    .filter(([step]) => step !== "content")
    .map((steps) => (OF_THE_CONTENT.includes(steps[0] ?? "") ? steps.slice(1) : steps));
  if (!isJsonObject(shown) || !Array.isArray(shown.content) || intoItems.length === 0) return shown;
  return { ...shown, content: shown.content.map((item) => inItem(item, intoItems)) };
}
