// Gemini CLI's events, as of 0.72.
import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../../contract/values/json";
import type { Ending } from "../ending";
import { isText, PROMPT_EVENT, textIn, unfit } from "../event";
import { denies, objectIn, placed, renamed, type Call, type Dialect } from "./dialect";
import { unnamed } from "./unnamed";

/** Gemini tidies these away, so the file that it opens would not be the one that was judged. */
const UNTIDY = /^@|^file:|%[\da-f]{2}|\0/i;

function callIn(fields: JsonObject, cwd: string): Call | null {
  const name = textIn(fields, "tool_name");
  const args = renamed(objectIn(fields, "tool_input"), { wait_for_previous: null });
  if (name.startsWith("mcp_") || fields.mcp_context) {
    const named = objectIn(fields, "mcp_context");
    const tool = `mcp__${textIn(named, "server_name")}__${textIn(named, "tool_name")}`;
    return { tool, input: args };
  }
  const call = builtIn(name, args, cwd);
  const untidy = [args.file_path, args.dir_path].find((path) => isText(path) && UNTIDY.test(path));
  if (call && untidy) throw new Error(`Give the path ${JSON.stringify(untidy)} in its plain form.`);
  return call;
}

function builtIn(name: string, input: JsonObject, cwd: string): Call | null {
  const { file_path: file, dir_path: folder } = input;
  switch (name) {
    case "run_shell_command": {
      const start = isText(folder) ? resolve(cwd, folder) : cwd;
      return { tool: "Bash", input: renamed(input, { dir_path: null }), cwd: start };
    }
    case "write_file":
      return { tool: "Write", input };
    case "replace":
      // Gemini would search the project for a file whose path ends so.
      if (isText(file) && input.old_string && !isAbsolute(file) && !existsSync(resolve(cwd, file)))
        throw new Error(`There is no ${file} in ${cwd}. Give the file's whole path.`);
      return { tool: "Edit", input: renamed(input, { instruction: null }) };
    case "read_file":
      return { tool: "Read", input };
    case "grep_search":
    case "search_file_content":
      return {
        tool: "Grep",
        input: renamed(input, { dir_path: "path", include_pattern: "glob", paths: null }),
      };
    case "web_fetch":
      return { tool: "WebFetch", input: { ...input, url: addressIn(input) } };
    default:
      return null;
  }
}

function addressIn({ url, prompt }: JsonObject): string {
  const words = [url, prompt].filter(isText).flatMap((text) => text.split(/\s+/));
  const [address, ...others] = new Set(words.filter((word) => word.includes("://")));
  if (address && others.length === 0) return address;
  throw new Error("Fetch one address in each call, so that each can be judged.");
}

const WRAPPED = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
const TRAILER = /^(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;

function textOf(content: Json | undefined): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  if (isJsonObject(content)) return textOf(content.text);
  return isText(content) ? content.replace(WRAPPED, "") : "";
}

function endingIn(tool: string, { llmContent, error }: JsonObject): Ending | null {
  const text = textOf(llmContent);
  if (error)
    return { how: "broke off", why: "Gemini CLI says that the call failed.", output: text };
  if (tool !== "Bash") return { how: "finished", reply: text };
  if (text.startsWith("Command moved to background")) return null;
  const lines = text.split("\n");
  const told = new Map<string | undefined, string | undefined>();
  for (let last; (last = TRAILER.exec(lines.at(-1) ?? "")) && !told.has(last[1]); lines.pop())
    told.set(last[1], last[2]);
  const exitCode = Number(told.get("Exit Code") ?? 0);
  if (!text.startsWith("Output: ") || told.has("Signal") || !Number.isInteger(exitCode))
    return { how: "broke off", why: "The command ended without an exit code.", output: text };
  const output = lines.join("\n").replace(/^Output: (\(empty\)$)?/, "");
  return { how: "finished", reply: { stdout: output, stderr: output }, exitCode };
}

export const gemini: Dialect = {
  read(fields) {
    const name = textIn(fields, "hook_event_name");
    const transcripts = [fields.transcript_path].filter(isText);
    const session = { id: textIn(fields, "session_id"), transcripts };
    if (name === "BeforeAgent")
      return { name: PROMPT_EVENT, session, prompt: textOf(fields.prompt) };
    if (name === "AfterAgent" || name === "SessionEnd")
      return { name: "Stop", session, isLast: name === "SessionEnd" };
    if (name !== "BeforeTool" && name !== "AfterTool") throw unfit(`it is ${name}`);

    const call = callIn(fields, textIn(fields, "cwd"));
    if (!call) return null;
    const id = unnamed(fields.timestamp, { name: fields.tool_name, args: fields.tool_input });
    const event = { session, ...placed(fields, call), ...id };
    if (name === "BeforeTool") return { ...event, name: "PreToolUse", ending: null };
    const ending = endingIn(call.tool, objectIn(fields, "tool_response"));
    return { ...event, name: "PostToolUse", ending };
  },

  write(answer) {
    const { systemMessage, permissionDecisionReason: reason, additionalContext } = answer;
    if (denies(answer)) return { decision: "deny", reason, systemMessage };
    if (answer.updatedInput) return { hookSpecificOutput: { tool_input: answer.updatedInput } };
    return additionalContext ? { hookSpecificOutput: { additionalContext } } : {};
  },
};
