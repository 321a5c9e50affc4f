import type { Json } from "../contract/json";
import { fieldsOf } from "../contract/projection";
import { listOf } from "./span";

/** One span of Jaeger's download, as an OTLP span in JSON. */
export function jaegerToOtlp(span: unknown): object {
  const { traceID, spanID, operationName, references, startTime, duration, tags, logs } =
    fieldsOf(span);
  const related = listOf(references)
    .map(fieldsOf)
    .filter((reference) => reference.traceID === undefined || reference.traceID === traceID);
  const parent = related.find(({ refType }) => refType === "CHILD_OF") ?? related[0];
  const tag = tagReader(tags);
  const failed = [true, "true"].some((yes) => tag("error") === yes);
  return {
    traceId: padded(traceID, 32),
    spanId: padded(spanID, 16),
    parentSpanId: padded(parent?.spanID, 16),
    name: operationName,
    startTimeUnixNano: nanoseconds(startTime),
    endTimeUnixNano: nanoseconds(startTime) + nanoseconds(duration),
    attributes: attributesOf(tags),
    events: listOf(logs).map((log) => {
      const { fields } = fieldsOf(log);
      return { name: tagReader(fields)("event"), attributes: attributesOf(fields) };
    }),
    status: {
      code: failed || tag("otel.status_code") === "ERROR" ? 2 : 0,
      message: tag("otel.status_description"),
    },
  };
}

/** Jaeger leaves out an id's leading zeros. */
const padded = (id: unknown, length: number) =>
  typeof id === "string" ? id.padStart(length, "0") : "";

const nanoseconds = (microseconds: unknown) =>
  typeof microseconds === "number" ? microseconds * 1000 : 0;

const tagReader = (tags: unknown) => (name: string) =>
  fieldsOf(listOf(tags).find((tag) => fieldsOf(tag).key === name)).value;

const attributesOf = (tags: unknown) =>
  listOf(tags)
    .map(fieldsOf)
    .map(({ key, value }) => ({ key, value: anyValue(value) }));

function anyValue(value: Json | undefined): object {
  if (typeof value === "number") return { doubleValue: value };
  return typeof value === "boolean" ? { boolValue: value } : { stringValue: value };
}
