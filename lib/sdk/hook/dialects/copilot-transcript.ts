// Copilot sends no event for a call that it refuses. Its session's log has each prompt, and the answer.
import type { Json } from "../../../contract/values/json";
import { timeOf, type RecordedCall } from "./unnamed";

export interface CopilotEntry {
  type?: string;
  timestamp?: Json;
  data?: {
    toolRequests?: { toolCallId?: string; name?: Json; arguments?: Json }[];
    toolCallId?: string;
    requestId?: string;
    permissionRequest?: { requestSandboxBypass?: boolean; redirectedFrom?: string };
    result?: { kind?: string };
  };
}

export function callsInCopilot(entries: CopilotEntry[]): RecordedCall[] {
  const calls: RecordedCall[] = [];
  const open = new Map<string | undefined, RecordedCall>();
  /** To leave the sandbox or follow a redirect is asked after a first try, so those prompts are not here. */
  const askedFirst = new Set<string | undefined>();
  for (const { type, timestamp, data } of entries) {
    const { toolRequests, toolCallId, requestId, permissionRequest: asked, result } = data ?? {};
    for (const request of Array.isArray(toolRequests) ? toolRequests : []) {
      const call = { name: request.name, args: request.arguments, madeAt: timeOf(timestamp) };
      calls.push(call);
      open.set(request.toolCallId, call);
    }
    if (asked && !asked.requestSandboxBypass && !asked.redirectedFrom) askedFirst.add(requestId);
    const refused = askedFirst.has(requestId) && /^(denied-|cancelled$)/.test(result?.kind ?? "");
    const call = open.get(toolCallId);
    if (!call || !(refused || type === "tool.execution_complete")) continue;
    Object.assign(call, { endedAt: timeOf(timestamp), refused });
    open.delete(toolCallId);
  }
  return calls;
}
