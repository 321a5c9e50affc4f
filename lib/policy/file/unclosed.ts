// The parser notices a missing quote or bracket where it gives up, which can be the end of the file.
import { isCollection, isScalar, visit, type Document, type Node, type YAMLError } from "yaml";

const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "[": "]", "{": "}" };

function runsOn(node: Node, written: string): boolean {
  const isClosed =
    written.length > 1 && written.trimEnd().endsWith(CLOSERS[written.charAt(0)] ?? "");
  if (isCollection(node)) return node.flow === true && !isClosed;
  // The quote that opens a later value closes this one.
  return isScalar(node) && /^["']/.test(written) && (!isClosed || written.includes("\n"));
}

/** Finds the unclosed quote or bracket that caused this error, if there is one. */
export function findUnclosed(text: string, document: Document, fault: YAMLError) {
  if (fault.code === "BAD_DQ_ESCAPE" || fault.code === "RESOURCE_EXHAUSTION") return null;
  const [at] = fault.pos;
  const found: number[] = [];
  visit(document, {
    Value(_, node) {
      const [start = Infinity, end = 0] = node.range ?? [];
      if (start > at) return visit.SKIP;
      const reachesFault = end >= at || /^(\s*|[^\n]*)$/.test(text.slice(end, at));
      if (reachesFault && runsOn(node, text.slice(start, end))) found.push(start);
      return undefined;
    },
  });
  const innermost = found.at(-1);
  return innermost === undefined
    ? null
    : { at: innermost, message: `the ${text.charAt(innermost)} that opens here is not closed` };
}
