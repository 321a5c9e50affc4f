import type { StructuredToolInterface, ToolRunnableConfig } from "@langchain/core/tools";
import { interopParseAsync, isInteropZodSchema } from "@langchain/core/utils/types";
import { digestOf } from "../../contract/digest";
import type { JsonObject } from "../../contract/json";
import type { Countersign } from "../countersign";
import { messageOf, NothingHappened } from "../errors";
import { waitsForPerson } from "../follow";
import type { GuardResult } from "../guard-result";
import {
  cannotGuard,
  eitherSignal,
  gatedCall,
  type GuardToolsOptions,
  type ToolCall,
} from "./gated-call";

export type { GuardToolsOptions };

/** The method that a StructuredTool calls once it has validated its input. */
interface CallableTool extends StructuredToolInterface {
  responseFormat?: string;
  _call(input: unknown, runManager: unknown, config?: ToolRunnableConfig): Promise<unknown>;
}

/** Puts tools behind the gate, for a ToolNode, `createAgent` or direct calls. */
export function guardTools<T extends StructuredToolInterface>(
  gate: Countersign,
  tools: T[],
  options: GuardToolsOptions = {},
): T[] {
  return tools.map((tool) => {
    if (!("_call" in tool)) throw cannotGuard(tool.name);
    const _call = guardedCall(gate, tool as CallableTool, options);
    return Object.assign(Object.create(Object.getPrototypeOf(tool) as object) as T, tool, {
      _call,
    });
  });
}

function guardedCall(
  gate: Countersign,
  tool: CallableTool,
  options: GuardToolsOptions,
): CallableTool["_call"] {
  return async (input, runManager, config = {}) => {
    const interrupted = new AbortController();
    const signal = eitherSignal(config.signal, interrupted.signal);
    const call = { ...callOf(tool, input, config), signal };

    async function run(args: JsonObject): Promise<unknown> {
      const granted = digestOf(args) === digestOf(call.args) ? input : await parse(tool, args);
      try {
        // Given a signal, LangChain answers as soon as it aborts, while the function may still act.
        return await lastValue(
          await tool._call(granted, runManager, { ...config, signal: undefined }),
        );
      } catch (error) {
        if (!isInterrupt(error)) throw error;
        // LangGraph runs whatever precedes an interrupt again, so by its rules that has no effect.
        interrupted.abort(error);
        throw new NothingHappened("The tool interrupted its graph.", { retryable: true });
      }
    }

    const reply = await gatedCall(gate, call, run, options);
    interrupted.signal.throwIfAborted();
    if ("result" in reply) return reply.result;
    if (options.pause && reply.told && waitsForPerson(reply.told.action)) await pause(reply.told);
    return tool.responseFormat === "content_and_artifact" ? [reply.message, null] : reply.message;
  };
}

function callOf({ name }: CallableTool, input: unknown, config: ToolRunnableConfig): ToolCall {
  const { thread_id, checkpoint_ns } = (config.configurable ?? {}) as Record<string, unknown>;
  return {
    name,
    args: config.toolCall?.args ?? (typeof input === "object" ? input : { input }),
    // The namespace names one task of one step, and stays the same when that task is resumed.
    place: checkpoint_ns ? [thread_id, checkpoint_ns, config.toolCall?.id] : null,
  };
}

async function parse({ schema }: CallableTool, amended: JsonObject): Promise<unknown> {
  try {
    return isInteropZodSchema(schema) ? await interopParseAsync(schema, amended) : amended;
  } catch (error) {
    throw new NothingHappened(`The amended arguments do not fit the tool: ${messageOf(error)}`);
  }
}

/** A tool that is a generator does nothing until it is drained, which must happen inside its attempt. */
async function lastValue(reply: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(reply))) return reply;
  const steps = (reply as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  let step = await steps.next();
  while (!step.done) step = await steps.next();
  return step.value;
}

const isInterrupt = (error: unknown): boolean =>
  error instanceof Error && ["GraphInterrupt", "NodeInterrupt"].includes(error.name);

async function pause({ state, message, url, action }: GuardResult<unknown>): Promise<never> {
  const { interrupt } = await import("@langchain/langgraph");
  // It returns once for each resume so far. None of those is an approval, so go on until it throws.
  for (;;) interrupt({ countersign: action.id, state, message, url });
}
