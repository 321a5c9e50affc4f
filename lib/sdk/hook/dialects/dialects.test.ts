// The events are in the forms that the real programs sent.
import { expect, it } from "vitest";
import { fieldsOf } from "../event";
import { endingOf } from "../transcript";
import { DIALECTS, senderOf } from "./dialects";

const EVENTS = {
  codex: (tool_name, tool_input) => ({
    ...{ hook_event_name: "PreToolUse", session_id: "s", turn_id: "t", transcript_path: null },
    ...{ permission_mode: "default", tool_use_id: "c", tool_name, tool_input },
  }),
  gemini: (tool_name, tool_input) => ({
    ...{ hook_event_name: "BeforeTool", session_id: "s", timestamp: "2027-01-02T04:00:00.000Z" },
    ...{ tool_name, tool_input },
  }),
  copilot: (toolName, toolArgs) => ({ sessionId: "s", timestamp: 1, toolName, toolArgs }),
};

const read = (client, tool, args, more = {}) =>
  DIALECTS[client].read(
    fieldsOf(JSON.stringify({ cwd: "/app", ...EVENTS[client](tool, args), ...more })),
  );

const PATCH = "*** Begin Patch\n*** Delete File: a\n*** End Patch";
const PATCHED = { paths: ["a"], changes: [{ path: "a", deleted: true }] };
const SITE = "https://example.com/a";

it.each([
  ["codex", "apply_patch", { command: PATCH }, "Patch", PATCHED],
  ["codex", "mcp__notes__add", { a: 1 }, "mcp__notes__add", { a: 1 }],
  [
    "gemini",
    "write_file",
    { file_path: "a", content: "" },
    "Write",
    { file_path: "a", content: "" },
  ],
  ["gemini", "read_file", { file_path: ".env" }, "Read", { file_path: ".env" }],
  [
    "gemini",
    "grep_search",
    { dir_path: "/", paths: ["a"], include_pattern: "*" },
    "Grep",
    { path: "/", glob: "*" },
  ],
  [
    "gemini",
    "web_fetch",
    { prompt: `Read ${SITE}` },
    "WebFetch",
    { prompt: `Read ${SITE}`, url: SITE },
  ],
  ["copilot", "apply_patch", PATCH, "Patch", PATCHED],
  ["copilot", "bash", '{"command":"ls"}', "Bash", { command: "ls" }],
  ["copilot", "create", { path: "a", file_text: "b" }, "Write", { file_path: "a", content: "b" }],
  ["copilot", "view", { path: ".env", file_path: "a" }, "Read", { file_path: ".env" }],
  ["copilot", "rg", { paths: ".env" }, "Grep", { paths: [".env"] }],
  ["copilot", "web_fetch", { url: SITE }, "WebFetch", { url: SITE }],
  ["copilot", "my-notes-add_note", { a: 1 }, "mcp__my-notes__add_note", { a: 1 }],
])(
  "%s's %s is judged under the starter's name, and never at the terminal",
  (client, name, args, tool, input) => {
    const event = read(client, name, args);
    expect([event.name, event.tool, event.input, event.asks]).toEqual([
      "PreToolUse",
      tool,
      input,
      false,
    ]);
  },
);

it("takes from Gemini a command's folder and an MCP tool's server", () => {
  expect(read("gemini", "run_shell_command", { command: "ls", dir_path: "../b" }).cwd).toBe("/b");
  const mcp_context = { server_name: "my_notes", tool_name: "add" };
  expect(read("gemini", "mcp_my_notes_add", {}, { mcp_context }).tool).toBe("mcp__my_notes__add");
});

it.each(Object.keys(EVENTS))(
  "gives no decision on a tool of %s that it does not know",
  (client) => {
    expect(read(client, "plan_ahead", {})).toBeNull();
  },
);

it.each([
  ["codex", "Bash", {}, { tool_use_id: undefined }, "no tool_use_id"],
  ["codex", "Bash", {}, { cwd: undefined }, "no cwd"],
  ["codex", "apply_patch", { command: PATCH }, { tool_target_is_remote: true }, "another machine"],
  ["gemini", "run_shell_command", {}, { hook_event_name: "BeforeTools" }, "it is BeforeTools"],
  ["gemini", "run_shell_command", "ls", {}, "tool_input is not an object"],
  ["gemini", "run_shell_command", { command: "\ud83d" }, {}, "lone surrogate"],
  ["gemini", "mcp_notes_add", {}, {}, "mcp_context is not an object"],
  ["gemini", "read_file", { file_path: "@.env" }, {}, "plain form"],
  ["gemini", "replace", { file_path: "settings.json", old_string: "a" }, {}, "whole path"],
  ["gemini", "web_fetch", { prompt: `${SITE} https://example.org` }, {}, "one address"],
  ["copilot", undefined, { command: "ls" }, { reason: "a" }, "no toolName"],
  ["copilot", "bash", "ls", {}, "toolArgs is not an object"],
  ["copilot", "bash", { command: "\ud83d" }, {}, "lone surrogate"],
])("refuses %s's %s %j with %j", (client, tool, args, more, cause) => {
  expect(() => read(client, tool, args, more)).toThrow(cause);
});

const exited = (exitCode, stdout) => ({ how: "finished", exitCode, reply: { stdout } });
const BROKE_OFF = { how: "broke off" };

it.each([
  ["Output: a\nExit Code: 7\nProcess Group PGID: 9", exited(7, "a")],
  ["Output: (empty)\nProcess Group PGID: 9", exited(0, "")],
  ["Output: a\nSignal: 9\nProcess Group PGID: 9", BROKE_OFF],
  ["Command was cancelled by user before it could complete.", BROKE_OFF],
  ["Command moved to background (PID: 9). Output hidden.", null],
])("reads Gemini's %j", (said, ending) => {
  const tool_response = { llmContent: `<untrusted_context>\n${said}\n</untrusted_context>` };
  const after = { hook_event_name: "AfterTool", tool_response };
  expect(read("gemini", "run_shell_command", {}, after)).toMatchObject({ ending });
});

it.each([
  ["a\n<shellId: 0 completed with exit code 7>", exited(7, "a")],
  ["<command started in background with shellId: 3>", null],
  ["Something new", BROKE_OFF],
])("reads Copilot's %j", (textResultForLlm, ending) => {
  const toolResult = { resultType: "success", textResultForLlm };
  expect(read("copilot", "bash", {}, { toolResult })).toMatchObject({ ending });
});

it.each([
  [{ call_id: "c", output: "apply_patch verification failed: no such lines" }, { how: "refused" }],
  [{ call_id: "c", output: "Chunk ID: 1\nOutput:\napply_patch verification failed" }, undefined],
  [{ type: "item_completed", item: { id: "c", exit_code: 3 } }, exited(3, "")],
  [{ type: "item_completed", item: { id: "c", status: "failed" } }, BROKE_OFF],
  [{ type: "item_completed", item: { id: "cc", exit_code: 0 } }, undefined],
])("finds in Codex's transcript %j", (payload, ending) => {
  expect([endingOf("c", [JSON.stringify({ payload })])]).toMatchObject([ending]);
});

const LS = { command: "ls" };
/** The hook is asked at second 0. */
const at = (second) => new Date(Date.parse(EVENTS.gemini().timestamp) + second * 1000);
const isRefused = (event, entries) =>
  endingOf(
    event.callId,
    entries.map((entry) => JSON.stringify(entry)),
  )?.how === "refused";

const NO = "[Operation Cancelled] Reason: User denied execution.";
const message = (made, ended, errors, args = LS) => ({
  timestamp: at(made),
  toolCalls: errors.map((error, id) => ({
    ...{ id, name: "run_shell_command", args, timestamp: at(ended) },
    result: error && [{ functionResponse: { response: { error } } }],
  })),
});

it.each([
  ["a no", [message(-1, -1, [null]), message(-1, 1, [NO])], true],
  ["its own policy", [message(-1, 1, ["Tool execution denied by policy."])], true],
  ["a no, after a like call", [message(-3, -2, ["Failed"]), message(-1, 1, [NO])], true],
  ["Esc", [message(-1, 1, ["[Operation Cancelled] Reason: User cancelled operation"])], false],
  ["a no to another call", [message(-1, 1, [NO], { command: "pwd" })], false],
  ["a no to an earlier call", [message(-3, -2, [NO])], false],
  ["a no to a later call", [message(1, 2, [NO])], false],
  ["a no to one of two like calls", [message(-1, 1, [NO, null])], false],
])("tells from Gemini's transcript whether a call never ran: %s", (_, entries, refused) => {
  expect(isRefused(read("gemini", "run_shell_command", LS), entries)).toBe(refused);
});

const prompted = (second, kind, more = {}, toolCallId = "a") =>
  [
    ["assistant.message", { toolRequests: [{ toolCallId, name: "bash", arguments: LS }] }],
    ["permission.requested", { requestId: second, permissionRequest: { toolCallId, ...more } }],
    ["permission.completed", { requestId: second, toolCallId, result: { kind } }],
    ["tool.execution_complete", { toolCallId }],
  ].map(([type, data], step) => ({ type, data, timestamp: at(second + step) }));
const DENIED = "denied-interactively-by-user";

it.each([
  ["a no", prompted(-1, DENIED), true],
  ["Esc at the prompt", prompted(-1, "cancelled").slice(0, 3), true],
  ["a no, after a like call", [...prompted(-9, "approved"), ...prompted(-1, DENIED)], true],
  ["a yes, before a like call", [...prompted(-1, "approved"), ...prompted(9, DENIED)], false],
  ["a no to leaving the sandbox", prompted(-1, DENIED, { requestSandboxBypass: true }), false],
  ["a no to a redirect", prompted(-1, DENIED, { redirectedFrom: SITE }), false],
  ["a no to one of two", [...prompted(-2, "approved", {}, "b"), ...prompted(-1, DENIED)], false],
])("tells from Copilot's log whether a call never ran: %s", (_, entries, refused) => {
  expect(isRefused(read("copilot", "bash", LS, { timestamp: +at(0) }), entries)).toBe(refused);
});

it("knows Codex at Claude Code's hook, since it would take an ask for a yes", () => {
  expect(senderOf(EVENTS.codex("Bash", {}))).toBe("codex");
  for (const client of Object.keys(EVENTS)) {
    const answer = DIALECTS[client].write({ permissionDecision: "ask" }, "PreToolUse");
    expect(JSON.stringify(answer)).toMatch(/ecision":"deny"/);
  }
});
