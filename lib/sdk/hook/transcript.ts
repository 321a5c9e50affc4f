// No event comes when Claude Code refuses a granted call, or when a command in the background ends.
// Its transcript says so. That format is not promised, so whatever is not recognised stays in doubt.
import type { Json } from "../../contract/values/json";
import { endingInCodex, type CodexEntry } from "./dialects/codex-transcript";
import { callsInCopilot, type CopilotEntry } from "./dialects/copilot-transcript";
import { callsInGemini, type GeminiEntry } from "./dialects/gemini-transcript";
import { isMadeUp, wasRefused } from "./dialects/unnamed";
import { endingIn, type Ending } from "./ending";
import { NOTICE } from "./event";

/** Every event looks, so what is sought was written lately. */
const TAIL_BYTES = 4 * 1024 * 1024;
/** A command that ran cannot begin its error like this: its exit code comes first. */
const REFUSAL =
  /^(<tool_use_error>)?(Permission (to use|for this action)\b.*\bdenied|PreToolUse:\S+ hook error)/s;
/** Claude Code writes this after a "no" at its prompt, and also after Esc stops a call that is running. */
const STOPPED = "The user doesn't want to proceed with this tool use.";
/** Only the prompt takes a reason. */
const WITH_REASON = "To tell you how to proceed, the user said:";

interface Entry extends CodexEntry, CopilotEntry, GeminiEntry {
  message?: { content?: string | Block[] };
  attachment?: { prompt?: unknown };
  permissionDecision?: { decision?: string };
  toolUseResult?: Json;
}

interface Block {
  type?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

/** The last lines of the files. One that cannot be read has none. */
export async function lastLines(paths: string[]): Promise<string[]> {
  const tails = await Promise.allSettled(paths.map(tailOf));
  return tails.flatMap((tail) => (tail.status === "fulfilled" ? tail.value.split("\n") : []));
}

async function tailOf(path: string): Promise<string> {
  // Most events need no transcript, and this module is slow to load.
  const file = await process.getBuiltinModule("node:fs/promises").open(path);
  try {
    const { size } = await file.stat();
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    await file.read(tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    await file.close();
  }
}

/** With the call's `tool`, a reply counts too, for one whose own event did not reach the gate. */
export function endingOf(callId: string, lines: string[], tool?: string): Ending | undefined {
  if (isMadeUp(callId)) {
    const entries = lines.filter((line) => line.includes('"toolCall')).map(entryIn);
    const calls = [...callsInGemini(entries), ...callsInCopilot(entries)];
    return wasRefused(callId, calls) ? { how: "refused" } : undefined;
  }
  return lines
    .filter((line) => line.includes(callId))
    .map(entryIn)
    .map(
      (entry) =>
        refusalIn(entry, callId) ??
        noticeIn(entry, callId) ??
        replyIn(entry, callId, tool) ??
        endingInCodex(entry, callId),
    )
    .findLast(Boolean);
}

/** The first line can be cut off, and the last half written. */
function entryIn(line: string): Entry {
  try {
    return Object(JSON.parse(line)) as Entry;
  } catch {
    return {};
  }
}

const replyTo = ({ type, message }: Entry, callId: string): Block | undefined =>
  type === "user" && Array.isArray(message?.content)
    ? message.content.find(({ tool_use_id }) => tool_use_id === callId)
    : undefined;

function replyIn(entry: Entry, callId: string, tool?: string): Ending | undefined {
  const reply = replyTo(entry, callId);
  if (!reply || tool === undefined) return undefined;
  const { toolUseResult: response } = entry;
  if (!reply.is_error && response === undefined) return { how: "finished" };
  const name = reply.is_error ? "PostToolUseFailure" : "PostToolUse";
  const error = typeof reply.content === "string" ? reply.content : "";
  return (
    endingIn({ name, tool, response: response ?? null, error, interrupted: false }) ?? undefined
  );
}

function refusalIn(entry: Entry, callId: string): Ending | undefined {
  const { permissionDecision } = entry;
  const reply = replyTo(entry, callId);
  const text = reply?.is_error && reply.content;
  if (typeof text !== "string" || text.startsWith("Exit code")) return undefined;
  const stopped = text.startsWith(STOPPED);
  const refused = permissionDecision?.decision
    ? permissionDecision.decision === "reject"
    : REFUSAL.test(text) || (stopped && text.includes(WITH_REASON));
  if (refused) return { how: "refused" };
  const why = "It was stopped in Claude Code, which does not say whether it had begun.";
  return stopped ? { how: "broke off", why } : undefined;
}

/** A notice counts only as a message of its own, and never inside a tool's output. */
function noticeIn({ type, message, attachment }: Entry, callId: string): Ending | undefined {
  const text = type === "user" ? message?.content : attachment?.prompt;
  if (typeof text !== "string" || !text.startsWith(NOTICE)) return undefined;
  const notice = text
    .split("</task-notification>")
    .find((each) => each.includes(`<tool-use-id>${callId}</tool-use-id>`));
  const status = notice && /<status>(\w+)<\/status>/.exec(notice)?.[1];
  if (!status) return undefined;
  const code = /exit (?:code )?(\d{1,10})\)?<\/summary>/.exec(notice)?.[1];
  if (code !== undefined) return { how: "finished", exitCode: Number(code) };
  // What Monitor watched ends with no code.
  if (status === "completed") return { how: "finished" };
  const stopped = ["killed", "stopped"].includes(status);
  return stopped ? { how: "broke off", why: "The command was stopped." } : undefined;
}
