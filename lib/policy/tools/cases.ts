// A tool and its cases. A case is compiled as a whole tool: the tool's keys, with its own over them.
import { digestOf } from "../../contract/actions/digest";
import { IMPACTS, type Impact } from "../../contract/actions/impact";
import type { Expression } from "../cel/expression";
import { toBoolean } from "../cel/values";
import { compileEntry, withTarget } from "./entry";
import { inheritedSections } from "./inheritance";
import type { Call, Failed, ToolEntry } from "../policy";
import type { CaseDocument, ToolDocument } from "../file/schema";
import { withDerived } from "../sensitive/sensitive";
import type { FilePlace } from "../file/place";
import { misspellingFinder } from "./spelling";
import { compileTerms, type Terms } from "./terms";
import { expectOf } from "./verify";

interface Compiled {
  entry: ToolEntry;
  terms: Terms;
}

export interface Tool extends Compiled {
  cases: (Compiled & { name: string; when: Expression })[];
  /** The lists that its rules and cases read, and `request` if one reads that. */
  readsOfRun: string[];
  digest(): string;
  misspelling: (call: Call) => string | null;
}

export function compileTool(tool: ToolDocument, start: FilePlace): Tool {
  const expressions: Expression[] = [];
  const place = start.noting(expressions);
  // Each case compiles what it inherits again, so report each of those problems only once.
  const told = new Set<string>();
  const own = compile(
    tool,
    place.filtering((message) => Boolean(told.add(message))),
  );
  const cases = (tool.cases ?? []).map((written, index, all) => {
    const { name, when, target } = written;
    const at = place.at("cases", index);
    if (all.findIndex((other) => other.name === name) < index) {
      at.at("name").report(`this tool already has a case named "${name}"`);
    }
    if (target && tool.target) {
      at.at("target").report("a case may have a target only if its tool has none");
    }
    const inheriting = at.filtering((message) => !told.has(message));
    return {
      name,
      when: withTarget(tool, at).at("when").seeing("run").expression(when),
      ...compile(asTool(written, tool), inheriting),
    };
  });
  let digest: string | undefined;
  let finder: Tool["misspelling"] | undefined;
  return {
    ...own,
    cases,
    readsOfRun: expressions
      .flatMap(({ references }) => references)
      .flatMap(({ variable, field }) => (variable === "run" && field) || []),
    digest: () => (digest ??= digestOf(JSON.stringify(tool))),
    misspelling(call) {
      finder ??= misspellingFinder(
        [...new Set(expressions)].map((expression) => expression.lookups()),
        [own, ...cases].flatMap(({ entry }) => entry.show),
      );
      return finder(call);
    },
  };
}

function compile(tool: ToolDocument, place: FilePlace): Compiled {
  const entry = compileEntry(tool, place);
  const terms = compileTerms(tool, withTarget(tool, place));
  if (entry.sensitive.length === 0) return { entry, terms };
  const quietly = withTarget(
    tool,
    place.filtering(() => false),
  );
  const expect = typeof tool.verify === "object" ? expectOf(tool.verify, quietly) : [];
  return { entry: { ...entry, sensitive: withDerived(entry.sensitive, terms, expect) }, terms };
}

const isAbove = (impact: Impact, other: Impact) => IMPACTS.indexOf(impact) > IMPACTS.indexOf(other);

function asTool({ name: _name, when: _when, ...own }: CaseDocument, tool: ToolDocument) {
  const impact = own.impact ?? tool.impact;
  const base = own.impact === "read" ? { ...tool, verify: undefined, undo: undefined } : tool;
  // A tool's rule may raise a case's impact, and never lower it.
  const inherited = (tool.rules ?? []).map((rule) =>
    rule.impact && isAbove(impact, rule.impact) ? { ...rule, impact } : rule,
  );
  return {
    ...base,
    ...own,
    ...inheritedSections(base, own),
    impact,
    sensitive: [...(tool.sensitive ?? []), ...(own.sensitive ?? [])],
    remember: { ...tool.remember, ...own.remember },
    rules: [...(own.rules ?? []), ...inherited],
  } satisfies ToolDocument;
}

export interface Choice extends Compiled {
  /** The case that applies. Null if the tool's own entry does. */
  name: string | null;
  /** Why it is not known which applies. The tool's own entry then stands in. */
  doubt: { name: string; failed: Failed } | null;
  /** Finds a key of the call that the tool's entry, in any of its cases, reads in another spelling. */
  misspelling: Tool["misspelling"];
}

/** Evaluates a rule or a case. What it finds in the run is noted under its name. */
export function holdsFor({ name, when }: { name: string; when: Expression }, call: Call) {
  if (call.run) call.run.by = name;
  return when.evaluate(call, toBoolean);
}

/** The first case that holds. One that cannot be evaluated is never skipped. */
export function chooseCase({ entry, terms, cases, misspelling }: Tool, call: Call): Choice {
  for (const candidate of cases) {
    const holds = holdsFor(candidate, call);
    if (!holds.ok) {
      const doubt = { name: candidate.name, failed: holds };
      return { entry, terms, name: null, doubt, misspelling };
    }
    if (holds.value) return { ...candidate, doubt: null, misspelling };
  }
  return { entry, terms, name: null, doubt: null, misspelling };
}
