// A publish changes which tools an agent is shown, so the gateway offers `listChanged` whether or not its server does.
import { isJsonObject, type JsonObject } from "../contract/values/json";

export const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";

/** What a subscription may ask for, and the capability that a server offers it by. */
const OFFERED_BY = {
  toolsListChanged: ["tools", "listChanged"],
  promptsListChanged: ["prompts", "listChanged"],
  resourcesListChanged: ["resources", "listChanged"],
  resourceSubscriptions: ["resources", "subscribe"],
} as const;

const partOf = (holder: JsonObject, key: string) => (isJsonObject(holder[key]) ? holder[key] : {});

export function offeringChanges(greeting: JsonObject): JsonObject {
  const capabilities = partOf(greeting, "capabilities");
  if (!("tools" in capabilities)) return greeting;
  const tools = { ...partOf(capabilities, "tools"), listChanged: true };
  return { ...greeting, capabilities: { ...capabilities, tools } };
}

export const asksForTools = (params: JsonObject): boolean =>
  partOf(params, "notifications").toolsListChanged === true;

/**
 * Whether the gateway can serve a subscription without the server: it asks for tool changes, and
 * for nothing that the server offers.
 */
export const isServedAlone = (params: JsonObject, greeting: JsonObject): boolean =>
  asksForTools(params) &&
  !Object.entries(OFFERED_BY).some(
    ([asked, [kind, offer]]) =>
      partOf(params, "notifications")[asked] &&
      partOf(partOf(greeting, "capabilities"), kind)[offer],
  );
