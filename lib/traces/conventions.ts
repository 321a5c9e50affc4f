// What a span's attributes mean under OpenTelemetry GenAI, OpenInference, Traceloop, the AI SDK and Claude Code.
import type { Json } from "../contract/values/json";
import { labelOf } from "../contract/runs/kept-fields";
import type { SpanKind } from "../contract/runs/runs";
import { TASK_ATTRIBUTES } from "../contract/runs/task-attributes";
import { usageOf } from "./span";

export type Attributes = Map<string, Json>;

const KINDS: [attribute: string, value: RegExp, kind: SpanKind][] = [
  ["gen_ai.operation.name", /^invoke_agent$/, "agent"],
  ["gen_ai.operation.name", /^(chat|text_completion|generate_content|embeddings)$/, "model"],
  ["gen_ai.operation.name", /^execute_tool$/, "tool"],
  ["openinference.span.kind", /^agent$/i, "agent"],
  ["openinference.span.kind", /^(llm|embedding)$/i, "model"],
  ["openinference.span.kind", /^tool$/i, "tool"],
  ["openinference.span.kind", /^guardrail$/i, "guardrail"],
  ["traceloop.span.kind", /^agent$/, "agent"],
  ["traceloop.span.kind", /^tool$/, "tool"],
  ["llm.request.type", /./, "model"],
  ["ai.operationId", /^ai\.(generate|stream)Text$/, "agent"],
  ["ai.operationId", /\.do(Generate|Stream|Embed)$/, "model"],
  ["ai.operationId", /^ai\.toolCall$/, "tool"],
];

const NAMES: Partial<Record<SpanKind, string[]>> = {
  tool: ["gen_ai.tool.name", "tool.name", "traceloop.entity.name", "ai.toolCall.name"],
  agent: ["gen_ai.agent.name", "agent.name", "traceloop.entity.name", "ai.telemetry.functionId"],
};

const MODELS = [
  "gen_ai.response.model",
  "gen_ai.request.model",
  "llm.model_name",
  "ai.response.model",
  "ai.model.id",
];

const PROMPT_VERSIONS = [
  "prompt.version",
  "llm.prompt_template.version",
  "traceloop.prompt.version",
  "ai.telemetry.metadata.promptVersion",
];

const TOKENS = [
  ["gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"],
  ["gen_ai.usage.prompt_tokens", "gen_ai.usage.completion_tokens"],
  ["llm.token_count.prompt", "llm.token_count.completion"],
  ["ai.usage.inputTokens", "ai.usage.outputTokens"],
  ["ai.usage.promptTokens", "ai.usage.completionTokens"],
] as const;

/** The allow-list for OpenTelemetry spans: no other attribute is read. */
export function interpret(spanName: unknown, attributes: Attributes) {
  const first = (names: string[] = []) =>
    labelOf(attributes.get(names.find((name) => attributes.has(name)) ?? ""));
  const kind = kindOf(attributes);
  const read = {
    name: first(NAMES[kind]) ?? labelOf(spanName) ?? "span",
    kind,
    model: first(MODELS),
    promptVersion: first(PROMPT_VERSIONS),
    taskId: first(TASK_ATTRIBUTES),
    usage: tokensOf(attributes),
    tripped: kind === "guardrail" ? isTrue(attributes.get("guardrail.triggered")) : undefined,
  };
  const own = CLAUDE_CODE_KINDS.get(spanName);
  if (own === "tool")
    return { ...read, kind: own, name: first(["tool_name"]) ?? read.name, hooked: true };
  if (own !== "model") return { ...read, kind: own ?? kind };
  const usage = claudeCodeTokens(attributes) ?? read.usage;
  return { ...read, kind: own, model: read.model ?? first(["model"]), usage };
}

/**
 * Claude Code's attribute names are generic, such as `model`, so they are read only on these spans.
 */
const CLAUDE_CODE_KINDS = new Map<unknown, SpanKind>([
  ["claude_code.interaction", "agent"],
  ["claude_code.llm_request", "model"],
  ["claude_code.tool", "tool"],
  ["claude_code.tool.execution", "other"],
]);

/** Adds cached tokens to Claude Code's `input_tokens`, since the other conventions include them. */
function claudeCodeTokens(attributes: Attributes) {
  const input = ["input_tokens", "cache_read_tokens", "cache_creation_tokens"]
    .map((name) => usageOf(attributes.get(name), 0)?.inputTokens ?? 0)
    .reduce((sum, tokens) => sum + tokens);
  return usageOf(input, attributes.get("output_tokens"));
}

/** Every value is text in Zipkin. */
const isTrue = (value: Json | undefined) => value === true || value === "true" || value === "True";

function kindOf(attributes: Attributes): SpanKind {
  for (const [attribute, pattern, kind] of KINDS) {
    const value = attributes.get(attribute);
    if (typeof value === "string" && pattern.test(value)) return kind;
  }
  return "other";
}

/** A span may report the same call under two conventions, so only the first counts. */
function tokensOf(attributes: Attributes) {
  for (const [input, output] of TOKENS) {
    const usage = usageOf(attributes.get(input), attributes.get(output));
    if (usage) return usage;
  }
  return undefined;
}
