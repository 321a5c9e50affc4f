import type { ActionView } from "../contract/actions/action";
import { groupBy } from "../contract/values/group-by";
import type { Span } from "./span";
import type { SpanNode, Tree } from "./tree";

/** How far apart the clocks of two of an agent's processes may be. */
export const CLOCK_MARGIN_MS = 10_000;
/**
 * How many calls of its tool an action is compared with, which keeps the work linear in a long run.
 */
const MAX_CANDIDATES = 100;

/**
 * One sending of an action's proposal: its span, its time by the gate's clock, and how many
 * attempts came before it.
 */
export interface Sending {
  traceId: string;
  spanId: string | null;
  at: number;
  attempts: number;
}

export interface RunActions {
  traceId: string;
  actions: ActionView[];
  /** By action, oldest first: when it was sent again from another span, in this run or another. */
  resumptions: Map<string, Sending[]>;
}

/** Where an action lies in its run. */
export interface Link {
  /**
   * The span that the action is drawn under: the tool span that ran it, else the last one that sent
   * it, else the span that it was proposed from.
   */
  host: Span | undefined;
  /** Moves a time of the gate's to the agent's clock. */
  onAgentClock: (time: string) => number;
  /** This run's sendings of it, oldest first. */
  sendings: Sending[];
  /** False if its latest attempt was another run's. */
  ranHere: boolean;
  /** The run that had it before this one, and the one that has it since. */
  resumes?: string;
  resumedIn?: string;
}

export interface Links {
  of(action: ActionView): Link;
  /** The tool spans that no action accounts for. */
  unaccounted: Span[];
}

interface Carried extends Omit<Link, "host" | "onAgentClock"> {
  action: ActionView;
  /** When this run first sent it, and from which span. */
  sentAt: number;
  named: Span | undefined;
  /** The first tool span that carried it. */
  call: Span | undefined;
  proposedInCall: boolean;
  /** Its host, if the calls that resumed it have named their spans. */
  known: Span | undefined;
}

/** Joins each action to the tool spans that carried it: by the spans that it names, and failing that by time. */
export function linkActions(tree: Tree, run: RunActions): Links {
  const free = new Set(tree.nodes.map(({ span }) => span).filter(({ kind }) => kind === "tool"));
  const carried = run.actions.map((action) => takeNamedCalls(action, run, tree, free));
  const unsure = carried.filter(({ known }) => !known);
  takeNextCalls(
    unsure.filter(({ named, call, sendings }) => !call && (named || !sendings[0]?.spanId)),
    free,
  );

  const links = new Map(carried.map((it) => [it.action.id, linkOf(it)]));
  const of = ({ id }: ActionView) => links.get(id) ?? UNLINKED;
  const paused = unsure.map(({ action }) => action).filter(mayHavePaused);
  const resumed = takeResumedCalls(paused, of, free);
  return { of, unaccounted: [...free].filter((span) => !resumed.has(span)) };
}

const UNLINKED: Link = { host: undefined, onAgentClock: Date.parse, sendings: [], ranHere: false };

const mayHavePaused = ({ approval, attempts }: ActionView) => approval !== null || attempts > 1;

function takeNamedCalls(action: ActionView, run: RunActions, tree: Tree, free: Set<Span>): Carried {
  const { traceId = "", spanId = null } = action.run ?? {};
  const proposal = { traceId, spanId, at: Date.parse(action.createdAt), attempts: 0 };
  const all = [proposal, ...(run.resumptions.get(action.id) ?? [])];
  const isHere = (sending: Sending) => sending.traceId === run.traceId;
  const sendings = all.filter(isHere);
  const ran = all.findLast(({ attempts }) => attempts < action.attempts) ?? proposal;

  const calls = sendings.map((sending) => {
    const named = tree.byId.get(sending.spanId ?? "");
    const spans = named ? toolSpansAround(named, action.envelope.tool) : [];
    spans.forEach((span) => free.delete(span));
    return spans[0];
  });
  const last = calls.slice(1).findLast(Boolean);
  return {
    action,
    sendings,
    sentAt: (sendings[0] ?? proposal).at,
    named: tree.byId.get(sendings[0]?.spanId ?? "")?.span,
    call: calls[0],
    proposedInCall: calls[0] !== undefined,
    known: last && ((action.lastAttempt && calls[sendings.indexOf(ran)]) || last),
    ranHere: isHere(ran),
    resumes: all[all.findIndex(isHere) - 1]?.traceId || undefined,
    resumedIn: all[all.findLastIndex(isHere) + 1]?.traceId,
  };
}

/**
 * An action proposed outside any tool span, as for `needsApproval`, takes a later call of its tool.
 * Those that ran choose first, since one that never did may have had no call.
 */
function takeNextCalls(loose: Carried[], free: Set<Span>): void {
  if (loose.length === 0) return;
  const queues = latestFirstByName(free);
  const grantOf = ({ action, ranHere }: Carried) => (ranHere ? action.lastAttempt : null);
  for (const it of [...loose.filter(grantOf), ...loose.filter((one) => !grantOf(one))]) {
    const queue = queues.get(it.action.envelope.tool) ?? [];
    const end = countSince(queue, it.named?.start ?? 0);
    const next = queue.slice(Math.max(0, end - MAX_CANDIDATES), end).reverse();
    const grant = mayHavePaused(it.action) && grantOf(it);
    it.call = (grant && nearest(next, linkOf(it).onAgentClock(grant.grantedAt))) || next[0];
    if (!it.call) continue;
    queue.splice(end - 1 - next.indexOf(it.call), 1);
    free.delete(it.call);
  }
}

function countSince(latestFirst: Span[], time: number): number {
  let [low, high] = [0, latestFirst.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((latestFirst[middle] as Span).start >= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function linkOf(carried: Carried): Link {
  const { known, call, named, sentAt, sendings, ranHere, resumes, resumedIn } = carried;
  const lead = proposedAt(carried) - sentAt;
  const onAgentClock = (time: string) => Date.parse(time) + lead;
  return { host: known ?? call ?? named, onAgentClock, sendings, ranHere, resumes, resumedIn };
}

/** By the agent's clock. A proposal is one moment that both clocks saw, so it says how far apart they are. */
function proposedAt({ action, sentAt, named, call, proposedInCall }: Carried): number {
  if (call && !mayHavePaused(action)) return call.start;
  const span = proposedInCall ? call : named;
  if (!span) return sentAt;
  const within = Math.min(Math.max(sentAt, span.start), span.end ?? Infinity);
  return proposedInCall && within !== sentAt ? span.start : within;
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

const latestFirstByName = (spans: Set<Span>): Map<string, Span[]> =>
  groupBy(
    [...spans].sort((a, b) => b.start - a.start),
    ({ name }) => name,
  );

/**
 * Finds the later tool spans that resumed waiting actions: all up to the one nearest to when the
 * gate last heard from the agent. The span nearest to the grant becomes the action's host.
 */
function takeResumedCalls(actions: ActionView[], of: Links["of"], free: Set<Span>): Set<Span> {
  const resumed = new Set<Span>();
  const hosts = new Set<Span>();
  const byName = actions.length > 0 ? latestFirstByName(free) : undefined;
  for (const action of actions) {
    const link = of(action);
    const first = link.host?.kind === "tool" ? link.host : undefined;
    const leftAt = first ? (first.end ?? first.start) : link.onAgentClock(action.createdAt);
    const later = byName?.get(action.envelope.tool)?.filter(({ start }) => start >= leftAt) ?? [];
    const calls = [
      ...(first && !first.paused ? [first] : []),
      ...later.filter((it) => !hosts.has(it)).reverse(),
    ];

    const lastHeard = link.onAgentClock(action.agentSeenAt ?? action.createdAt);
    const grantedAt = action.lastAttempt && link.onAgentClock(action.lastAttempt.grantedAt);
    const ran = grantedAt === null ? undefined : nearest(calls, grantedAt);
    const heard = nearest(calls, Math.max(lastHeard, grantedAt ?? 0));
    const until = Math.max(lastHeard, heard?.start ?? 0);
    for (const span of later) if (span.start <= until) resumed.add(span);
    if (!ran) continue;
    link.host = ran;
    hosts.add(ran);
  }
  return resumed;
}

/** The call nearest to a time, within CLOCK_MARGIN_MS. On a tie, the earliest. */
function nearest(calls: Span[], time: number): Span | undefined {
  let best: { span?: Span; distance: number } = { distance: CLOCK_MARGIN_MS };
  for (const span of calls) {
    const distance = Math.max(0, span.start - time, time - (span.end ?? Infinity));
    if (distance < best.distance) best = { span, distance };
  }
  return best.span;
}
