import type { ActionView } from "../contract/action";
import { isWrite } from "../contract/impact";
import { plural } from "../contract/plural";
import type { Finding } from "../contract/runs";
import { REASONS } from "../contract/states";
import type { Links } from "./links";
import type { Span } from "./span";
import type { Tree } from "./tree";

const MAX_LINKS = 20;
const MAX_TRIPWIRES = 20;

export interface RunFacts {
  tree: Tree;
  actions: ActionView[];
  links: Links;
  endedWell: boolean;
  /** Whether policy calls this tool a write. */
  writes(tool: string): boolean;
  /** Finished actions older than this have been removed, so their absence shows nothing. */
  actionsKeptSince: number;
}

interface Write {
  tool: string;
  start: number;
  spanId?: string;
  actionId?: string;
}

/** Where what the agent says of a run disagrees with what it did. */
export function findingsOf(facts: RunFacts): Finding[] {
  const ungated = facts.links.unaccounted.filter(
    (span) => span.end !== null && span.start >= facts.actionsKeptSince && facts.writes(span.name),
  );
  return [
    ...effectsBeforeTripwires(facts, ungated),
    ...ungatedWrites(ungated),
    ...(facts.endedWell ? unverifiedEffects(facts) : []),
  ];
}

function effectsBeforeTripwires({ tree, actions, links }: RunFacts, ungated: Span[]): Finding[] {
  const writes: Write[] = ungated.map(({ name, start, id }) => ({ tool: name, start, spanId: id }));
  for (const { id, envelope, effect, lastAttempt } of actions) {
    if (!lastAttempt || !isWrite(envelope.impact) || effect === "none") continue;
    // The span's start is on the same clock as the guardrail's; the grant is not.
    const host = links.hosts.get(id);
    const start = host?.kind === "tool" ? host.start : Date.parse(lastAttempt.grantedAt);
    writes.push({ tool: envelope.tool, start, spanId: host?.id, actionId: id });
  }

  const tripwires = tree.nodes.filter(({ span }) => span.tripped).slice(-MAX_TRIPWIRES);
  return tripwires.flatMap(({ span }): Finding[] => {
    const before = writes.filter(({ start }) => start < (span.end ?? span.start));
    const [first] = before;
    if (!first) return [];
    const others = before.length > 1 ? ` and ${plural(before.length - 1, "other write")}` : "";
    const linked = before.slice(0, MAX_LINKS);
    return [
      {
        kind: "effect_before_tripwire",
        text: `The guardrail ${span.name} tripped after ${first.tool}${others} had started, so its refusal undid nothing.`,
        spanIds: [...new Set([span.id, ...linked.flatMap(({ spanId }) => spanId ?? [])])],
        actionIds: linked.flatMap(({ actionId }) => actionId ?? []),
      },
    ];
  });
}

function ungatedWrites(ungated: Span[]): Finding[] {
  const byTool = new Map<string, string[]>();
  for (const { name, id } of ungated) {
    const ids = byTool.get(name) ?? [];
    ids.push(id);
    byTool.set(name, ids);
  }
  return [...byTool].map(([tool, ids]) => ({
    kind: "ungated_write",
    text: `${tool} is a write under the policy, but was called ${ids.length === 1 ? "once" : plural(ids.length, "time")} without asking the gate.`,
    spanIds: ids.slice(0, MAX_LINKS),
    actionIds: [],
  }));
}

function unverifiedEffects({ actions, links }: RunFacts): Finding[] {
  return actions
    .filter(({ state }) => state === "unverified")
    .map(({ id, title, reason }) => {
      const host = links.hosts.get(id);
      const why = reason ? ` (${REASONS[reason].label.toLowerCase()})` : "";
      return {
        kind: "unverified_effect",
        text: `The run ended well, but “${title}” is unverified${why}.`,
        spanIds: host ? [host.id] : [],
        actionIds: [id],
      };
    });
}
