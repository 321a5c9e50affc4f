// What is valid in a policy and yet probably not meant.
import { isWrite } from "../contract/impact";
import type { PolicyProblem } from "../contract/policy";
import type { CompiledPolicy } from "./compile";
import type { Policy, ToolEntry } from "./policy";
import type { PolicyDocument, ToolDocument } from "./schema";
import type { Path } from "./yaml";

type Warning = [Path, string];

/** How many people who may review each group has. Null if that is not known. */
export type GroupSizes = ReadonlyMap<string, number> | null;

export function warningsOf(
  { policy, document, lineOf }: CompiledPolicy,
  groups: GroupSizes,
): PolicyProblem[] {
  const warnings = [...unclassified(document, policy)];
  for (const [name, tool] of Object.entries(document.tools ?? {})) {
    const entry = policy.tool(name);
    const found = [
      ...(entry ? weakEvidence(name, entry) : []),
      ...deadEnds(tool, policy),
      ...(groups ? emptyGroups(tool, groups) : []),
    ];
    warnings.push(...found.map(([path, message]): Warning => [["tools", name, ...path], message]));
  }
  return warnings
    .map(([path, message]) => ({ line: lineOf(path), message }))
    .sort((a, b) => a.line - b.line);
}

function* unclassified(
  { agents = {}, tools = {} }: PolicyDocument,
  policy: Policy,
): Iterable<Warning> {
  const names = Object.keys(tools);
  const covered = (listed: string) =>
    policy.tool(listed) !== null ||
    (listed.endsWith("*") && names.some((name) => name.startsWith(listed.slice(0, -1))));

  for (const [agent, { tools: listed = [] }] of Object.entries(agents)) {
    for (const [index, tool] of listed.entries()) {
      if (covered(tool)) continue;
      yield [
        ["agents", agent, "tools", index],
        `${agent} lists ${tool}, which has no entry under tools, so its calls will wait as policy_unknown`,
      ];
    }
  }
}

function* weakEvidence(name: string, { impact, verify }: ToolEntry): Iterable<Warning> {
  if (verify === null && isWrite(impact)) {
    yield [
      [],
      `${name} is a write with no verify, so it will end unverified; add one, or verify: none`,
    ];
  }
  if (
    verify &&
    verify !== "none" &&
    verify.source.kind === "http" &&
    verify.source.read.needsResult
  ) {
    yield [
      ["verify", "http", "url"],
      "a read-back built from result cannot settle an ambiguous attempt, which has none; use action.id or args",
    ];
  }
}

function* deadEnds({ impact, rules = [], undo }: ToolDocument, policy: Policy): Iterable<Warning> {
  for (const [index, rule] of rules.entries()) {
    if (rule.then !== "allow" || impact !== "unclear") continue;
    yield [
      ["rules", index],
      "an unclear tool always needs a person, so this allow rule does nothing",
    ];
  }
  if (undo && !policy.tool(undo.tool)) {
    yield [["undo", "tool"], `the undo calls ${undo.tool}, which has no entry under tools`];
  }
}

function* emptyGroups(
  { approval }: ToolDocument,
  sizes: NonNullable<GroupSizes>,
): Iterable<Warning> {
  const lists: [Path, string[]][] = [
    [["approval", "reviewers"], approval?.reviewers ?? []],
    [["approval", "escalate", "to"], approval?.escalate?.to ?? []],
  ];
  for (const [path, groups] of lists) {
    for (const [index, group] of groups.entries()) {
      if (!sizes.get(group))
        yield [[...path, index], `the group ${group} has no members who may review`];
    }
  }
}
