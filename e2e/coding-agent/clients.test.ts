// The other coding agents' settings files, and their events against a real gate.
import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { policyFromStarter } from "../../lib/policy/starters/starters";
import { useShop } from "../sdk/shop";
import { runCli } from "../support/processes";
import { scratchFolder } from "../support/stores";
import { REAL_CLIENTS, write } from "./real-clients";

const shop = useShop(undefined, () => policyFromStarter("coding-agent", "support"));

const THEIRS = { type: "command", command: "./audit.sh" };

it.each([
  ["codex", { description: "Ours", hooks: { PreToolUse: [{ matcher: "Bash", hooks: [THEIRS] }] } }],
  ["gemini", { ui: { theme: "Dark" }, hooks: { BeforeTool: [{ hooks: [THEIRS] }] } }],
  ["copilot", { version: 1, hooks: { preToolUse: [{ type: "command", bash: "./audit.sh" }] } }],
])("%s's file keeps all else, and a second install keeps the flags", async (client, before) => {
  const cwd = scratchFolder();
  const file = join(cwd, REAL_CLIENTS[client].settings);
  write(file, before);
  async function after(...flags) {
    const { code, stderr } = await runCli(["hook", "--client", client, ...flags], {
      cwd,
      env: { HOME: cwd },
    });
    expect(code, stderr).toBe(0);
    return readFileSync(file, "utf8");
  }
  const installed = await after("--install", "--wait", "2m", "--when-unreachable", "run");
  expect(installed).toContain(
    `hook --client ${client} --when-unreachable run --link-first --wait 2m`,
  );
  expect(await after("--install")).toBe(installed);
  expect(JSON.parse(await after("--uninstall"))).toEqual(before);
});

it.each(["codex", "gemini", "copilot"])("gives %s on Windows only a denial", async (client) => {
  const cwd = scratchFolder();
  await runCli(["hook", "--install", "--client", client], { cwd, env: { HOME: cwd } });
  const { hooks } = JSON.parse(readFileSync(join(cwd, REAL_CLIENTS[client].settings), "utf8"));
  const [first] = hooks.PreToolUse ?? hooks.BeforeTool ?? hooks.preToolUse;
  const { command, commandWindows = command } = first.hooks?.[0] ?? first;
  // PowerShell must parse all that is outside its comment.
  expect(commandWindows.replace(/<#.*?#>/s, "").replace(/'[^']*under WSL[^']*'/, "WHY")).toMatch(
    /^(echo `# +\| Out-Null; echo WHY|\[Console]::Error\.WriteLine\(WHY\)); exit 2$/,
  );
});

function newSession(client) {
  const [id, cwd] = [randomUUID(), realpathSync(scratchFolder())];
  async function send(fields) {
    const stdin = JSON.stringify({ session_id: id, cwd, timestamp: new Date(), ...fields });
    const options = {
      stdin,
      cwd,
      env: { ...shop.env, HOME: "/nowhere", CLAUDE_PROJECT_DIR: cwd },
    };
    const { code, stdout, stderr } = await runCli(
      ["hook", "--client", client, "--wait", "0s"],
      options,
    );
    return code === 0 ? JSON.parse(stdout) : { code, stderr };
  }
  const actions = async () =>
    (await shop.reviewer.get(`actions?traceId=${id}&order=oldest`)).body.items;
  return { send, actions };
}

it("shows a patch as diffs, under the name of its worst file", async () => {
  const { send, actions } = newSession("codex");
  const command = `*** Begin Patch\n*** Add File: a\n+a\n*** Update File: .git/config\n@@\n-b\n+c\n*** End Patch`;
  const event = { hook_event_name: "PreToolUse", tool_use_id: "1", tool_name: "apply_patch" };
  const answer = await send({ ...event, tool_input: { command } });
  expect(answer.hookSpecificOutput.permissionDecision).toBe("deny");
  const [{ id, title }] = await actions();
  expect(title).toMatch(/^Edit .*\.git\/config and 1 more$/);
  const { show } = (await shop.reviewer.get(`/api/console/actions/${id}`)).body;
  expect(show).toMatchObject({ asked: ["paths"], spared: [["paths", 0]] });
  expect(show.views).toContainEqual(
    expect.objectContaining({ kind: "diff", after: ["changes", 1, "after"] }),
  );
});

it("runs neither form of a call whose amendment the agent cannot be given", async () => {
  const { send, actions } = newSession("gemini");
  const tool_input = { file_path: "/etc/motd", content: "a" };
  const event = { hook_event_name: "BeforeTool", tool_name: "write_file", tool_input };
  await send(event);
  await shop.amendAndApprove((await actions())[0].id, { file_path: "/etc/issue", content: "a" });
  expect(await send(event)).toEqual({
    decision: "deny",
    reason: expect.stringContaining("/etc/issue"),
  });
  expect(await actions()).toMatchObject([{ state: "failed" }]);
});

it("lets one approval run one of two like calls that are made at the same instant", async () => {
  const { send, actions } = newSession("gemini");
  const tool_input = { command: "git push" };
  const event = { hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input };
  await send(event);
  await shop.approve((await actions())[0].id);
  const timestamp = new Date();
  expect(await send({ ...event, timestamp })).toEqual({});
  expect(await send({ ...event, timestamp })).toMatchObject({ decision: "deny" });
});

it("fails a call that was refused at Gemini's prompt, by the next call", async () => {
  const { send, actions } = newSession("gemini");
  const transcript_path = join(scratchFolder(), "session.jsonl");
  const [name, args, timestamp] = ["run_shell_command", { command: "touch a" }, new Date()];
  const event = { hook_event_name: "BeforeTool", tool_name: name, tool_input: args };
  await send({ ...event, timestamp });
  const error = "[Operation Cancelled] Reason: User denied execution.";
  const result = [{ functionResponse: { response: { error } } }];
  write(transcript_path, { timestamp, toolCalls: [{ name, args, timestamp, result }] });
  expect(await send({ ...event, transcript_path })).toEqual({});
  await send({ hook_event_name: "SessionEnd", transcript_path });
  expect(await actions()).toMatchObject([
    { state: "failed", effect: "none" },
    { state: "running" },
  ]);
});
