import type { Span } from "./span";

export interface SpanNode {
  span: Span;
  /** Null for a root, for a span whose parent has not arrived, and where a cycle was cut. */
  parent: SpanNode | null;
  children: SpanNode[];
  depth: number;
}

export interface Tree {
  /** Each parent before its children, and siblings by their start. */
  nodes: SpanNode[];
  byId: Map<string, SpanNode>;
}

/**
 * Whether a span starts a run. One whose parent has yet to arrive does not, unless that parent is
 * in another process and so may never be sent.
 */
export const isRoot = ({ span, parent }: SpanNode): boolean =>
  span.parentId === null || span.parentId === span.id || (!parent && span.remoteParent === true);

const UNPLACED = -1;

/** Places every span exactly once, whatever their parent ids say. It never recurses: chains run deep. */
export function buildTree(spans: Span[]): Tree {
  const all = spans
    .map((span): SpanNode => ({ span, parent: null, children: [], depth: UNPLACED }))
    .sort((a, b) => a.span.start - b.span.start);
  const byId = new Map<string, SpanNode>();
  for (const node of all) byId.set(node.span.id, node);
  for (const node of all) {
    node.parent = (node.span.parentId !== null && byId.get(node.span.parentId)) || null;
    node.parent?.children.push(node);
  }

  const nodes: SpanNode[] = [];
  for (const node of all) if (!node.parent) place(node, nodes);
  for (const node of all) if (node.depth === UNPLACED) place(cutCycleAbove(node), nodes);
  return { nodes, byId };
}

function place(top: SpanNode, nodes: SpanNode[]): void {
  const stack = [top];
  for (let node = stack.pop(); node; node = stack.pop()) {
    node.depth = node.parent ? node.parent.depth + 1 : 0;
    nodes.push(node);
    for (let at = node.children.length; at > 0; at--) stack.push(node.children[at - 1] as SpanNode);
  }
}

function cutCycleAbove(start: SpanNode): SpanNode {
  const seen = new Set<SpanNode>();
  let node = start;
  for (; node.parent && !seen.has(node); node = node.parent) seen.add(node);
  node.parent?.children.splice(node.parent.children.indexOf(node), 1);
  node.parent = null;
  return node;
}
