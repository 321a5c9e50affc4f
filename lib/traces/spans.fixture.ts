import type { Span } from "./span";

export const T0 = Date.parse("2026-01-05T10:00:00Z");

/** A span that runs from `start` to `end` milliseconds after T0. */
export const span = (
  id: string,
  parentId: string | null,
  [start, end]: [number, number | null],
  more: Partial<Span> = {},
): Span => ({
  id,
  parentId,
  name: id,
  kind: "other",
  status: end === null ? "open" : "ok",
  start: T0 + start,
  end: end === null ? null : T0 + end,
  ...more,
});

export const hex = (n: number, length = 16) => n.toString(16).padStart(length, "0");

const anyValue = (value: unknown) =>
  typeof value === "number" ? { intValue: String(value) } : { stringValue: value };

/** An OTLP span in JSON, numbered within its trace. */
export const otlpSpan = (
  traceId: string,
  n: number,
  parent: number | null,
  attributes: object = {},
  more: object = {},
) => ({
  traceId,
  spanId: hex(n),
  parentSpanId: parent === null ? "" : hex(parent),
  name: `span ${n}`,
  startTimeUnixNano: `${T0 + n}000000`,
  endTimeUnixNano: `${T0 + (parent === null ? 1_000_000 : n + 1)}000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) })),
  ...more,
});

export const otlpRequest = (spans: unknown[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

/** A span as the Agents SDK's exporter sends it. */
export const agentsSpan = (
  traceId: string,
  id: string,
  parent: string | null,
  [start, end]: [number, number | null],
  data: object,
  error: object | null = null,
) => ({
  object: "trace.span",
  id: `span_${id}`,
  trace_id: `trace_${traceId}`,
  parent_id: parent && `span_${parent}`,
  started_at: new Date(start).toISOString(),
  ended_at: end === null ? null : new Date(end).toISOString(),
  span_data: data,
  error,
});
