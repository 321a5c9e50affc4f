// What a whole policy does with runs.
import type { PolicyDocument } from "../file/schema";
import type { Tool } from "../tools/cases";
import { REQUEST } from "./reader";
import { withCases } from "../tools/with-cases";

/** The names under any `remember`. */
export const listsIn = ({ tools = {} }: PolicyDocument): string[] => [
  ...new Set(
    Object.values(tools)
      .flatMap(withCases)
      .flatMap(({ remember = {} }) => Object.keys(remember)),
  ),
];

const covers = (pattern: string, other: string) =>
  pattern === other || (pattern.endsWith("*") && other.startsWith(pattern.slice(0, -1)));

export function usesOfRuns({ agents = {} }: PolicyDocument, tools: [string, Tool][]) {
  const readingRequest = tools.filter(([, { readsOfRun }]) => readsOfRun.includes(REQUEST));
  const agentNamed = (name: string) => (Object.hasOwn(agents, name) ? agents[name] : undefined);
  const keeps = (agent: string) => {
    const keep = agentNamed(agent)?.keep ?? [];
    return { request: keep.includes("request"), results: keep.includes("results") };
  };
  return {
    readsOfRun: [...new Set(tools.flatMap(([, { readsOfRun }]) => readsOfRun))],
    keeps,
    readsSessions: (agent: string) => agentNamed(agent)?.runs === "session",
    wantsRequest(agent: string): boolean {
      const { mode, tools: listed = [] } = agentNamed(agent) ?? {};
      const mayCall = ([tool]: [string, Tool]) =>
        mode === "observe" || listed.some((it) => covers(it, tool) || covers(tool, it));
      return keeps(agent).request || readingRequest.some(mayCall);
    },
  };
}
