import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { compiled } from "../../lib/policy/policy.fixture";
import { packagePath } from "../../lib/server/package-path";
import { client } from "../support/client";
import { startGate } from "../support/gate";
import { runCli } from "../support/processes";
import { scratchFolder } from "../support/stores";

const GITHUB_TOOLS = packagePath("..", "shared", "data", "github-tools");

const POLICY = `version: 1
agents:
  support: { tools: [refund] }
tools:
  refund:
    impact: financial
    approval: { reviewers: [finance] }
    rules:
      - { name: too-large, when: args.amount > 100, then: deny }
`;

function project(files = {}) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const run = (...args) => runCli(args, { cwd, env: { COUNTERSIGN_DATABASE_URL: undefined } });
  return { cwd, run };
}

it("checks a file, naming lines, and leaves no store behind", async () => {
  const { cwd, run } = project({ "ok.yaml": POLICY, "bad.yaml": POLICY.replace("args.", "arg.") });
  expect(await run("policy", "check", "bad.yaml")).toMatchObject({
    code: 1,
    stderr: 'bad.yaml:9: unknown variable "arg"; did you mean "args"?\n',
  });
  expect(await run("policy", "check", "ok.yaml")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("ok.yaml:5: warning: refund is a write with no verify"),
  });
  expect(readdirSync(cwd).sort()).toEqual(["bad.yaml", "ok.yaml"]);
});

it("tests calls against their expected rulings", async () => {
  const tests = (expected) => `tests:
  - { agent: support, tool: refund, args: { amount: "500" }, expect: unknown }
  - { agent: support, tool: refund, args: { amount: 500 }, expect: ${expected} }
`;
  const { run } = project({
    "countersign.yaml": POLICY,
    "pass.yaml": tests("deny, rule: too-large"),
    "fail.yaml": tests("ask"),
  });
  expect(await run("policy", "test", "pass.yaml")).toMatchObject({
    code: 0,
    stdout: "2 tests passed.\n",
  });
  expect(await run("policy", "test", "fail.yaml")).toMatchObject({
    code: 1,
    stderr:
      'fail.yaml:3: refund: expected ask, but got deny (the rule "too-large")\n1 of 2 tests failed.\n',
  });
});

it("init, before any server has run, names the port that one will listen on", async () => {
  const env = { COUNTERSIGN_DATABASE_URL: undefined, COUNTERSIGN_LISTEN_PORT: "8123" };
  const args = ["init", "--agent", "support", "--tool", "refund"];
  const { stdout } = await runCli(args, { cwd: scratchFolder(), env });
  expect(stdout).toContain("COUNTERSIGN_URL=http://127.0.0.1:8123\n");
});

it("goes from init to a gated call, a replay and a second version beside a running server", async () => {
  const { cwd, run } = project({ "next.yaml": POLICY });
  const gate = await startGate(`file:${join(cwd, ".countersign", "countersign.db")}`);
  onTestFinished(gate.close);

  const { stdout } = await run("init", "--agent", "support", "--tool", "refund");
  expect((await gate.admin.get("policy")).body.source).toBe(
    readFileSync(join(cwd, "countersign.yaml"), "utf8"),
  );
  expect(stdout).toContain(`COUNTERSIGN_URL=${gate.url}\n`);
  expect(stdout).toContain("npm run pack:sdk");
  const agent = client(gate.url, {
    authorization: `Bearer ${/COUNTERSIGN_KEY=(\S+)/.exec(stdout)[1]}`,
  });
  const { action } = (
    await agent.post("actions", { key: "k", tool: "refund", args: { amount: 120 } })
  ).body;
  expect(action.state).toBe("awaiting_approval");
  expect((await run("init", "--agent", "other", "--tool", "other")).code).toBe(1);

  expect((await run("policy", "replay", "next.yaml")).stdout).toContain(
    `1 would be blocked instead of needing a person:\n  ${action.id}`,
  );
  expect(await run("policy", "apply", "next.yaml")).toMatchObject({
    stdout: "Published next.yaml as version 2.\n",
    stderr: expect.stringContaining("next.yaml:7: warning: the group finance has no members"),
  });
  expect((await run("policy", "apply", "next.yaml")).stdout).toContain("already the active policy");
  expect((await agent.get(`actions/${action.id}`)).body.action.reason).toBe("policy_denied");
});

it("says when a file replaces a version from the console, or refuses to", async () => {
  const { cwd, run } = project({ "a.yaml": POLICY, "b.yaml": `${POLICY}# Later\n` });
  const gate = await startGate(
    `file:${join(cwd, ".countersign", "countersign.db")}`,
    `${POLICY}# By hand\n`,
  );
  onTestFinished(gate.close);
  const theirs = expect.stringContaining("version 1, which admin@example.com published");

  expect(await run("policy", "apply", "a.yaml", "--refuse-overwrite")).toMatchObject({
    code: 1,
    stderr: theirs,
  });
  const refused = await run("policy", "apply", "a.yaml", "--refuse-overwrite");
  expect(refused.stderr).toMatch(/^@@ tools › \w+\n( .*\n)*-# By hand$/m);
  expect((await gate.admin.get("policy")).body.version).toBe(1);
  expect(await run("policy", "apply", "a.yaml")).toMatchObject({ code: 0, stderr: theirs });
  expect(await run("policy", "apply", "b.yaml", "--refuse-overwrite")).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining("replace"),
  });
});

it.skipIf(!existsSync(GITHUB_TOOLS))(
  "drafts a short policy for GitHub's 117 MCP tools",
  async () => {
    const { stdout } = await project().run("policy", "init", GITHUB_TOOLS);
    expect(stdout.split("\n").length).toBeLessThan(150);
    const { tools } = compiled(stdout).document;
    expect(Object.keys(tools)).toHaveLength(117);
    for (const file of readdirSync(GITHUB_TOOLS)) {
      const { name, annotations } = JSON.parse(readFileSync(join(GITHUB_TOOLS, file), "utf8"));
      expect(tools[name].impact, name).toMatch(
        annotations.readOnlyHint ? "read" : /^(unclear|destructive)$/,
      );
    }
  },
);

it("goes from init --observe to a call that runs, of a tool that the policy has never heard of", async () => {
  const { cwd, run } = project();
  const gate = await startGate(`file:${join(cwd, ".countersign", "countersign.db")}`);
  onTestFinished(gate.close);
  expect((await run("init", "--agent", "support")).stderr).toContain("--tool NAME, or --observe");

  const { stdout } = await run("init", "--agent", "support", "--observe");
  expect(stdout).toContain(`${gate.url}/observing?agent=support`);
  const authorization = `Bearer ${/COUNTERSIGN_KEY=(\S+)/.exec(stdout)[1]}`;
  const call = { key: "k", tool: "refund", args: {}, claimId: "c" };
  expect((await client(gate.url, { authorization }).post("actions", call)).body).toMatchObject({
    action: { observed: { state: "blocked", reason: "tool_not_allowed" } },
    attempt: { n: 1 },
  });

  const { source } = (await gate.admin.get("policy")).body;
  const asked = { source, agent: "support", tools: ["refund"], enforce: true };
  await gate.publish((await gate.admin.post("/api/console/observing/draft", asked)).body.source);
  const next = await client(gate.url, { authorization }).post("actions", { ...call, key: "next" });
  expect(next.body.action).toMatchObject({ state: "awaiting_approval", observed: null });
});
