// Reads YAML into plain values that remember their lines. The library's own conversion loses the
// line of whatever came through an alias, and its check for repeated keys is quadratic.
import { isAlias, isMap, isScalar, LineCounter, parseDocument } from "yaml";
import type { ParsedNode, YAMLMap, YAMLSeq } from "yaml";
import { isJsonObject } from "../../contract/values/json";
import { LIMITS } from "../../contract/http/limits";
import type { PolicyProblem } from "../../contract/policy/policy";
import { plainText } from "../../contract/policy/difference";
import { explainFault } from "./syntax-faults";

export type Path = readonly PropertyKey[];

export interface YamlReading {
  value: unknown;
  /** The line of the deepest part of the path that exists. */
  lineOf: (path: Path) => number;
  problems: PolicyProblem[];
  /** The file's lines. */
  rows: string[];
}

const DEEPEST = 80;
const LARGEST_EXPANSION = 4 * LIMITS.policyBytes;

export function readYaml(source: string): YamlReading {
  if (Buffer.byteLength(source) > LIMITS.policyBytes) {
    return {
      value: null,
      lineOf: () => 1,
      rows: [],
      problems: [{ line: 1, message: "the file is over 1 MiB" }],
    };
  }
  const lineCounter = new LineCounter();
  const text = plainText(source);
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const reader = new Reader((offset) => Math.max(1, lineCounter.linePos(offset).line));

  // Only the first syntax error is reported, since later ones mostly follow from it.
  const [fault] = document.errors;
  if (fault) {
    const { at, message } = explainFault(text, document, fault);
    reader.report(at, message);
  }
  const value = fault ? null : reader.read(document.contents, 0);
  return {
    value,
    lineOf: (path) => reader.lineOf(value, path),
    problems: reader.problems,
    rows: text.split("\n"),
  };
}

class Reader {
  readonly problems: PolicyProblem[] = [];
  private readonly lines = new WeakMap<object, Map<string, number>>();
  private readonly anchors = new Map<string, { value: unknown; size: number }>();
  /** How long the text read so far would be with its aliases written out. */
  private size = 0;

  constructor(private readonly lineAt: (offset: number) => number) {}

  report(offset: number, message: string): null {
    this.problems.push({ line: this.lineAt(offset), message });
    return null;
  }

  lineOf(root: unknown, path: Path): number {
    let line = 1;
    let value = root;
    for (const key of path.map(String)) {
      if (typeof value !== "object" || value === null) break;
      line = this.lines.get(value)?.get(key) ?? line;
      value = (value as Record<string, unknown>)[key];
    }
    return line;
  }

  read(node: ParsedNode | null, depth: number): unknown {
    if (node === null || this.size > LARGEST_EXPANSION) return null;
    const [at] = node.range;
    if (depth > DEEPEST) return this.report(at, `this is nested more than ${DEEPEST} levels deep`);
    if (isAlias(node)) return this.follow(node.source, at);
    // YAML would silently drop the "!" of `when: ! args.safe`.
    if (node.tag?.startsWith("!"))
      return this.report(at, 'put quotes around a value that starts with "!"');

    const before = this.size;
    this.size += isScalar(node) ? node.range[1] - at + 1 : 1;
    const value = isScalar(node) ? node.value : this.collection(node, depth + 1);
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.size - before });
    return value;
  }

  private follow(name: string, at: number): unknown {
    const anchor = this.anchors.get(name);
    if (!anchor) return this.report(at, `no anchor &${name} is complete before this alias`);
    this.size += anchor.size;
    if (this.size <= LARGEST_EXPANSION) return anchor.value;
    return this.report(at, "with its aliases written out, the file would be over 4 MiB");
  }

  private collection(node: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): object {
    if (isMap(node)) return this.mapping(node, depth);
    const list = node.items.map((item) => this.read(item, depth));
    const lines = node.items.map(
      (item, index) => [`${index}`, this.lineAt(item.range[0])] as const,
    );
    this.lines.set(list, new Map(lines));
    return list;
  }

  private mapping(node: YAMLMap.Parsed, depth: number): object {
    const values = new Map<string, unknown>();
    const lines = new Map<string, number>();
    const merged: object[] = [];

    for (const pair of node.items) {
      const [at] = pair.key.range;
      const name = this.read(pair.key, depth);
      const key = isScalar(pair.key) ? pair.key.source : String(name);
      const value = this.read(pair.value, depth);
      if (key === "<<") {
        const sources = [value].flat();
        if (sources.every(isJsonObject)) merged.push(...sources);
        else if (value !== null) this.report(at, "<< takes a mapping, or a list of mappings");
      } else if (lines.has(key)) {
        this.report(at, `the key "${key}" is repeated; it is first on line ${lines.get(key)}`);
      } else if (key === "__proto__") {
        this.report(at, '"__proto__" cannot be a key');
      } else {
        values.set(key, value);
        lines.set(key, this.lineAt(at));
      }
    }
    for (const source of merged) {
      for (const [key, value] of Object.entries(source).filter(([name]) => !values.has(name))) {
        values.set(key, value);
        lines.set(key, this.lineOf(source, [key]));
      }
    }
    const mapping = Object.fromEntries(values);
    this.lines.set(mapping, lines);
    return mapping;
  }
}
