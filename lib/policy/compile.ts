import { MCP_READS } from "../contract/http/gateway";
import type { PolicyProblem } from "../contract/policy/policy";
import { askedBy } from "./explanation/asked";
import { compileSharedBudgets } from "./tools/budgets";
import { chooseCase, compileTool, type Tool } from "./tools/cases";
import { CALL_VARIABLES } from "./cel/variables";
import { readAs } from "./file/fields";
import { patternLookup, patternSet, scopeSet } from "./tools/patterns";
import type { Connection, Policy, SharedBudget } from "./policy";
import { compileConnection } from "./reads/connection";
import { listsIn, usesOfRuns } from "./run/uses";
import { ruleOn } from "./ruling";
import { policySchema, type PolicyDocument } from "./file/schema";
import { FilePlace } from "./file/place";
import { loadSqlParser } from "./sql/parser";
import { compileWatches } from "./watches/compile";
import { visibilityIn } from "./watches/visibility";
import { readYaml, type Path } from "./file/yaml";
import { withCases } from "./tools/with-cases";

const MOST_PROBLEMS = 100;

export interface CompiledPolicy {
  ok: true;
  policy: Policy;
  /** The file as it was read, and the line of each of its parts. */
  document: PolicyDocument;
  lineOf: (path: Path) => number;
}

export function compilePolicy(
  source: string,
): CompiledPolicy | { ok: false; problems: PolicyProblem[] } {
  const yaml = readYaml(source);
  const read = readAs(policySchema, yaml);
  if (!read.ok) return refused(read.problems);

  const problems: PolicyProblem[] = [];
  const report = (path: Path, message: string) =>
    problems.push({ line: yaml.lineOf(path), message });
  const policy = finished(assembling(read.value, report));
  if (problems.length > 0) return refused(problems);
  return { ok: true, policy, document: read.value, lineOf: yaml.lineOf };
}

/**
 * A version that was accepted when it was published. Checks added since then bind only new versions,
 * so nothing is reported; the schema, which cannot be waived, may only ever be widened.
 */
export function readAccepted(source: string): PolicyDocument {
  const read = readAs(policySchema, readYaml(source));
  if (read.ok) return read.value;
  throw new Error(`a stored policy cannot be read: ${read.problems[0]?.message}`);
}

export const compileAccepted = (document: PolicyDocument): Policy => finished(assembling(document));

function finished(steps: Generator<void, Policy>): Policy {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

/** A policy that reads or shows SQL can rule only once this has finished. Until then its rulings are unknown. */
export async function loadParsersFor(document: PolicyDocument): Promise<void> {
  if (/sql(\s|\\[nrt])*\(|"kind":"sql"/.test(JSON.stringify(document))) await loadSqlParser();
}

/** Only what concerns one tool. It is a copy, as a slice of a text would keep the whole text alive. */
export function partFor(
  { version, programs, connections, tools = {} }: PolicyDocument,
  tool: string,
): PolicyDocument {
  const entry = patternLookup(Object.entries(tools))(tool);
  return structuredClone({ version, programs, connections, tools: entry && { [tool]: entry } });
}

/** A problem inside an anchor is found once for each alias, but reported once. */
function refused(problems: PolicyProblem[]) {
  const distinct = new Map(
    problems.map((problem) => [`${problem.line} ${problem.message}`, problem]),
  );
  const sorted = [...distinct.values()].sort((a, b) => a.line - b.line);
  return { ok: false as const, problems: sorted.slice(0, MOST_PROBLEMS) };
}

/** It pauses after each tool, so that a long policy can be compiled in slices. */
export function* assembling(
  document: PolicyDocument,
  report: (path: Path, message: string) => void = () => undefined,
): Generator<void, Policy> {
  const connections = new Map<string, Connection>();
  const budgets = new Map<string, SharedBudget>();
  const documentOf = patternLookup(Object.entries(document.tools ?? {}));
  const mayRead = (name: string) => withCases(documentOf(name)).some((it) => it.impact === "read");
  const root = new FilePlace(
    {
      report,
      compiled: new Map(),
      programs: document.programs,
      connections,
      budgets,
      mayRead,
      lists: listsIn(document),
    },
    [],
    CALL_VARIABLES,
  );
  for (const [name, written] of Object.entries(document.connections ?? {}))
    connections.set(name, compileConnection(name, written, root.at("connections", name)));
  for (const budget of compileSharedBudgets(document, root)) budgets.set(budget.name, budget);
  const agents = new Map(
    Object.entries(document.agents ?? {}).map(
      ([name, { tools = [], scopes = [], mode, usableBy }]) => [
        name,
        {
          mayUse: patternSet(tools),
          holds: scopeSet(scopes),
          observed: mode === "observe",
          usableBy,
        },
      ],
    ),
  );
  const tools: [string, Tool][] = [];
  for (const [name, tool] of Object.entries(document.tools ?? {}))
    yield void tools.push([name, compileTool(tool, root.at("tools", name))]);
  const written = patternLookup(tools);
  const visibility = visibilityIn(document);
  const plainRead = compileTool({ impact: "read" }, root);
  const lookup = (name: string) =>
    written(name) ?? (MCP_READS.includes(name) ? plainRead : undefined);

  return {
    allows: (agent, tool) => agents.get(agent)?.mayUse(tool) ?? false,
    observed: [...agents].flatMap(([name, { observed }]) => (observed ? name : [])),
    visibleTo: (agent) => visibility.get(agent) ?? null,
    usableBy: (agent) => agents.get(agent)?.usableBy ?? null,
    tool(name, inCase) {
      const tool = lookup(name);
      return (inCase ? tool?.cases.find((one) => one.name === inCase) : tool)?.entry ?? null;
    },
    entries(name) {
      const tool = lookup(name);
      return tool ? [tool, ...tool.cases].map(({ entry }) => entry) : [];
    },
    entryDigest: (name) => lookup(name)?.digest() ?? null,
    target(call) {
      const tool = lookup(call.tool);
      if (!tool?.cases.some(({ entry }) => entry.target)) return tool?.entry.target ?? null;
      return tool.entry.target ?? chooseCase(tool, call).entry.target;
    },
    rule(call) {
      const listed = this.allows(call.agent, call.tool);
      return listed ? this.ruleAsListed(call) : { kind: "tool_not_allowed" };
    },
    ruleAsListed(call) {
      const agent = agents.get(call.agent);
      const tool = lookup(call.tool);
      return agent && tool
        ? ruleOn(call, chooseCase(tool, call), agent.holds)
        : { kind: "tool_unclassified" };
    },
    askedBy(call) {
      const tool = lookup(call.tool);
      return tool ? askedBy(tool, chooseCase(tool, call), call, this.rule(call)) : [];
    },
    mayReadBack(call) {
      const tool = lookup(call.tool);
      const ruling = tool && ruleOn(call, chooseCase(tool, call), () => true);
      return ruling?.kind === "permitted" && ruling.impact === "read" && ruling.ask === null;
    },
    ...usesOfRuns(document, tools),
    connections: [...connections.values()],
    watches: compileWatches(document, root),
    budgets: [...budgets.values()],
    undoTools: Object.values(document.tools ?? {})
      .flatMap(withCases)
      .flatMap(({ undo }) => undo?.tool ?? []),
    keptAttributes: document.traces?.keep ?? [],
    retention: { spans: null, actions: null, ...document.retention },
  };
}
