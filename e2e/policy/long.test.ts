// The built server reads and edits a long policy in another thread.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { comingPolicyReader } from "../../lib/server/policy/coming.store";
import { documentOf } from "../../lib/server/policy/sources";
import { readPolicyState } from "../../lib/server/policy/versions";
import { startGate, startGateProcess } from "../support/gate";
import { runCli } from "../support/processes";
import { newSqliteStore } from "../support/stores";

const entries = Array.from(
  { length: 600 },
  (_, n) =>
    `  pay_${n}: { impact: read, rules: [{ name: large, when: args.amount > ${n}, then: deny }] }`,
);
const LONG = [
  "version: 1",
  "agents:",
  '  support: { tools: ["pay_*"] }',
  "tools:",
  ...entries,
  "",
].join("\n");

let gate;
beforeAll(async () => {
  gate = await startGateProcess(newSqliteStore(), LONG);
});
afterAll(() => gate.close());

it("rules by a long policy", async () => {
  const agent = await gate.agent();
  const stateOf = async (tool) =>
    (await agent.post("actions", { key: tool, tool, args: { amount: 598 } })).body.action.state;
  expect(LONG.length).toBeGreaterThan(32 * 1024);
  expect([await stateOf("pay_597"), await stateOf("pay_599")]).toEqual(["blocked", "ready"]);
});

it("refuses one with a fault in its last tool, by its line", async () => {
  const { status, body } = await gate.admin.put("policy", {
    source: LONG.replace("amount > 599", "amount >"),
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining("line 604:")]);
});

it("adds a starter to it for an agent that is there", async () => {
  const draft = { source: LONG, starter: "github", agent: "support" };
  const { source } = (await gate.admin.post("/api/console/policy/draft-starter", draft)).body;
  expect(source).toMatch(/support: \{ tools: \["pay_\*", .*create_pull_request/);
  expect(source).toContain(entries.join("\n"));
});

it("is read by a server before another process puts it in force", async () => {
  const databaseUrl = newSqliteStore();
  const { services, close } = await startGate(databaseUrl, "version: 1");
  onTestFinished(close);
  const source = LONG + `# ${"long ".repeat(150_000)}`;
  const file = join(mkdtempSync(join(tmpdir(), "countersign-long-")), "policy.yaml");
  writeFileSync(file, source);

  const env = { COUNTERSIGN_DATABASE_URL: databaseUrl };
  const applying = runCli(["policy", "apply", file], { env });
  await expect.poll(() => services.store.db.comingPolicy.count()).toBe(1);
  await comingPolicyReader(services)();
  // It gives back the document that it is handed, unless it has that source's already.
  expect(await documentOf(source, { version: 1 })).toHaveProperty("tools.pay_599");
  expect((await readPolicyState(services)).active.source).toBe("version: 1");
  expect((await applying).code).toBe(0);
  expect((await readPolicyState(services)).active.source).toBe(source);
});
