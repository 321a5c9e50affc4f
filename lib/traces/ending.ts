import { isRoot, type SpanNode, type Tree } from "./tree";

export interface Ending {
  status: "ok" | "error" | "interrupted";
  at: number;
}

/** How a run ended, or null while its end has not arrived. A resumed run has several roots; the last decides. */
export function endingOf({ nodes }: Tree): Ending | null {
  let last: SpanNode | undefined;
  for (const node of nodes.filter(isRoot)) {
    if (!last || supersedes(node, last)) last = node;
  }
  if (!last || last.span.end === null) return null;

  const { start, end, status } = last.span;
  const goesOn = ({ parent, span }: SpanNode) => !parent && span.start > end;
  if (nodes.some(goesOn)) return null;
  if (status === "error") return { status, at: end };
  if (awaitsHandoff(last)) return null;
  const cutOff = ({ span }: SpanNode) => span.end === null && span.start >= start;
  return { status: nodes.some(cutOff) || endsOnToolCall(last) ? "interrupted" : "ok", at: end };
}

/** A root that was left open gives way to one that starts later: its process died and the run resumed. */
const supersedes = ({ span: later }: SpanNode, { span: earlier }: SpanNode) =>
  earlier.end === null || later.end === null || later.end >= earlier.end;

/** Python's SDK gives each agent a root of its own, so the end of one that hands off is not the run's. */
function awaitsHandoff({ span, children }: SpanNode): boolean {
  const last = children.at(-1)?.span;
  return span.kind === "agent" && last?.kind === "handoff";
}

/** A cancelled stream ends every span without an error. Its only sign is a tool reply that no turn read. */
function endsOnToolCall(root: SpanNode): boolean {
  const isStep = ({ span }: SpanNode) => span.turn !== undefined || span.kind === "agent";
  let node: SpanNode | undefined = root;
  while (node && node.span.turn === undefined) node = node.children.findLast(isStep);
  return node?.children.some(({ span }) => span.kind === "tool") ?? false;
}
