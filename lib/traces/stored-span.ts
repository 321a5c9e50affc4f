// A stored span is a JSON array: smaller than an object, and quicker to read.
import type { JsonObject } from "../contract/values/json";
import type { Span } from "./span";

type Core = "start" | "end" | "id" | "parentId" | "name" | "kind" | "status";

export type StoredSpan = [
  start: Span["start"],
  end: Span["end"],
  id: Span["id"],
  parentId: Span["parentId"],
  name: Span["name"],
  kind: Span["kind"],
  status: Span["status"],
  details: Omit<Span, Core | "attributes" | "paused">,
  /** Stored apart, and put here by the queries that ask for them. */
  attributes?: JsonObject,
];

export function packSpan(span: Span): string {
  const { start, end, id, parentId, name, kind, status } = span;
  const { errorType, model, promptVersion, taskId, usage, handoff, tripped, turn } = span;
  const { remoteParent, hooked } = span;
  const details = {
    errorType,
    model,
    promptVersion,
    taskId,
    usage,
    handoff,
    tripped,
    turn,
    remoteParent,
    hooked,
  };
  return JSON.stringify([
    start,
    end,
    id,
    parentId,
    name,
    kind,
    status,
    details,
  ] satisfies StoredSpan);
}

export function unpackSpan(stored: StoredSpan): Span {
  const [start, end, id, parentId, name, kind, status, details, attributes] = stored;
  const span: Span = { id, parentId, name, kind, status, start, end, ...details };
  if (attributes) span.attributes = attributes;
  return status === "error" ? unlessControlFlow(span) : span;
}

/** LangGraph pauses a graph, and leaves a subgraph, by throwing. Instrumentations record that as an error. */
function unlessControlFlow(span: Span): Span {
  const { errorType = "", ...rest } = span;
  if (/\b(Graph|Node)Interrupt$/.test(errorType)) return { ...rest, status: "ok", paused: true };
  return /\bParentCommand$/.test(errorType) ? { ...rest, status: "ok" } : span;
}

/**
 * Unpacks spans in order of their start. Later passes walk them in that order, and run faster on
 * objects that were allocated in it.
 */
export function unpackInOrder(stored: StoredSpan[]): Span[] {
  const starts = new Float64Array(stored.map(([start]) => start));
  return stored
    .map((_, index) => index)
    .sort((a, b) => (starts[a] ?? 0) - (starts[b] ?? 0))
    .map((index) => unpackSpan(stored[index] as StoredSpan));
}
