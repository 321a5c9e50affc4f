// Counts each model call once. A span that is no call may repeat the usage of those beneath it.
import type { Usage } from "../contract/runs/runs";
import type { Span } from "./span";
import { isRoot, type SpanNode, type Tree } from "./tree";

/** How many sums an orphan is compared with, which keeps the work linear in a long run. */
const MAX_SURPLUSES = 100;

/**
 * The tokens counted beneath a span. Calls under a tool or guardrail are kept apart, since they
 * cannot be the span's own call.
 */
interface Beneath {
  direct: number;
  behindTools: number;
}

/** What a sum reports beyond the calls that have arrived beneath it. */
interface Surplus {
  span: Span;
  top: Span;
  tokens: number;
}

interface Branch {
  top: SpanNode;
  tokens: number;
  surpluses: Omit<Surplus, "top">[];
}

export const totalUsage = (tree: Tree): Usage => ({
  inputTokens: joined(branchesOf(tree, "inputTokens")),
  outputTokens: joined(branchesOf(tree, "outputTokens")),
});

const isCall = ({ kind, turn }: Span) => kind === "model" || turn !== undefined;
const isMeteredCall = ({ span }: SpanNode) => span.kind === "model" && span.usage !== undefined;

/** The count under each span that has no parent here. */
function branchesOf({ nodes }: Tree, side: keyof Usage): Branch[] {
  const counted = new Map<SpanNode, Beneath>();
  const branches: Branch[] = [];
  let surpluses: Branch["surpluses"] = [];
  for (const node of nodes.toReversed()) {
    const { span, parent } = node;
    const own = span.usage?.[side] ?? 0;
    if (own === 0 && !counted.has(node)) continue;
    const beneath = counted.get(node) ?? { direct: 0, behindTools: 0 };
    const added = addedBy(node, own, beneath);
    if (added > 0 && !isCall(span)) surpluses.push({ span, tokens: added });

    const tokens = beneath.direct + beneath.behindTools + added;
    if (!parent) {
      branches.push({ top: node, tokens, surpluses });
      surpluses = [];
      continue;
    }
    const behindTools =
      span.kind === "tool" || span.kind === "guardrail" ? tokens : beneath.behindTools;
    const above = counted.get(parent) ?? { direct: 0, behindTools: 0 };
    above.direct += tokens - behindTools;
    above.behindTools += behindTools;
    counted.set(parent, above);
  }
  return branches;
}

/** How much of a span's own report is not counted beneath it already. */
function addedBy({ span, children }: SpanNode, own: number, { direct, behindTools }: Beneath) {
  if (isCall(span)) {
    // Two libraries may trace one call, the one inside the other.
    const wraps = own === direct || children.some(isMeteredCall);
    return wraps ? Math.max(0, own - direct) : own;
  }
  const all = direct + behindTools;
  // A sum that names its model, as the AI SDK's does, leaves out the calls that its tools make.
  const covered = span.model !== undefined && own !== all ? direct : all;
  return Math.max(0, own - covered);
}

/**
 * Adds up the branches. A branch whose parent is missing is not counted again if a span that was
 * open at the time reports that many tokens more than its own children explain.
 */
function joined(branches: Branch[]): number {
  let total = 0;
  let underWay: Surplus[] = [];
  for (const { top, tokens, surpluses } of branches.sort(outermostFirst)) {
    underWay = underWay.filter((it) => it.tokens > 0 && endOf(it.span) >= top.span.start);
    let left = tokens;
    for (const surplus of isRoot(top) ? [] : underWay.toReversed()) {
      if (surplus.top.parentId === top.span.parentId || !encloses(surplus.span, top.span)) continue;
      const repeated = Math.min(left, surplus.tokens);
      surplus.tokens -= repeated;
      left -= repeated;
    }
    total += left;
    const room = MAX_SURPLUSES - underWay.length;
    // The innermost comes last, and is drawn on first.
    underWay.push(
      ...surpluses
        .toReversed()
        .slice(0, room)
        .map((it) => ({ ...it, top: top.span })),
    );
  }
  return total;
}

const endOf = ({ end }: Span) => end ?? Number.MAX_VALUE;

const encloses = (outer: Span, inner: Span) =>
  outer.start <= inner.start && endOf(inner) <= endOf(outer);

const outermostFirst = ({ top: a }: Branch, { top: b }: Branch) =>
  a.span.start - b.span.start ||
  endOf(b.span) - endOf(a.span) ||
  Number(isRoot(b)) - Number(isRoot(a));
