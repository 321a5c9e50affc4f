// What is valid in a policy and yet probably not meant.
import { isAllowable, isWrite } from "../../contract/actions/impact";
import type { PolicyProblem } from "../../contract/policy/policy";
import type { CompiledPolicy } from "../compile";
import type { Policy, ToolEntry } from "../policy";
import type { CaseDocument, PolicyDocument, ToolDocument } from "../file/schema";
import { peopleNeeded } from "../tools/approval";
import { isReadSource } from "../tools/sources";
import { reviewersIn, unseenReviewers } from "./unseen-reviewers";
import type { Path } from "../file/yaml";

type Warning = [Path, string];
type Written = ToolDocument | CaseDocument;

const under = (parent: Path, warnings: Warning[]) =>
  warnings.map(([path, message]): Warning => [[...parent, ...path], message]);

/** How many people who may review each group has, if it has any members. Null if that is not known. */
export type GroupSizes = ReadonlyMap<string, number> | null;

export function warningsOf(
  { policy, document, lineOf }: CompiledPolicy,
  groups: GroupSizes,
): PolicyProblem[] {
  const warnings = [
    ...unclassified(document, policy),
    ...observed(policy),
    ...idleBudgets(policy),
    ...emptyAudiences(document, groups),
    ...unattendedWatches(document, groups),
  ];
  for (const [name, tool] of Object.entries(document.tools ?? {})) {
    const [own, ...ofCases] = policy.entries(name);
    if (!own) continue;
    const check = (written: Written, entry: ToolEntry) => [
      ...deadEnds(written, entry, policy),
      ...unseenReviewers(document, policy, name, written),
      ...(groups ? emptyGroups(written, groups) : []),
    ];
    warnings.push(...under(["tools", name], [...weakEvidence(name, own), ...check(tool, own)]));
    const heirs = ofCases.filter((_, index) => !tool.cases?.[index]?.approval);
    warnings.push(...under(["tools", name], [...idleAllowance(tool, [own, ...heirs])]));
    for (const [index, written] of (tool.cases ?? []).entries()) {
      const entry = ofCases[index] ?? own;
      // Do not repeat the tool's warning for a case that only inherits its `verify`.
      const differs = written.verify ?? (isWrite(entry.impact) && !isWrite(own.impact));
      const found = [
        ...(differs ? weakEvidence(`the case "${written.name}" of ${name}`, entry) : []),
        ...check(written, entry),
        ...idleAllowance(written, [entry]),
      ];
      warnings.push(...under(["tools", name, "cases", index], found));
    }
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
    if (policy.observed.includes(agent)) continue;
    for (const [index, tool] of listed.entries()) {
      if (covered(tool)) continue;
      yield [
        ["agents", agent, "tools", index],
        `${agent} lists ${tool}, which has no entry under tools, so its calls will wait as policy_unknown`,
      ];
    }
  }
}

function* observed(policy: Policy): Iterable<Warning> {
  for (const agent of policy.observed) {
    yield [["agents", agent, "mode"], `${agent} is observed, so only a halt stops its calls`];
  }
}

function* idleBudgets({ budgets }: Policy): Iterable<Warning> {
  for (const { name } of budgets.filter(({ tools }) => tools.length === 0))
    yield [["budgets", name], `no tool names ${name} under limits.draws, so it caps nothing`];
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
    isReadSource(verify.source) &&
    verify.source.read.needsResult
  ) {
    yield [
      ["verify", verify.source.kind, "url"],
      "a read-back built from result cannot settle an ambiguous attempt, which has none; use action.id or args",
    ];
  }
}

/** `entries` are those that this `approval` applies to. */
function* idleAllowance({ approval }: Written, entries: ToolEntry[]): Iterable<Warning> {
  if (!approval?.allowance) return;
  const path = ["approval", "allowance"];
  if (entries.every((entry) => peopleNeeded(entry.approval) > 1))
    yield [path, "an allowance never stands in for a quorum, so this one does nothing"];
  else if (!entries.some(({ impact }) => isAllowable(impact)))
    yield [
      path,
      "an allowance covers only financial, public and destructive calls, so this one does nothing",
    ];
}

function* deadEnds(
  { rules = [], undo }: Written,
  { impact }: ToolEntry,
  policy: Policy,
): Iterable<Warning> {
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

function* emptyGroups(written: Written, sizes: NonNullable<GroupSizes>): Iterable<Warning> {
  for (const [path, group] of reviewersIn(written))
    if (!sizes.get(group)) yield [path, `the group ${group} has no members who may review`];
}

function* emptyAudiences({ agents = {} }: PolicyDocument, sizes: GroupSizes): Iterable<Warning> {
  for (const [agent, written] of Object.entries(agents)) {
    for (const key of ["visibleTo", "usableBy"] as const) {
      for (const [index, group] of (written[key] ?? []).entries()) {
        if (sizes && !sizes.has(group))
          yield [["agents", agent, key, index], `the group ${group} has no members`];
      }
    }
  }
}

function* unattendedWatches(
  { watches = {} }: PolicyDocument,
  sizes: GroupSizes,
): Iterable<Warning> {
  for (const [name, { reviewers = [], visibleTo }] of Object.entries(watches)) {
    for (const [index, group] of reviewers.entries()) {
      const path = ["watches", name, "reviewers", index];
      if (visibleTo && !visibleTo.includes(group))
        yield [path, `${group} reviews ${name}, but is not in its visibleTo`];
      if (sizes && !sizes.get(group))
        yield [path, `the group ${group} has no members who may review`];
    }
  }
}
