// OTLP spans, as the JSON encoding, the protobuf decoder and saved files give them.
import { isJsonObject, type Json, type JsonObject } from "../contract/values/json";
import { errorTypeOf, fieldsOf, keptOf, labelOf, type Keeps } from "../contract/runs/kept-fields";
import { interpret, type Attributes } from "./conventions";
import { isTime, listOf, UnreadableTraces, type Arrival, type Span } from "./span";

const TRACE_ID_BYTES = 16;
const SPAN_ID_BYTES = 8;
const MAX_VALUE_DEPTH = 16;

// Saved files spell an enum as its number, that number in a string, or its name.
const ERROR_CODE = /^(2|(STATUS_CODE_)?ERROR)$/i;
const CALLED_REMOTELY = /^([25]|(SPAN_KIND_)?(SERVER|CONSUMER))$/i;
const FLAGS = { knowsIfRemote: 0x100, isRemote: 0x200 };

/** Tempo says `batches`, and exporters before OTLP 1.0 said `instrumentationLibrarySpans`. */
export function otlpSpans(request: unknown): unknown[] {
  if (!isJsonObject(request)) throw new UnreadableTraces("An OTLP request must be an object.");
  return repeated(request, "resourceSpans", "batches")
    .flatMap((resource) => repeated(resource, "scopeSpans", "instrumentationLibrarySpans"))
    .flatMap((scope) => repeated(scope, "spans"));
}

function repeated(message: unknown, name: string, formerName = name): unknown[] {
  const fields = fieldsOf(message);
  const list = fields[name] ?? fields[formerName] ?? [];
  if (Array.isArray(list)) return list;
  throw new UnreadableTraces(`"${name}" must be a list.`);
}

export function readOtlpSpan(sent: unknown, keeps: Keeps): Arrival {
  const fields = fieldsOf(sent);
  const id = idOf(fields.spanId, SPAN_ID_BYTES);
  if (!id) return { unreadable: "a span's spanId is not 8 bytes, or is all zeros" };
  const traceId = idOf(fields.traceId, TRACE_ID_BYTES);
  if (!traceId) return { unreadable: `span ${id}: traceId is not 16 bytes, or is all zeros` };
  const start = millisecondsOf(fields.startTimeUnixNano);
  const end = millisecondsOf(fields.endTimeUnixNano);
  if (!isTime(start) || (end !== 0 && !isTime(end))) {
    return {
      unreadable: `span ${id}: its start or end is no time since 1970, in the unit of its format`,
    };
  }

  const attributes = attributesOf(fields.attributes);
  const { code, message } = fieldsOf(fields.status);
  const failed = ERROR_CODE.test(labelOf(code) ?? "");
  if (failed) addException(attributes, fields.events, message);
  const parentId = idOf(fields.parentSpanId, SPAN_ID_BYTES);
  const span: Span = {
    id,
    parentId,
    remoteParent: (parentId !== null && hasRemoteParent(fields)) || undefined,
    status: end === 0 ? "open" : failed ? "error" : "ok",
    start,
    end: end === 0 ? null : Math.max(start, end),
    errorType: errorTypeIn(attributes, failed),
    ...interpret(fields.name, attributes),
    attributes: keptAttributes(attributes, keeps),
  };
  return { traceId, span };
}

/**
 * Without flags, as from older exporters and other formats, a SERVER or CONSUMER span is taken to
 * have a remote parent.
 */
function hasRemoteParent({ flags, kind }: JsonObject): boolean {
  const bits = Number(labelOf(flags));
  if (bits & FLAGS.isRemote) return true;
  return !(bits & FLAGS.knowsIfRemote) && CALLED_REMOTELY.test(labelOf(kind) ?? "");
}

function errorTypeIn(attributes: Attributes, failed: boolean): string | undefined {
  const named = labelOf(attributes.get("error.type") ?? attributes.get("exception.type"));
  const message = attributes.get("error");
  if (named || !failed || typeof message !== "string") return named;
  // LangChain's JavaScript callbacks put an error's stack, which names it, after its message.
  return errorTypeOf({ message }) ?? /^(Graph|Node)Interrupt(?=:)/m.exec(message)?.[0];
}

/** Reads an id given as bytes, hex or base64. Its length tells hex from base64. */
function idOf(value: unknown, length: number): string | null {
  const bytes =
    typeof value === "string"
      ? Buffer.from(value, value.length === length * 2 ? "hex" : "base64")
      : value;
  if (!Buffer.isBuffer(bytes) || bytes.length !== length) return null;
  return bytes.some((byte) => byte !== 0) ? bytes.toString("hex") : null;
}

/** A 64-bit integer is a string or a number in JSON, and a Long from protobuf. */
function numberOf(value: unknown): number {
  if (typeof value !== "object" || value === null) return Number(value ?? 0);
  const { low, high } = fieldsOf(value);
  return typeof low === "number" && typeof high === "number" ? high * 2 ** 32 + (low >>> 0) : NaN;
}

const millisecondsOf = (nanoseconds: unknown) => Math.round(numberOf(nanoseconds) / 1000) / 1000;

function attributesOf(list: unknown, depth = 0): Attributes {
  const attributes: Attributes = new Map();
  for (const attribute of listOf(list)) {
    const { key, value } = fieldsOf(attribute);
    if (typeof key === "string") attributes.set(key, valueOf(value, depth));
  }
  return attributes;
}

function valueOf(anyValue: unknown, depth: number): Json {
  // Only its own fields: a decoded message inherits a default for each of the others.
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = {
    ...fieldsOf(anyValue),
  };
  if (typeof stringValue === "string") return stringValue;
  if (typeof boolValue === "boolean") return boolValue;
  const number = intValue ?? doubleValue ?? null;
  if (number !== null) return numberOf(number);
  if (depth === MAX_VALUE_DEPTH) return null;
  if (arrayValue) return listOf(fieldsOf(arrayValue).values).map((v) => valueOf(v, depth + 1));
  if (kvlistValue) return Object.fromEntries(attributesOf(fieldsOf(kvlistValue).values, depth + 1));
  return null;
}

/** Puts the status message and the last exception among the attributes, where `traces.keep` can name them. */
function addException(attributes: Attributes, events: unknown, message: unknown): void {
  const exception = listOf(events).findLast((event) => fieldsOf(event).name === "exception");
  for (const [key, value] of attributesOf(fieldsOf(exception).attributes)) {
    if (key.startsWith("exception.")) attributes.set(key, value);
  }
  if (typeof message === "string" && message) attributes.set("error", message);
}

function keptAttributes(attributes: Attributes, keeps: Keeps): JsonObject | undefined {
  return [...attributes.keys()].some(keeps)
    ? keptOf(Object.fromEntries(attributes), keeps)
    : undefined;
}
