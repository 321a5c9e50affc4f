import type { Usage } from "../contract/runs";
import type { SpanNode, Tree } from "./tree";

/** Counts each model call once: parents repeat their children's usage, so only the lowest report counts. */
export function totalUsage({ nodes }: Tree): Usage {
  const total = { inputTokens: 0, outputTokens: 0 };
  const reportedBelow = new Set<SpanNode>();
  for (const node of nodes.toReversed()) {
    const { usage, turn } = node.span;
    // A turn reports its own model call alone, not those of an agent that one of its tools runs.
    const repeats =
      turn === undefined ? reportedBelow.has(node) : node.children.some(isMeteredCall);
    if (usage && !repeats) {
      total.inputTokens += usage.inputTokens;
      total.outputTokens += usage.outputTokens;
    }
    if (node.parent && (usage || reportedBelow.has(node))) reportedBelow.add(node.parent);
  }
  return total;
}

const isMeteredCall = ({ span }: SpanNode) => span.kind === "model" && span.usage !== undefined;
