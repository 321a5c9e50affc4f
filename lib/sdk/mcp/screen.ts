// Each method that a client may send, other than the calls, and when it is passed on to the server.
import type { JsonObject } from "../../contract/values/json";
import type { ActionsApi } from "../http/actions-api";
import { messageOf, runsAnyway, type WhenUnreachable } from "../errors";
import { isCall } from "./calls";
import { only, RPC, typedFor, type Message } from "./messages";

/** A request that reveals part of what a call would. Only agents that may make that call can send it. */
interface Guarded {
  fields: string[];
  needs(params: JsonObject): string[];
  /** The answer for other agents. Clients ask for lists unprompted, and may give up at an error. */
  empty?: JsonObject;
}

const [RESOURCES, PROMPTS] = ["resources/read", "prompts/get"];

const list = (call: string, key: string): Guarded => ({
  fields: ["cursor"],
  needs: () => [call],
  empty: { [key]: [] },
});

const hasOnly = (value: unknown, keys: string[]) =>
  Object.keys(Object(value) as object).every((key) => keys.includes(key));

function completed({ ref }: JsonObject): string[] {
  const { type } = Object(ref) as JsonObject;
  if (type === "ref/prompt" && hasOnly(ref, ["type", "name", "title"])) return [PROMPTS];
  return type === "ref/resource" && hasOnly(ref, ["type", "uri"])
    ? [RESOURCES]
    : [PROMPTS, RESOURCES];
}

const LIST_CHANGES = ["toolsListChanged", "promptsListChanged", "resourcesListChanged"];

const REQUESTS = new Map<unknown, Guarded | "open">([
  ["initialize", "open"],
  ["server/discover", "open"],
  ["ping", "open"],
  ["logging/setLevel", "open"],
  ["tools/list", "open"],
  ["resources/unsubscribe", "open"],
  ["resources/list", list(RESOURCES, "resources")],
  ["resources/templates/list", list(RESOURCES, "resourceTemplates")],
  ["prompts/list", list(PROMPTS, "prompts")],
  ["resources/subscribe", { fields: ["uri"], needs: () => [RESOURCES] }],
  [
    "subscriptions/listen",
    {
      fields: ["notifications"],
      needs: ({ notifications }) => (hasOnly(notifications, LIST_CHANGES) ? [] : [RESOURCES]),
    },
  ],
  [
    "completion/complete",
    {
      fields: ["ref", "argument", "context"],
      needs: completed,
      empty: { completion: { values: [] } },
    },
  ],
]);

const NOTIFICATIONS = new Set<unknown>(
  ["initialized", "cancelled", "progress", "roots/list_changed", "tasks/status"].map(
    (name) => `notifications/${name}`,
  ),
);

/** It is written afresh, since a server might read a `Method` beside the `method`. Null if it is not known. */
export const knownNotification = ({ method, params }: Message): Message | null =>
  NOTIFICATIONS.has(method) ? { method, params } : null;

/** The refusal of a request that is not known. That includes `tasks/…`: a client is given no task's handle. */
export function refuseUnknown({ method }: Message): Message | null {
  if (REQUESTS.has(method) || isCall(method)) return null;
  const message = `Countersign does not pass on the method ${JSON.stringify(method)}.`;
  return { error: { code: RPC.methodNotFound, message } };
}

/** What to ask the server, or else what to answer in its place. */
export async function screen(
  api: ActionsApi,
  request: Message,
  whenUnreachable?: WhenUnreachable,
): Promise<{ params: JsonObject | undefined } | { reply: Message }> {
  const unknown = refuseUnknown(request);
  if (unknown) return { reply: unknown };
  const terms = REQUESTS.get(request.method);
  if (typeof terms !== "object") return { params: request.params };

  const params = only(request.params, [...terms.fields, "_meta"]);
  const needed = terms.needs(params);
  const refused = (message: string) => ({ reply: { error: { code: RPC.unavailable, message } } });
  let listed: string[];
  try {
    listed = needed.length > 0 ? await api.listed(needed) : [];
  } catch (fault) {
    return runsAnyway(fault, whenUnreachable) ? { params } : refused(messageOf(fault));
  }
  const missing = needed.find((call) => !listed.includes(call));
  if (!missing) return { params };
  return terms.empty
    ? { reply: typedFor(request, { result: terms.empty }) }
    : refused(`Policy does not list ${missing} for this agent.`);
}
