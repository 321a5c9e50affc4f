import { watchAgent } from "../../contract/actions/watches";
import type { PolicyNames } from "../../contract/policy/policy";
import type { PolicyDocument } from "../file/schema";
import { withCases } from "../tools/with-cases";

const sorted = (names: string[]) => [...new Set(names)].sort();

/** The names that these policies spell out. A pattern names no one tool. */
export function namesIn(documents: PolicyDocument[]): PolicyNames {
  const agents = documents.flatMap(({ agents = {} }) => Object.entries(agents));
  const tools = documents.flatMap(({ tools = {} }) => Object.entries(tools));
  const entries = tools.flatMap(([tool, own]) => withCases(own).map((entry) => ({ tool, entry })));
  const reviews = entries.flatMap(({ tool, entry: { approval } }) =>
    [...(approval?.reviewers ?? []), ...(approval?.escalate?.to ?? [])].map((group) => ({
      group,
      tool,
    })),
  );
  const views = agents.flatMap(([agent, { visibleTo = [], usableBy = [] }]) =>
    [...visibleTo, ...usableBy].map((group) => ({ group, agent })),
  );
  for (const [watch, it] of documents.flatMap(({ watches = {} }) => Object.entries(watches))) {
    reviews.push(...(it.reviewers ?? []).map((group) => ({ group, tool: watch })));
    views.push(...(it.visibleTo ?? []).map((group) => ({ group, agent: watchAgent(watch) })));
  }
  const listed = [...tools.map(([name]) => name), ...agents.flatMap(([, { tools = [] }]) => tools)];
  return {
    agents: sorted(agents.map(([name]) => name)),
    tools: sorted(listed.filter((name) => !name.endsWith("*"))),
    observers: sorted(
      entries.flatMap(({ entry: { verify } }) => (verify !== "none" && verify?.observer) || []),
    ),
    groups: sorted([...reviews, ...views].map(({ group }) => group)).map((name) => ({
      name,
      tools: sorted(reviews.filter(({ group }) => group === name).map(({ tool }) => tool)),
      agents: sorted(views.filter(({ group }) => group === name).map(({ agent }) => agent)),
    })),
  };
}
