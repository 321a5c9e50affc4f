import { setTraceProcessors, setTracingDisabled, type TracingProcessor } from "@openai/agents";
import { CountersignTraceProcessor } from "../sdk";

/** The agents share a process but not a key, so each run's spans go under the agent that its metadata names. */
function processorFor(agent: string, url: string, key: string): TracingProcessor {
  const processor = new CountersignTraceProcessor({ url, key });
  const own = (metadata: Record<string, unknown> | undefined) => metadata?.agent === agent;
  const skip = Promise.resolve();
  return {
    onTraceStart: (trace) => (own(trace.metadata) ? processor.onTraceStart(trace) : skip),
    onTraceEnd: (trace) => (own(trace.metadata) ? processor.onTraceEnd(trace) : skip),
    onSpanStart: (span) => (own(span.traceMetadata) ? processor.onSpanStart(span) : skip),
    onSpanEnd: (span) => (own(span.traceMetadata) ? processor.onSpanEnd(span) : skip),
    forceFlush: () => processor.forceFlush(),
    // The demo's store goes when the demo does, so the last spans need not arrive.
    shutdown: () => skip,
  };
}

/** Replaces the Agents SDK's default exporter, so that nothing leaves this machine. */
export function traceTo(url: string, keys: Record<string, string>): void {
  setTraceProcessors(Object.entries(keys).map(([agent, key]) => processorFor(agent, url, key)));
  setTracingDisabled(false);
}
