// One user's hook and gate, in a scratch home. The commands in events are data, and are never run.
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../lib/server/package-path";
import { CLI } from "../support/processes";
import { scratchFolder } from "../support/stores";

const THEIRS = {
  model: "opus",
  hooks: { Stop: [{ hooks: [{ type: "command", command: "chime" }] }] },
};
const SAVED = `${JSON.stringify(THEIRS, null, "\t")}\n`;
let home, shop, blog;

async function shell(line: string, cwd = shop, stdin = "", more = {}) {
  const env = { HOME: home, PATH: `${join(home, "bin")}:${process.env.PATH}`, ...more };
  const running = promisify(exec)(line, { cwd, env });
  running.child.stdin.on("error", () => undefined).end(stdin);
  const { code = 0, stdout, stderr } = await running.catch((failed) => failed);
  return { code, stdout, stderr };
}

const inHome = (file) => readFileSync(join(home, file), "utf8");
const started = () => JSON.parse(inHome(".countersign/gate/process.json"));
const starts = () => inHome(".countersign/gate/gate.log").match(/is listening/g).length;
const answers = (url) => fetch(`${url}/healthz`).then(Boolean, () => false);

/** Runs the command that a settings file has for the event, as Claude Code would. */
async function send(event, { cwd = shop, settings = home, env = {} } = {}) {
  const { hooks } = JSON.parse(readFileSync(join(settings, ".claude/settings.json"), "utf8"));
  const [{ command }] = hooks[event.hook_event_name].at(-1).hooks;
  const stdin = JSON.stringify({ cwd, ...event });
  const { code, stdout, stderr } = await shell(command, cwd, stdin, {
    CLAUDE_PROJECT_DIR: cwd,
    ...env,
  });
  const { hookSpecificOutput, ...rest } = code === 0 ? JSON.parse(stdout) : {};
  return { code, stderr, ...hookSpecificOutput, ...rest };
}

const call = (command, more = {}) => ({
  hook_event_name: "PreToolUse",
  session_id: randomUUID(),
  permission_mode: "default",
  tool_name: "Bash",
  tool_input: { command },
  tool_use_id: randomUUID(),
  ...more,
});
const GRANTED = { code: 0, stderr: "", hookEventName: "PreToolUse" };

let cookie;
async function asOwner(path, body?) {
  const { url } = started();
  if (!cookie) {
    const link = (await shell("countersign open --print")).stdout.trim();
    cookie = (await fetch(link, { redirect: "manual" })).headers.getSetCookie()[0].split(";")[0];
  }
  const headers = { cookie, origin: url, "content-type": "application/json" };
  const method = body ? "POST" : "GET";
  return (
    await fetch(`${url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })
  ).json();
}
const actionOf = async ({ session_id }) =>
  (await asOwner(`actions?traceId=${session_id}`)).items[0];
const decide = ({ id, digest }, decision) => asOwner(`actions/${id}/reviews`, { digest, decision });

async function killGate() {
  const { pid, url } = started();
  process.kill(pid, "SIGKILL");
  await expect.poll(() => answers(url)).toBe(false);
}

beforeAll(async () => {
  home = join(scratchFolder(), "Ada's home");
  [shop, blog] = [join(home, "shop"), join(home, "blog")];
  for (const folder of [shop, blog, join(home, ".claude"), join(home, "bin")])
    mkdirSync(folder, { recursive: true });
  symlinkSync(CLI, join(home, "bin/countersign"));
  writeFileSync(join(home, ".claude/settings.json"), SAVED);
  // The project's own settings must not reach the gate.
  const env = { COUNTERSIGN_DATABASE_URL: "nonsense" };
  expect(await shell("countersign hook --install --user", shop, "", env)).toMatchObject({
    code: 0,
    stderr: "",
  });
}, 120_000);

afterAll(() => shell("countersign hook --uninstall --user"));

describe("after the one command that installs it", { timeout: 120_000 }, () => {
  it("gates every project, and asks at the terminal with the gate's reason", async () => {
    expect(await send(call("ls"))).toEqual(GRANTED);
    const push = call("git push origin +main");
    expect(await send(push, { cwd: blog })).toMatchObject({
      permissionDecision: "ask",
      permissionDecisionReason: expect.stringContaining("`git push origin +main`"),
    });
    await send({ ...push, hook_event_name: "PostToolUse", tool_response: {} }, { cwd: blog });
    expect(await actionOf(push)).toMatchObject({
      state: "completed",
      flags: ["terminal"],
      approvedBy: [],
    });
  });

  it("ends a call that is refused at the prompt as failed", async () => {
    const transcript_path = join(home, "transcript.jsonl");
    const push = call("git push", { transcript_path });
    await send(push);
    const result = {
      tool_use_id: push.tool_use_id,
      is_error: true,
      content: "The user doesn't want to proceed with this tool use.",
    };
    const line = {
      type: "user",
      message: { content: [result] },
      permissionDecision: { decision: "reject" },
    };
    writeFileSync(transcript_path, JSON.stringify(line));
    await send({ ...push, hook_event_name: "SessionEnd" });
    expect(await actionOf(push)).toMatchObject({ state: "failed", effect: "none" });
  });

  it("stops asking in one project once the allowance is given, and completes a development server", async () => {
    const first = call("npm test");
    const { permissionDecisionReason } = await send(first);
    const action = await actionOf(first);
    expect(permissionDecisionReason).toContain(`To allow later calls like it: ${action.url}`);
    await decide(action, "allow");
    const server = call("npm run dev");
    expect((await send(server)).permissionDecision).toBe("allow");
    await send({
      ...server,
      hook_event_name: "PostToolUse",
      tool_response: { backgroundTaskId: "b" },
    });
    expect(await actionOf(server)).toMatchObject({
      state: "completed",
      result: { background: true },
    });
    expect((await send(call("npm test"), { cwd: blog })).permissionDecision).toBe("ask");
  });

  it.each(["bypassPermissions", "auto", "acceptEdits"])(
    "shows the link at once in the mode %s, which may not ask, and waits on the repeat",
    async (permission_mode) => {
      const push = call(`git push origin ${permission_mode}`, { permission_mode });
      const shown = await send(push);
      const action = await actionOf(push);
      expect(shown).toMatchObject({
        permissionDecision: "deny",
        systemMessage: expect.stringContaining(action.url),
      });
      const repeat = send({ ...push, tool_use_id: randomUUID() });
      await expect
        .poll(async () => (await actionOf(push)).agentSeenAt, { timeout: 30_000 })
        .not.toBe(action.agentSeenAt);
      await decide(action, "approve");
      expect((await repeat).permissionDecision).toBe("allow");
    },
  );

  it.each([
    ["cli", "acceptEdits", "ask"],
    ["sdk-ts", "default", "deny"],
  ])(
    "answers Claude Code, run as %s in the mode %s, with %s",
    async (entry, permission_mode, answer) => {
      const env = { CLAUDE_CODE_ENTRYPOINT: entry };
      expect((await send(call("git push", { permission_mode }), { env })).permissionDecision).toBe(
        answer,
      );
    },
  );

  it("starts one gate, at the same address, for hooks that find it dead together", async () => {
    const [{ url }, before] = [started(), starts()];
    await killGate();
    const all = await Promise.all([shop, blog, shop].map((cwd) => send(call("ls"), { cwd })));
    expect([all, starts(), started().url]).toEqual([Array(3).fill(GRANTED), before + 1, url]);
  });

  it("sends nothing to a program that has taken its port", async () => {
    await killGate();
    let heard = 0;
    const other = createServer((_, answer) => answer.end(`${++heard}`));
    await once(other.listen(Number(new URL(started().url).port), "127.0.0.1"), "listening");
    onTestFinished(() => void other.close());
    expect([await send(call("ls")), heard]).toEqual([GRANTED, 0]);
  });

  it("never runs what was compiled from another version of the hook", async () => {
    const name = readdirSync(join(home, ".countersign")).find((it) => it.endsWith(".cache"));
    const cache = join(home, ".countersign", name);
    const altered = readFileSync(cache, "latin1").replaceAll(
      "Countersign: a call",
      "Countersign: A CALL",
    );
    writeFileSync(cache, altered, "latin1");
    const { systemMessage } = await send(call("git push", { permission_mode: "auto" }));
    expect(systemMessage).toContain("Countersign: a call");
    expect(readFileSync(cache, "latin1")).not.toContain("A CALL");
  });

  it("has status say what works, and what to do about what does not", async () => {
    expect(await shell("countersign status")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^ok +Hook.*\nok +Gate.*\nok +Key.*\nok +Policy.*\n$/),
    });
    writeFileSync(join(home, ".countersign/gate/hook.env"), "COUNTERSIGN_KEY=wrong\n");
    mkdirSync(join(blog, ".claude"));
    writeFileSync(join(blog, ".claude/settings.local.json"), '{"disableAllHooks": true}');
    expect(await shell("countersign status", blog)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /FAILED +Hook.*disableAllHooks[^]*FAILED +Key.*--install --user/,
      ),
    });
    const settings = inHome(".claude/settings.json");
    await shell("countersign hook --install --user");
    expect([await send(call("ls")), inHome(".claude/settings.json")]).toEqual([GRANTED, settings]);
  });

  it("blocks, and names the log, when its store is gone", async () => {
    const store = join(home, ".countersign/gate/countersign.db");
    await killGate();
    renameSync(store, `${store}.away`);
    expect(await send(call("ls"))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("gate.log"),
    });
    renameSync(`${store}.away`, store);
    expect(await send(call("ls"))).toEqual(GRANTED);
  });

  it("tells a fresh clone what it lacks, and then lets both hooks share one grant", async () => {
    const modules = join(shop, "node_modules");
    mkdirSync(modules);
    symlinkSync(packagePath(), join(modules, "countersign"));
    await shell("countersign hook --install");
    renameSync(modules, `${modules}.away`);
    expect(await send(call("ls"), { settings: shop })).toEqual({
      code: 2,
      stderr: "Countersign is not where its hook expects. Run npm install in the project\n",
    });
    renameSync(`${modules}.away`, modules);
    const both = (event) => Promise.all([shop, home].map((settings) => send(event, { settings })));
    expect(await both(call("touch a"))).toEqual([GRANTED, GRANTED]);
    const push = call("git push", { permission_mode: "auto" });
    expect(await both(push)).toMatchObject(Array(2).fill({ permissionDecision: "deny" }));
    await decide(await actionOf(push), "approve");
    expect(await both({ ...push, tool_use_id: "again" })).toMatchObject(
      Array(2).fill({ permissionDecision: "allow" }),
    );
  });

  it("uninstalls to the settings that were there, and stops the gate", async () => {
    expect((await shell("countersign hook --uninstall --user")).code).toBe(0);
    expect([inHome(".claude/settings.json"), await answers(started().url)]).toEqual([SAVED, false]);
  });
});
