// Gemini sends no event for a call that it refuses. It writes a message again whenever one of its calls changes.
import type { Json } from "../../../contract/values/json";
import { timeOf, type RecordedCall } from "./unnamed";

export interface GeminiEntry {
  timestamp?: Json;
  toolCalls?: {
    id?: string;
    name?: Json;
    args?: Json;
    timestamp?: Json;
    result?: { functionResponse?: { response?: { error?: unknown } } }[] | null;
  }[];
}

/** Its other words for a cancelled call are also those for one that was running. */
const REFUSAL =
  /^(\[Operation Cancelled\] Reason: User denied execution\.$|Tool execution denied by policy\.)/;

export function callsInGemini(entries: GeminiEntry[]): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  for (const { timestamp: made, toolCalls } of entries) {
    const madeAt = timeOf(made);
    for (const { id, name, args, timestamp, result } of Array.isArray(toolCalls) ? toolCalls : []) {
      const error = result?.[0]?.functionResponse?.response?.error;
      const refused = typeof error === "string" && REFUSAL.test(error);
      const ended = result && { endedAt: timeOf(timestamp), refused };
      calls.set(`${madeAt} ${id}`, { name, args, madeAt, ...ended });
    }
  }
  return [...calls.values()];
}
