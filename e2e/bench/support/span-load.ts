// Agent-shaped runs, and OTLP batches of them in protobuf.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import protobuf, { type Writer } from "protobufjs";

export const BATCH = 512;
const PROMPT = "What is the status of my order? ".repeat(6);

const text = (writer: Writer, field: number, value: string) =>
  writer.uint32(field * 8 + 2).string(value);
const bytes = (writer: Writer, field: number, value: Uint8Array) =>
  writer.uint32(field * 8 + 2).bytes(value);

const STEPS: [name: string, attributes: Record<string, string | number>][] = [
  ["step", { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "Support" }],
  [
    "chat",
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "scripted",
      "gen_ai.usage.input_tokens": 120,
      "gen_ai.usage.output_tokens": 12,
      "gen_ai.input.messages": PROMPT,
    },
  ],
  ["call", { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "get_order" }],
  ["GET", { "http.request.method": "GET", "http.response.status_code": 200 }],
];

/** One run's encoded spans: a root, then steps of an agent, a model call, a tool and its request. */
export function newRun(size: number): { traceId: string; spans: Buffer[] } {
  const traceId = randomBytes(16);
  const pool = randomBytes(8 * size);
  const idOf = (n: number) => pool.subarray(8 * n, 8 * n + 8);
  const start = Date.now() - size;

  const spans = Array.from({ length: size }, (_, n) => {
    const step = n === 0 ? 0 : (n - 1) % STEPS.length;
    const [name, attributes] = STEPS[step] ?? ["", {}];
    const writer = text(bytes(bytes(protobuf.Writer.create(), 1, traceId), 2, idOf(n)), 5, name);
    if (n > 0) bytes(writer, 4, idOf(step === 0 ? 0 : n - (step === 2 ? 2 : 1)));
    writer.uint32(7 * 8 + 1).fixed64((start + n) * 1e6);
    writer.uint32(8 * 8 + 1).fixed64((start + (n === 0 ? size : n + 1)) * 1e6);
    for (const [key, value] of Object.entries(attributes)) {
      text(writer.uint32(9 * 8 + 2).fork(), 1, key)
        .uint32(2 * 8 + 2)
        .fork();
      if (typeof value === "string") text(writer, 1, value);
      else writer.uint32(3 * 8).int64(value);
      writer.ldelim().ldelim();
    }
    return Buffer.from(writer.finish());
  });
  return { traceId: traceId.toString("hex"), spans };
}

export const shortRuns = (spans: number, each = 25): Buffer[] =>
  Array.from({ length: Math.ceil(spans / each) }, () => newRun(each).spans).flat();

export const inBatches = <T>(items: T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / BATCH) }, (_, n) =>
    items.slice(n * BATCH, (n + 1) * BATCH),
  );

export const requestsOf = (spans: Buffer[]): Buffer[] =>
  inBatches(spans).map((batch) => {
    const writer = protobuf.Writer.create().uint32(10).fork().uint32(18).fork();
    for (const span of batch) bytes(writer, 2, span);
    return Buffer.from(writer.ldelim().ldelim().finish());
  });

export const exporterTo = (url: string, key: string) => async (body: Buffer) => {
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/x-protobuf" };
  const response = await fetch(`${url}/v1/traces`, { method: "POST", headers, body });
  assert.deepEqual([response.status, await response.text()], [200, ""], "Spans were refused.");
};
