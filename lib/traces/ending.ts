import type { Span } from "./span";
import { isRoot, type SpanNode, type Tree } from "./tree";

export interface Ending {
  status: "ok" | "error" | "interrupted" | "paused" | "ended_on_tool";
  /** The end of its last span, which may have outlived its root. */
  at: number;
}

/** How a run ended, or null while its end has not arrived. A resumed run has several roots; the last decides. */
export function endingOf({ nodes }: Tree): Ending | null {
  const tops = nodes.filter(({ parent }) => !parent);
  let last: SpanNode | undefined;
  for (const node of tops.filter(isRoot)) {
    if (!last || supersedes(node.span, last.span)) last = node;
  }
  if (!last || last.span.end === null) return null;

  const { start, end, status, remoteParent } = last.span;
  // The run has not ended if a span without a parent starts after this root ends. Nor has it if one
  // starts before a remotely called root: that span is the caller's, whose own root has yet to
  // arrive.
  const firstStart = remoteParent ? (tops.find(isRoot)?.span.start ?? start) : -Infinity;
  if (tops.some(({ span }) => span.start > end || span.start < firstStart)) return null;
  const at = nodes.reduce((latest, { span }) => Math.max(latest, span.end ?? 0), end);
  if (status === "error") return { status, at };
  if (awaitsHandoff(last)) return null;
  const cutOff = ({ span }: SpanNode) => span.end === null && span.start >= start;
  if (nodes.some(cutOff)) return { status: "interrupted", at };
  if (endsOnPause(nodes)) return { status: "paused", at };
  return { status: endsOnToolCall(last) ? "ended_on_tool" : "ok", at };
}

/**
 * Whether `later` replaces `earlier` as the root that decides the run's end. An open root is
 * replaced, since its process died and the run resumed, unless `later` is only a remote call that
 * it made.
 */
function supersedes(later: Span, earlier: Span): boolean {
  if (earlier.end === null) return !later.remoteParent || earlier.remoteParent === true;
  return later.end === null || later.end >= earlier.end;
}

/** Python's SDK gives each agent a root of its own, so the end of one that hands off is not the run's. */
function awaitsHandoff({ span, children }: SpanNode): boolean {
  const last = children.at(-1)?.span;
  return span.kind === "agent" && last?.kind === "handoff";
}

/**
 * Whether the last turn called a tool. A cancelled stream and `toolUseBehavior` send the same
 * spans, so both count.
 */
function endsOnToolCall(root: SpanNode): boolean {
  const isStep = ({ span }: SpanNode) => span.turn !== undefined || span.kind === "agent";
  let node: SpanNode | undefined = root;
  while (node && node.span.turn === undefined) node = node.children.findLast(isStep);
  return node?.children.some(({ span }) => span.kind === "tool") ?? false;
}

function endsOnPause(nodes: SpanNode[]): boolean {
  const pausedAt = nodes.reduce(
    (latest, { span }) => (span.paused ? Math.max(latest, span.end ?? 0) : latest),
    0,
  );
  return pausedAt > 0 && !nodes.some(({ span }) => !span.paused && span.start >= pausedAt);
}
