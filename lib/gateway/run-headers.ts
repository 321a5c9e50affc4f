// Reads the headers in which a host names a call's run, context and person.
import { isJsonObject, readJson } from "../contract/values/json";
import { RPC } from "../sdk/mcp/messages";
import type { Surroundings } from "../sdk/mcp/run-terms";
import { refused } from "./incoming";

const [RUN, CONTEXT, PERSON] = [
  "Countersign-Run",
  "Countersign-Context",
  "Countersign-On-Behalf-Of",
];

const misread = (header: string, cause: string) =>
  refused(400, `The header ${header} ${cause}.`, RPC.invalidRequest);

export function readRunHeaders({ headers }: Request): Surroundings | Response {
  // Clients disagree on how to encode non-ASCII text in a header.
  const unclear = [RUN, CONTEXT, PERSON].find((name) => !/^[ -~]+$/.test(headers.get(name) ?? " "));
  if (unclear) return misread(unclear, "must be ASCII, and not empty; in JSON, write \\u escapes");
  const [runId, text, onBehalfOf] = [RUN, CONTEXT, PERSON].map(
    (it) => headers.get(it) ?? undefined,
  );
  if (text === undefined) return { runId, onBehalfOf };
  const reading = readJson(text);
  return reading.ok && isJsonObject(reading.value)
    ? { runId, onBehalfOf, context: reading.value }
    : misread(CONTEXT, "must be one JSON object");
}
