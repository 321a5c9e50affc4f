import {
  Agent,
  createCustomSpan,
  getCurrentSpan,
  getCurrentTrace,
  Span,
  withTraceContext,
  type FunctionTool,
  type Tool,
} from "@openai/agents";
import type { Countersign } from "../countersign";
import { Paused } from "../calls/pause";
import { UNTRACED } from "../runs/active-run";
import { withTimeout } from "../time";
import { foundRun, noteRuns } from "./agents-run";
import {
  cannotGuard,
  eitherSignal,
  gatedCall,
  mustPause,
  notePause,
  type GuardToolsOptions,
} from "./gated-call";
import { saveRunsWithoutAnsweredRequests } from "./saved-runs";

export type { GuardToolsOptions };

/** What the SDK's default `errorFunction` returns in place of the error. */
const SWALLOWED_ERROR = /^An error occurred while running the tool\. Please try again\./;

/** Puts an agent's function tools behind the gate. */
export function guardTools<Context>(
  gate: Countersign,
  tools: Tool<Context>[],
  options: GuardToolsOptions = {},
): Tool<Context>[] {
  noteRuns();
  if (options.pause) saveRunsWithoutAnsweredRequests();
  const guarded = tools.map((tool) => {
    if (tool.type !== "function") throw cannotGuard(tool.name);
    return guardTool(gate, tool as FunctionTool<Context>, options);
  });
  return [...guarded, ...tools.filter(runsAgent).map(signpostTo)];
}

/** Only `Agent.asTool` gives a tool events. */
const runsAgent = (tool: object): boolean => "on" in tool;

/**
 * To restore a saved run, the SDK finds a tool's agent by the identity of the tool, which a guarded
 * copy does not have. This leads it to the original, and is never offered to the model.
 */
function signpostTo<Context>(tool: Tool<Context>): Tool<Context> {
  const name = `countersign_${tool.name}`;
  const holder = new Agent<Context>({ name, tools: [tool] });
  return holder.asTool({ toolName: name, toolDescription: "", isEnabled: false });
}

function guardTool<Context>(
  gate: Countersign,
  tool: FunctionTool<Context>,
  options: GuardToolsOptions,
): FunctionTool<Context> {
  const { name, timeoutMs } = tool;
  return {
    ...tool,
    // The gate's messages fit no output schema, and waiting for a person must not count towards the time-out.
    outputSchema: undefined,
    timeoutMs: undefined,

    async needsApproval(context, args, callId) {
      if (await tool.needsApproval(context, args, callId)) return notePause(callId);
      if (!options.pause) return false;
      const place = [getCurrentTrace()?.traceId, callId];
      return mustPause(gate, { id: callId, name, args, place, found: foundRun() }, options);
    },

    async invoke(context, input, details = {}) {
      const { signal, toolCall: { callId } = {} } = details;
      const traceId = getCurrentTrace()?.traceId;
      // Call ids can repeat across runs. With no trace id, use one as a key only if the run may have been saved.
      const resumable =
        callId !== undefined &&
        (traceId !== UNTRACED ||
          options.pause ||
          options.runId !== undefined ||
          context.isToolApproved({ toolName: name, callId }));
      const args: unknown = JSON.parse(input);
      const place = resumable ? [traceId, callId] : null;
      const call = { id: callId, name, args, place, signal, found: foundRun() };

      const reply = await gatedCall(
        gate,
        call,
        (granted, attempt) =>
          withTimeout(
            timeoutMs ?? Infinity,
            eitherSignal(signal, attempt.signal),
            async (bounded) => {
              // Changed in place, because the SDK looks things up by this object's identity.
              details.signal = bounded;
              const reply = await withErrorsNoted(name, () =>
                unlessSwallowed(() => tool.invoke(context, JSON.stringify(granted), details)),
              );
              // An agent that pauses for a tool which is not guarded shows it only by saying nothing.
              if (reply === "" && runsAgent(tool)) throw new Paused(reply);
              return reply;
            },
          ),
        options,
      ).catch((error: unknown) => {
        if (error instanceof Swallowed) return { result: error.reply };
        throw error;
      });
      return "result" in reply ? reply.result : reply.message;
    },
  };
}

class Swallowed extends Error {
  constructor(
    message: string,
    readonly reply: unknown,
  ) {
    super(message);
  }
}

/** The SDK notes on the current span that it has handled an error, and with tracing off no span keeps that. */
function withErrorsNoted(name: string, invoke: () => Promise<unknown>): Promise<unknown> {
  const trace = getCurrentTrace();
  if (trace?.traceId !== UNTRACED) return invoke();
  const span = createCustomSpan({ data: { name } });
  span.setError = (error) => {
    // An agent that the tool runs shares the span, and may get over its own tools' errors.
    if (error.data?.tool_name === name) Span.prototype.setError.call(span, error);
  };
  return withTraceContext({ trace, span }, invoke);
}

/** The SDK turns a tool's error into a reply, which the gate must not take for success. */
async function unlessSwallowed(invoke: () => Promise<unknown>): Promise<unknown> {
  const span = getCurrentSpan();
  const earlierError = span?.error;
  const reply = await invoke();
  const text = typeof reply === "string" ? reply : JSON.stringify(span?.error?.message);
  if (SWALLOWED_ERROR.test(text)) throw new Swallowed("The tool threw an error.", reply);
  if (span?.error !== earlierError) throw new Swallowed(text, reply);
  return reply;
}
