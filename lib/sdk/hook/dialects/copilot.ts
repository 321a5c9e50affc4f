// Copilot CLI's events, as of 1.0.102. They have no name, and are told apart by their fields.
import { homedir } from "node:os";
import { join } from "node:path";
import { isJsonObject, readJson, type Json, type JsonObject } from "../../../contract/values/json";
import type { Ending } from "../ending";
import { isText, PROMPT_EVENT, textIn, unfit } from "../event";
import { denies, objectIn, placed, renamed, type Call, type Dialect } from "./dialect";
import { readPatch } from "./patch";
import { unnamed } from "./unnamed";

export const copilotsHome = (): string => process.env.COPILOT_HOME || join(homedir(), ".copilot");

/** Earlier versions send the arguments as JSON in a text. */
function argsIn({ toolArgs = null }: JsonObject): JsonObject {
  const reading = isText(toolArgs) ? readJson(toolArgs) : null;
  return objectIn({ toolArgs: reading?.ok ? reading.value : toolArgs }, "toolArgs");
}

function callIn(fields: JsonObject): Call | null {
  const name = textIn(fields, "toolName");
  const as = (tool: string, names = {}) => ({ tool, input: renamed(argsIn(fields), names) });
  switch (name) {
    case "bash":
      return as("Bash");
    case "powershell":
      return as("PowerShell");
    case "create":
      return as("Write", { path: "file_path", file_text: "content" });
    case "edit":
      return as("Edit", { path: "file_path", old_str: "old_string", new_str: "new_string" });
    case "apply_patch": {
      const { toolArgs } = fields;
      return {
        tool: "Patch",
        input: readPatch(isJsonObject(toolArgs) ? toolArgs.input : toolArgs),
      };
    }
    case "view":
      return as("Read", { path: "file_path" });
    case "grep":
    case "rg": {
      const { paths, path, ...input } = argsIn(fields);
      const places = [paths ?? [], path ?? []].flat();
      return { tool: "Grep", input: { ...input, ...(places.length > 0 && { paths: places }) } };
    }
    case "web_fetch":
      return as("WebFetch");
    case "str_replace_editor":
      throw new Error("Countersign does not know this editor's form. Use another tool to edit.");
    default:
      // Only an MCP tool's name has a hyphen, which follows its server's.
      return name.includes("-") ? as(`mcp__${name.replace(/-(?=[^-]*$)/, "__")}`) : null;
  }
}

const EXITED = /\n?<(?:shellId: .* completed|exited) with exit code (\d{1,10})>$/;
const RUNS_ON = /<command [^<>]*(background|still running)[^<>]*>$/;

function endingIn(tool: string, result: Json | undefined, error: Json | undefined): Ending | null {
  const { resultType, textResultForLlm: said } = Object(result) as JsonObject;
  const text = [said, error].find(isText) ?? "";
  if (resultType !== "success")
    return { how: "broke off", why: "Copilot CLI says that the call failed.", output: text };
  if (tool !== "Bash") return { how: "finished", reply: text };
  const exit = EXITED.exec(text.slice(-200));
  if (exit) {
    const output = text.slice(0, -exit[0].length);
    return {
      how: "finished",
      reply: { stdout: output, stderr: output },
      exitCode: Number(exit[1]),
    };
  }
  if (RUNS_ON.test(text.slice(-1000))) return null;
  return { how: "broke off", why: "The command ended without an exit code.", output: text };
}

export const copilot: Dialect = {
  read(fields) {
    const id = textIn(fields, "sessionId");
    const session = {
      id,
      transcripts: [join(copilotsHome(), "session-state", id, "events.jsonl")],
    };
    const { toolName, toolArgs, toolResult, error, prompt, reason, stopReason } = fields;
    if (toolName === undefined && toolArgs === undefined) {
      if (typeof prompt === "string") return { name: PROMPT_EVENT, session, prompt };
      if (isText(reason ?? stopReason)) return { name: "Stop", session, isLast: isText(reason) };
    }
    if (toolName === undefined) throw unfit("it has no toolName");
    const call = callIn(fields);
    if (!call) return null;
    const named = unnamed(fields.timestamp, { name: toolName, args: toolArgs });
    const event = { session, ...placed(fields, call), ...named };
    return toolResult === undefined && error === undefined
      ? { ...event, name: "PreToolUse", ending: null }
      : { ...event, name: "PostToolUse", ending: endingIn(call.tool, toolResult, error) };
  },

  write(answer) {
    const { permissionDecision, permissionDecisionReason, updatedInput, additionalContext } =
      answer;
    if (denies(answer)) return { permissionDecision: "deny", permissionDecisionReason };
    const allowed = permissionDecision === "allow" && { permissionDecision };
    return { ...allowed, modifiedArgs: updatedInput, additionalContext };
  },
};

/** Copilot tells nobody what a failing hook wrote to standard error, so the cause goes in an answer. */
export const copilotsDenial = (why: string): string =>
  JSON.stringify({ permissionDecision: "deny", permissionDecisionReason: why });
