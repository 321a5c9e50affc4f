import type { PolicyProblem } from "../contract/policy";
import { CALL_VARIABLES } from "./cel/variables";
import { compileEntry, withTarget } from "./entry";
import { readAs } from "./fields";
import { patternLookup, patternSet, scopeSet } from "./patterns";
import type { Policy } from "./policy";
import { ruleOn } from "./ruling";
import { policySchema, type PolicyDocument } from "./schema";
import { Site } from "./site";
import { compileTerms } from "./terms";
import { readYaml, type Path } from "./yaml";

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
  const policy = assemble(
    read.value,
    new Site({ report, compiled: new Map() }, [], CALL_VARIABLES),
  );
  if (problems.length > 0) return refused(problems);
  return { ok: true, policy, document: read.value, lineOf: yaml.lineOf };
}

/** A fault inside an anchor is met once for each alias, and is told once. */
function refused(problems: PolicyProblem[]) {
  const distinct = new Map(
    problems.map((problem) => [`${problem.line} ${problem.message}`, problem]),
  );
  const sorted = [...distinct.values()].sort((a, b) => a.line - b.line);
  return { ok: false as const, problems: sorted.slice(0, MOST_PROBLEMS) };
}

function assemble(document: PolicyDocument, root: Site): Policy {
  const agents = new Map(
    Object.entries(document.agents ?? {}).map(([name, { tools = [], scopes = [] }]) => [
      name,
      { mayUse: patternSet(tools), holds: scopeSet(scopes) },
    ]),
  );
  const lookup = patternLookup(
    Object.entries(document.tools ?? {}).map(([name, tool]) => {
      const site = root.at("tools", name);
      const terms = compileTerms(tool, withTarget(tool, site));
      return [name, { entry: compileEntry(tool, site), terms }];
    }),
  );

  return {
    allows: (agent, tool) => agents.get(agent)?.mayUse(tool) ?? false,
    tool: (name) => lookup(name)?.entry ?? null,
    rule(call) {
      const agent = agents.get(call.agent);
      if (!agent?.mayUse(call.tool)) return { kind: "tool_not_allowed" };
      const tool = lookup(call.tool);
      return tool ? ruleOn(call, tool.terms, agent.holds) : { kind: "tool_unclassified" };
    },
    keptAttributes: document.traces?.keep ?? [],
    retention: { spans: null, actions: null, ...document.retention },
  };
}
