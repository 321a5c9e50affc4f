// The requests that become actions, and what each may carry. The server is sent nothing else of them.
import { MCP_METHODS } from "../../contract/http/gateway";
import type { JsonObject } from "../../contract/values/json";
import { ENVELOPE, only, RPC, type CallRequest, type Message } from "./messages";

interface Form {
  /** The field that says what is called. */
  named: string;
  /** The fields that the gate is shown. */
  fields: string[];
}

const FORMS = new Map<unknown, Form>([
  ["tools/call", { named: "name", fields: ["name", "arguments"] }],
  ["resources/read", { named: "uri", fields: ["uri"] }],
  ["prompts/get", { named: "name", fields: ["name", "arguments"] }],
]);

/** What a call that is sent again adds, to answer its server. */
const ANSWER_FIELDS = ["inputResponses", "requestState"];

/** A server may act on any key of `_meta`, and clients put ids there that no approval could cover. */
const PASSED_META = ["progressToken", "traceparent", "tracestate", ...Object.values(ENVELOPE)];

export const isCall = (method: unknown): boolean => FORMS.has(method);

/** The tool, resource or prompt that a request calls. */
export const calledIn = ({ method, params }: Message) => params?.[FORMS.get(method)?.named ?? ""];

/** Reads a request whose method is a call's. `prefix` goes before a tool's name in the policy. */
export function readCall(
  { id = null, method = "", params = {} }: Message,
  prefix: string,
): CallRequest | Required<Pick<Message, "error">> {
  const { named, fields } = FORMS.get(method) as Form;
  const refused = (message: string, code = RPC.invalidParams) => ({ error: { code, message } });
  const name = (Object(params) as JsonObject)[named];
  if (id === null || typeof name !== "string")
    return refused(`${method} needs an id and a ${named}.`, RPC.invalidRequest);
  if (params.task !== undefined) return refused("Countersign does not run calls as tasks.");
  const known = [...fields, ...ANSWER_FIELDS, "_meta"];
  const unknown = Object.keys(params).find((field) => !known.includes(field));
  if (unknown !== undefined)
    return refused(`Countersign cannot judge the field ${JSON.stringify(unknown)} of ${method}.`);

  const request = { id, method, params: { ...params, _meta: only(params._meta, PASSED_META) } };
  if (method !== "tools/call") return { ...request, tool: method, args: only(params, fields) };
  if ([name, prefix + name].some((it) => MCP_METHODS.includes(it)))
    return refused(`No tool may be called ${name}, which is the name of a method.`);
  return { ...request, tool: prefix + name, args: (params.arguments ?? {}) as JsonObject };
}

/** What the server is asked, made from the arguments that were granted. */
export const grantedParams = ({ method, params }: CallRequest, args: JsonObject): JsonObject =>
  method === "tools/call" ? { ...only(params, ["name"]), arguments: args } : args;
