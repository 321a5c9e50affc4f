// Both frameworks keep their state under a registered symbol, so that several copies of them can share
// it. Reading it there needs neither to be installed, and finds whichever copy the agent uses.
import { normalTraceId } from "../../contract/values/names";
import { labelOf, taskIdOf } from "../../contract/runs/kept-fields";
import { TASK_ATTRIBUTES } from "../../contract/runs/task-attributes";

const AGENTS_PROVIDER = Symbol.for("openai.agents.core.traceProvider");
/** The Agents SDK's trace id while tracing is off. */
export const UNTRACED = "no-op";
const OTEL_API = Symbol.for("opentelemetry.js.api.1");
const OTEL_SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

export interface ActiveRun {
  traceId: string;
  spanId?: string;
  taskId?: string;
}

interface OtelSpan {
  spanContext(): { traceId: string; spanId: string };
  attributes?: Record<string, unknown>;
}

const frameworks = globalThis as {
  [AGENTS_PROVIDER]?: {
    getCurrentTrace(): { traceId: string; groupId: string | null; metadata?: unknown } | null;
    getCurrentSpan(): { spanId: string } | null;
  };
  [OTEL_API]?: { context?: { active(): { getValue(key: symbol): OtelSpan | undefined } } };
};

/** The span that the caller is inside: the Agents SDK's if there is one, else OpenTelemetry's. */
export const activeRun = (): ActiveRun | undefined => agentsRun() ?? otelRun();

function agentsRun(): ActiveRun | undefined {
  const provider = frameworks[AGENTS_PROVIDER];
  const trace = provider?.getCurrentTrace();
  if (!trace || trace.traceId === UNTRACED) return undefined;
  const spanId = labelOf(provider?.getCurrentSpan()?.spanId);
  return {
    traceId: normalTraceId(labelOf(trace.traceId) ?? ""),
    spanId: spanId && normalTraceId(spanId),
    taskId: taskIdOf(trace.metadata, trace.groupId),
  };
}

function otelRun(): ActiveRun | undefined {
  const span = frameworks[OTEL_API]?.context?.active().getValue(OTEL_SPAN);
  if (!span) return undefined;
  const { traceId, spanId } = span.spanContext();
  if (/^0*$/.test(traceId)) return undefined;
  const taskId = TASK_ATTRIBUTES.map((name) => labelOf(span.attributes?.[name])).find(Boolean);
  return { traceId, spanId, taskId };
}
