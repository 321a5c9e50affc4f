import { fieldsOf } from "../contract/projection";
import { jaegerToOtlp } from "./jaeger";
import { otlpSpans } from "./otlp";
import { listOf, UnreadableTraces } from "./span";

/** A file's contents in the two forms that the server takes. */
export interface SavedTraces {
  otlp: unknown[];
  agents: unknown[];
}

/** Reads one document, an array of them, or one on each line. */
export function readSavedFile(bytes: Uint8Array): SavedTraces {
  const parts = documentsOf(new TextDecoder().decode(bytes)).flat().map(tracesOf);
  const saved = {
    otlp: parts.flatMap((part) => part.otlp ?? []),
    agents: parts.flatMap((part) => part.agents ?? []),
  };
  if (saved.otlp.length + saved.agents.length > 0) return saved;
  throw new UnreadableTraces(
    "It holds no spans. Expected OTLP JSON, a download from Tempo or Jaeger, or an export of the Agents SDK.",
  );
}

function documentsOf(text: string): unknown[] {
  try {
    return [parseJson(text)];
  } catch (error) {
    const lines = text.split("\n").map((line) => line.trim());
    const [first, second] = lines.filter(Boolean);
    if (!second || !/^\{.*\}$/s.test(first ?? "")) throw error;
    return lines.flatMap((line, index) => (line ? [parseJson(line, `Line ${index + 1}`)] : []));
  }
}

/** JSON.parse quotes the text around a fault, which may be a prompt. That part is left out. */
export function parseJson(text: string, subject = "It"): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = /^Unexpected token '.'|^[^"]*$/u.exec((error as Error).message)?.[0];
    throw new UnreadableTraces(
      `${subject} is not valid JSON in UTF-8${cause ? ` (${cause})` : ""}.`,
    );
  }
}

function tracesOf(document: unknown): Partial<SavedTraces> {
  const fields = fieldsOf(document);
  if (fields.object) return { agents: [document] };
  if (fields.spans) return { otlp: listOf(fields.spans).map(jaegerToOtlp) };
  if (!fields.data) return { otlp: otlpSpans(fields.trace ?? fields.result ?? fields) };
  const data = listOf(fields.data);
  return data.some((item) => fieldsOf(item).spans)
    ? { otlp: data.flatMap((trace) => listOf(fieldsOf(trace).spans).map(jaegerToOtlp)) }
    : { agents: data };
}
