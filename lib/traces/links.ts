import type { ActionView } from "../contract/action";
import type { Span } from "./span";
import type { SpanNode, Tree } from "./tree";

export interface Links {
  /** By action id: its tool span, or failing that the span it was proposed from. */
  hosts: Map<string, Span>;
  /** The tool spans that no action accounts for. */
  unaccounted: Span[];
}

/** Joins each action to the tool spans that carried it. */
export function linkActions(tree: Tree, actions: ActionView[]): Links {
  const hosts = new Map<string, Span>();
  const free = new Set(tree.nodes.map(({ span }) => span).filter(({ kind }) => kind === "tool"));
  const loose: ActionView[] = [];

  for (const action of actions) {
    const spanId = action.run?.spanId;
    const named = spanId ? tree.byId.get(spanId) : undefined;
    const calls = named ? toolSpansAround(named, action.envelope.tool) : [];
    calls.forEach((span) => free.delete(span));
    const host = calls[0] ?? named?.span;
    if (host) hosts.set(action.id, host);
    if (calls.length === 0 && (named || !spanId)) loose.push(action);
  }

  // An action proposed outside any tool span, as for `needsApproval`, takes the next call of its tool.
  const queues = loose.length > 0 ? latestFirstByName(free) : undefined;
  for (const action of loose) {
    const queue = queues?.get(action.envelope.tool);
    const notBefore = hosts.get(action.id)?.start ?? 0;
    let call = queue?.pop();
    while (call && call.start < notBefore) call = queue?.pop();
    if (!call) continue;
    hosts.set(action.id, call);
    free.delete(call);
  }

  const waited = actions.filter(({ approval }) => approval !== null);
  const resumed = (span: Span) => waited.some((it) => resumes(span, it, hosts.get(it.id)));
  return { hosts, unaccounted: [...free].filter((span) => !resumed(span)) };
}

/** The span itself if it is a tool's, and its ancestors of that tool: two libraries may trace one call. */
function toolSpansAround(named: SpanNode, tool: string): Span[] {
  const spans: Span[] = [];
  for (let node: SpanNode | null = named; node; node = node.parent) {
    const { span } = node;
    if (span.kind === "tool" && (node === named || span.name === tool)) spans.push(span);
  }
  return spans;
}

function latestFirstByName(spans: Set<Span>): Map<string, Span[]> {
  const queues = new Map<string, Span[]>();
  for (const span of [...spans].sort((a, b) => b.start - a.start)) {
    const queue = queues.get(span.name) ?? [];
    queue.push(span);
    queues.set(span.name, queue);
  }
  return queues;
}

/** A later call that picked up an action left waiting for a person: the gate heard from the agent in it or after it. */
function resumes(span: Span, action: ActionView, first: Span | undefined): boolean {
  const lastHeard = Math.max(
    Date.parse(action.agentSeenAt ?? action.createdAt),
    Date.parse(action.lastAttempt?.grantedAt ?? action.createdAt),
  );
  const leftWaitingAt = Math.max(first?.end ?? 0, Date.parse(action.createdAt));
  return (
    span.name === action.envelope.tool && span.start >= leftWaitingAt && span.start < lastHeard
  );
}
