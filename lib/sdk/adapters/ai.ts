import {
  asSchema,
  type InferToolInput,
  type InferToolOutput,
  type ModelMessage,
  type Tool,
  type ToolSet,
} from "ai";
import { digestOf } from "../../contract/actions/digest";
import type { JsonObject } from "../../contract/values/json";
import type { Countersign } from "../countersign";
import { NothingHappened } from "../errors";
import { conversationOf, guardedNames, noteModelCalls, partsOf, runOf, type Step } from "./ai-run";
import {
  cannotGuard,
  eitherSignal,
  gatedCall,
  mustPause,
  notePause,
  type GuardToolsOptions,
} from "./gated-call";

export type { GuardToolsOptions };

/** A guarded tool's output when the model is told something other than the tool's own reply. */
export interface GateOutput {
  countersign: { message: string; state?: string; url?: string };
}

type GuardedTools<Tools extends ToolSet> = {
  [Name in keyof Tools]: Tool<
    InferToolInput<Tools[Name]>,
    InferToolOutput<Tools[Name]> | GateOutput
  >;
};
type AnyTool = Tool<unknown, unknown>;

/** Puts a tool set behind the gate. */
export function guardTools<Tools extends ToolSet>(
  gate: Countersign,
  tools: Tools,
  options: GuardToolsOptions = {},
): GuardedTools<Tools> {
  if (options.pause) noteModelCalls();
  const guarded = Object.entries(tools).map(([name, tool]) => [
    name,
    guardTool(gate, name, tool as AnyTool, options),
  ]);
  return Object.fromEntries(guarded) as GuardedTools<Tools>;
}

function guardTool(gate: Countersign, name: string, tool: AnyTool, options: GuardToolsOptions) {
  const { execute, needsApproval, toModelOutput } = tool;
  if (!execute) throw cannotGuard(name);
  guardedNames.add(name);
  return {
    ...tool,
    outputSchema: undefined,

    async needsApproval(args, step) {
      const { toolCallId: id, messages } = step;
      // Only `needsApproval` sees a step's calls in order, so the first call is noted here.
      const found = { ...conversationOf(step), run: runOf(messages) };
      if (typeof needsApproval === "function" ? await needsApproval(args, step) : needsApproval) {
        return notePause(id);
      }
      if (!options.pause) return false;
      // The SDK denies a resumed call unless it still needs approval.
      if (isResumed(step)) return true;
      return mustPause(gate, { id, name, args, place: placeOf(step), found }, options);
    },

    async execute(input, step) {
      const call = {
        id: step.toolCallId,
        name,
        args: input,
        place: placeOf(step),
        signal: step.abortSignal,
        found: conversationOf(step),
      };
      const reply = await gatedCall(
        gate,
        call,
        async (args, { signal }) => {
          const granted = digestOf(args) === digestOf(input) ? input : await parse(tool, args);
          const abortSignal = eitherSignal(step.abortSignal, signal);
          return lastYield(await execute.call(tool, granted, { ...step, abortSignal }));
        },
        options,
      );
      if ("result" in reply) return reply.result;
      const { message, told } = reply;
      return { countersign: { message, state: told?.state, url: told?.url } } satisfies GateOutput;
    },

    toModelOutput(part) {
      const { output } = part;
      if (isGateOutput(output)) return { type: "text", value: output.countersign.message };
      if (toModelOutput) return toModelOutput(part);
      if (typeof output === "string") return { type: "text", value: output };
      return { type: "json", value: output as JsonObject };
    },
  } satisfies AnyTool;
}

const isGateOutput = (output: unknown): output is GateOutput => "countersign" in Object(output);

function isResumed({ toolCallId, messages }: Step): boolean {
  const answered = messages
    .slice(-1)
    .flatMap((message) => [...partsOf(message)])
    .flatMap((part) => (part.type === "tool-approval-response" ? [part.approvalId] : []));
  return messages
    .flatMap((message) => [...partsOf(message)])
    .some(
      (part) =>
        part.type === "tool-approval-request" &&
        part.toolCallId === toolCallId &&
        answered.includes(part.approvalId),
    );
}

/**
 * The SDK has no id for a run, so a call is placed by what came before it: what the user said and
 * which calls were made. Both survive the round trip through UI messages.
 */
function placeOf(step: Step): unknown[] {
  const { toolCallId, messages } = step;
  const makesCall = (message: ModelMessage) =>
    partsOf(message).some((part) => part.type === "tool-call" && part.toolCallId === toolCallId);
  const before = isResumed(step) ? messages.slice(0, messages.findLastIndex(makesCall)) : messages;
  const history = before.flatMap((message) =>
    partsOf(message).flatMap((part) => {
      if (part.type === "tool-call") return [part.toolCallId];
      return part.type === "text" && message.role === "user" ? [part.text] : [];
    }),
  );
  return [history, toolCallId];
}

async function parse(tool: AnyTool, amended: JsonObject): Promise<unknown> {
  const parsed = await asSchema(tool.inputSchema).validate?.(amended);
  if (!parsed) return amended;
  if (parsed.success) return parsed.value;
  throw new NothingHappened(`The amended arguments do not fit the tool: ${parsed.error.message}`);
}

/** A tool that streams has not settled until its last value. */
async function lastYield(reply: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(reply))) return reply;
  let last: unknown;
  for await (last of reply as AsyncIterable<unknown>);
  return last;
}
