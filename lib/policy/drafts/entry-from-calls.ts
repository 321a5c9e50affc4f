import { isMap, isScalar, parseDocument, type ParsedNode } from "yaml";
import type { Json, JsonObject } from "../../contract/json";
import { VERIFY_HINT } from "./first-policy";
import { scalar } from "./scalar";
import { suggestImpact, wordsOf } from "./suggest";

const MOST_ARGUMENTS = 20;
const IDENTIFIER = /^(?!(?:in|true|false|null)$)[a-z_]\w{0,63}$/i;
const NAMES_A_THING = /(^id|_id|Id|^path)$/;

/** The lines of an entry for a tool, from the arguments that it has been called with. */
export function entryFromCalls(tool: string, calls: JsonObject[]): string[] {
  const { impact, why } = suggestImpact(tool);
  const seen = argumentsOf(calls);
  const id = seen.find(
    ({ name, values }) =>
      NAMES_A_THING.test(name) &&
      values.length === calls.length &&
      values.every((value) => typeof value === "string" || typeof value === "number"),
  )?.name;
  const title = wordsOf(tool)
    .join(" ")
    .replace(/^./, (first) => first.toUpperCase());
  const kind = id?.replace(/_id$|Id$/, "");

  const body = [
    `impact: ${impact} # ${why}`,
    ...(id ? [`title: "${title} \${args.${id}}"`, `resource: "${kind}/\${args.${id}}"`] : []),
    ...seen.map(({ name, values }) => `# args.${name}: ${describe(values, calls.length)}`),
    ...(impact === "read" ? [] : VERIFY_HINT),
  ];
  return [`${scalar(tool)}:`, ...body.map((line) => `  ${line}`)];
}

/** Only names that are plain identifiers: an agent chooses them, and they go into the policy. */
function argumentsOf(calls: JsonObject[]): { name: string; values: Json[] }[] {
  const names = new Set(calls.flatMap(Object.keys).filter((name) => IDENTIFIER.test(name)));
  return [...names].slice(0, MOST_ARGUMENTS).map((name) => ({
    name,
    values: calls.filter((args) => Object.hasOwn(args, name)).map((args) => args[name] ?? null),
  }));
}

function describe(values: Json[], calls: number): string {
  const numbers = values.filter((value) => typeof value === "number");
  const range = [...new Set([Math.min(...numbers), Math.max(...numbers)])].join(" to ");
  const typeOf = (value: Json) => {
    if (typeof value === "number") return `number (${range})`;
    if (typeof value === "string") return "text";
    return value === null ? "null" : Array.isArray(value) ? "list" : typeof value;
  };
  const types = [...new Set(values.map(typeOf))].join(" or ");
  return values.length < calls ? `${types}, in ${values.length} of ${calls} calls` : types;
}

/** Adds an entry at the top of `tools`, and leaves the rest of a valid policy as it was written. */
export function withEntry(written: string, entry: string[]): { source: string; line: number } {
  const source = `${written
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .trimEnd()}\n`;
  const document = parseDocument(source, { uniqueKeys: false });
  const root = document.contents;
  const pair = isMap(root)
    ? root.items.find(({ key }) => isScalar(key) && key.value === "tools")
    : null;
  const tools = pair?.value;

  if (isBlock(root) && !pair) return splice(`${source}\ntools:\n`, Infinity, entry, "  ");
  if (pair && (isBlock(tools) || tools?.range[0] === tools?.range[1])) {
    const start = tools?.range[0] ?? 0;
    const indent = isBlock(tools) ? start - source.lastIndexOf("\n", start) - 1 : 2;
    const line = source.slice(0, pair.key.range[0]).split("\n").length;
    return splice(source, line, [...entry, ""], " ".repeat(indent));
  }

  // Inside { braces } there is no line to add to, so those levels are first written out in full.
  const opened = parseDocument(source);
  if (!isMap(opened.get("tools")))
    opened.set("tools", opened.createNode(opened.toJS().tools ?? {}));
  const [added] = (parseDocument(entry.join("\n")).contents as { items: unknown[] }).items;
  const levels = [opened.contents, opened.get("tools")].filter(isMap);
  for (const level of levels) level.flow = false;
  levels.at(-1)?.items.unshift(added as never);
  const text = opened.toString({ lineWidth: 0 });
  return { source: text, line: text.split("\n").findIndex((row) => /^"?tools"?:/.test(row)) + 2 };
}

const isBlock = (node: ParsedNode | null | undefined) => isMap(node) && !node.flow;

function splice(source: string, after: number, entry: string[], indent: string) {
  const rows = source.split("\n");
  const at = Math.min(after, rows.length - 1);
  rows.splice(at, 0, ...entry.map((row) => row && indent + row));
  return { source: rows.join("\n"), line: at + 1 };
}
