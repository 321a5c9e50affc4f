import { getCurrentSpan, getCurrentTrace, type FunctionTool, type Tool } from "@openai/agents";
import type { Countersign } from "../countersign";
import { withTimeout } from "../time";
import {
  cannotGuard,
  eitherSignal,
  gatedCall,
  mustPause,
  type GuardToolsOptions,
} from "./gated-call";

export type { GuardToolsOptions };

/** What the SDK's default `errorFunction` returns in place of the error. */
const SWALLOWED_ERROR = /^An error occurred while running the tool\. Please try again\./;
const UNTRACED = "no-op";

/** Puts an agent's function tools behind the gate. */
export function guardTools<Context>(
  gate: Countersign,
  tools: Tool<Context>[],
  options: GuardToolsOptions = {},
): Tool<Context>[] {
  return tools.map((tool) => {
    if (tool.type !== "function") throw cannotGuard(tool.name);
    return guardTool(gate, tool as FunctionTool<Context>, options);
  });
}

function guardTool<Context>(
  gate: Countersign,
  tool: FunctionTool<Context>,
  options: GuardToolsOptions,
): FunctionTool<Context> {
  const { name, timeoutMs } = tool;
  return {
    ...tool,
    // The gate's sentences fit no output schema, and a wait for a person is not the tool's time.
    outputSchema: undefined,
    timeoutMs: undefined,

    async needsApproval(context, args, callId) {
      if (await tool.needsApproval(context, args, callId)) return true;
      if (!options.pause) return false;
      return mustPause(gate, { name, args, place: [getCurrentTrace()?.traceId, callId] }, options);
    },

    async invoke(context, input, details = {}) {
      const { signal, toolCall: { callId } = {} } = details;
      const traceId = getCurrentTrace()?.traceId;
      // A call id alone is no safe key, so it stands alone only where the run may have been saved.
      const resumable =
        callId !== undefined &&
        (traceId !== UNTRACED ||
          options.pause ||
          options.runId !== undefined ||
          context.isToolApproved({ toolName: name, callId }));
      const args: unknown = JSON.parse(input);
      const call = { name, args, place: resumable ? [traceId, callId] : null, signal };

      const reply = await gatedCall(
        gate,
        call,
        (granted, attempt) =>
          withTimeout(timeoutMs ?? Infinity, eitherSignal(signal, attempt.signal), (bounded) => {
            // Changed in place, because the SDK looks things up by this object's identity.
            details.signal = bounded;
            return unlessSwallowed(() => tool.invoke(context, JSON.stringify(granted), details));
          }),
        options,
      );
      return "result" in reply ? reply.result : reply.message;
    },
  };
}

/** The SDK turns a tool's error into a reply, which the gate must not take for success. */
async function unlessSwallowed(invoke: () => Promise<unknown>): Promise<unknown> {
  const span = getCurrentSpan();
  const earlierError = span?.error;
  const reply = await invoke();
  const text = typeof reply === "string" ? reply : JSON.stringify(span?.error?.message);
  if (SWALLOWED_ERROR.test(text)) throw new Error("The tool threw an error.");
  if (span?.error !== earlierError) throw new Error(text);
  return reply;
}
