// Follows each path of the empty console, running the commands as the page shows them.
import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Page } from "@playwright/test";
import { packagePath } from "../../lib/server/package-path";
import { review, startGate } from "../support/gate";
import { CLI } from "../support/processes";
import { expect, expectAccessible, expectFitsPhone, test as base } from "./fixtures";

/** A folder with the package installed, and a shell that has a home of its own. */
function openTerminal(root: string) {
  const cwd = join(root, "project");
  const bin = join(root, "bin");
  for (const folder of [bin, join(cwd, "node_modules")]) mkdirSync(folder, { recursive: true });
  symlinkSync(packagePath(), join(cwd, "node_modules", "countersign"));
  symlinkSync(CLI, join(bin, "countersign"));
  writeFileSync(join(bin, "npx"), '#!/bin/sh\nexec "$@"', { mode: 0o755 });
  const PATH = [bin, dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const env = {
    PATH,
    HOME: root,
    COUNTERSIGN_DATABASE_URL: `file:${join(root, "countersign.db")}`,
  };
  const run = async (command: string, more = {}) =>
    (await promisify(exec)(command, { cwd, env: { ...env, ...more } })).stdout.trim();
  return { cwd, env, run };
}

const test = base.extend<{ terminal: ReturnType<typeof openTerminal> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async terminal({}, provide) {
    const root = mkdtempSync(join(tmpdir(), "countersign-first-call-"));
    await provide(openTerminal(root));
    rmSync(root, { recursive: true });
  },
  async gate({ terminal }, provide) {
    const gate = await startGate(terminal.env.COUNTERSIGN_DATABASE_URL);
    await provide(gate);
    await gate.close();
  },
});

async function choose(page: Page, kind: string) {
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Which kind of agent" })).toBeVisible();
  await page.getByRole("button", { name: kind }).click();
  await expectAccessible(page);
  await expectFitsPhone(page);
  return (words: string) => page.locator("pre", { hasText: words }).innerText();
}

for (const [language, file] of [
  ["TypeScript", "agent.mjs"],
  ["Python", "agent.py"],
]) {
  test(`an empty console leads ${language} to a first call`, async ({ page, gate, terminal }) => {
    const shown = await choose(page, language);
    await page.getByLabel("Tool").fill("pay invoice");
    const printed = await terminal.run(await shown("init --agent support --tool pay_invoice"));
    await page.reload();
    await expect(page.getByRole("link", { name: "Create a key" })).toBeVisible();
    await expect(page.getByText("countersign init")).toBeHidden();
    if (language === "Python") await terminal.run(await shown("curl"));
    writeFileSync(join(terminal.cwd, file), await shown("Call your real tool"));
    const [, COUNTERSIGN_KEY] = /COUNTERSIGN_KEY=(\S+)/.exec(printed);
    const called = terminal.run(await shown(file), { COUNTERSIGN_KEY });

    await expect(page.getByRole("region", { name: "Approvals" })).toContainText("pay_invoice");
    const [{ id }] = (await gate.admin.get("actions")).body.items;
    await review(gate.admin, id);
    await called;
    expect((await gate.admin.get(`actions/${id}`)).body.action.result).toEqual({ done: true });
  });
}

test("an empty console leads a coding agent to a working hook", async ({ page, terminal }) => {
  const shown = await choose(page, "A coding agent");
  await terminal.run(await shown("policy init"));
  await page.reload();
  await expect(page.getByRole("heading", { name: "Check the policy" })).toBeVisible();
  const key = await terminal.run(await shown("key create"));
  const elsewhere = { COUNTERSIGN_DATABASE_URL: undefined };
  const [file] = /\S+hook\.env/.exec(await terminal.run(await shown("hook --install"), elsewhere));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    `${await page.getByText("COUNTERSIGN_URL=").innerText()}\nCOUNTERSIGN_KEY=${key}`,
  );
  expect(await terminal.run(await shown("countersign status"), elsewhere)).toMatch(/^ok/);
});

test("an empty console leads an MCP client through the gateway", async ({ page, terminal }) => {
  const shown = await choose(page, "MCP servers");
  const orders = { command: "node", args: [packagePath("e2e/sdk/programs/mcp-orders.js")] };
  writeFileSync(join(terminal.cwd, "servers.json"), JSON.stringify({ mcpServers: { orders } }));
  await terminal.run(await shown("policy init"));
  await terminal.run(await shown("policy apply"));
  const headers = { authorization: `Bearer ${await terminal.run(await shown("--via"))}` };
  const { cwd, env } = terminal;
  const command = `${await shown("gateway servers.json")} --port 0`;
  const gateway = spawn(command, { cwd, env, shell: true, detached: true });
  const closed = once(gateway, "close");
  const client = new Client({ name: "test", version: "1" });
  try {
    for await (const line of createInterface(gateway.stdout)) {
      if (!line.includes("/mcp/")) continue;
      await client.connect(
        new StreamableHTTPClientTransport(new URL(line), { requestInit: { headers } }),
      );
      break;
    }
    const reply = await client.callTool({ name: "get_order", arguments: { id: "A1" } });
    expect(JSON.stringify(reply)).toContain("private");
    await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  } finally {
    await client.close();
    process.kill(-gateway.pid);
    await closed;
  }
});
