import { createHash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { startGate } from "../support/gate";
import { newSqliteStore, scratchFolder } from "../support/stores";
import { cli } from "./raw-store";
import { completeNote, POLICY } from "./shop";

const TITLES = ['=HYPERLINK("a","b")', " +1", "@SUM(A1)", "007", 'Café, "to go"'];
const url = newSqliteStore();
const ids: string[] = [];
let exported: string;

beforeAll(async () => {
  const gate = await startGate(url, POLICY);
  const agent = await gate.agent();
  for (const text of TITLES) ids.push(await completeNote(agent, { text, body: "a\u2028b" }));
  await gate.close();
  exported = (await cli(url, "audit", "export")).stdout;
});

async function verifyExport(text: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "export.jsonl"), text);
  const noStore = join(folder, "none.db");
  const result = await cli(
    `file:${noStore}`,
    "audit",
    "verify",
    "--export",
    join(folder, "export.jsonl"),
  );
  expect(existsSync(noStore)).toBe(false);
  return result;
}

const linesOf = (text: string) => text.trim().split("\n");

it("checks an export without the store, even one saved on Windows", async () => {
  const { code, stdout } = await verifyExport(`\uFEFF${exported.replaceAll("\n", "\r\n")}\r\n`);
  expect(stdout).toMatch(/^Checked 5 actions with \d+ events: no fault found/);
  expect(code).toBe(0);
});

it("holds hashes that another program can recompute from the manual", () => {
  const events = linesOf(exported)
    .map((line) => JSON.parse(line))
    .filter(({ action }) => action === ids[0]);
  const last = events.reduce((previous, { action, seq, v, type, at, actor, data }) => {
    const fields = JSON.stringify([previous, action, seq, v, type, Date.parse(at), actor]);
    return createHash("sha256").update(`${fields}\n${data}`).digest("hex");
  }, "");
  expect(events.at(-1)).toMatchObject({ hash: last, state: "completed", tool: "add_note" });
});

it("names the actions whose lines were changed", async () => {
  const changed = linesOf(exported).map((line) => {
    if (line.includes(ids[0])) return line.replace("agent:support", "agent:billing");
    return line.includes(ids[1]) ? line.replace('"state":"completed"', '"state":"verified"') : line;
  });
  const { code, stdout, stderr } = await verifyExport(changed.join("\n"));
  expect(stdout).toContain(`${ids[0]}: event 1 does not match its hash.`);
  expect(stdout).toMatch(new RegExp(`${ids[1]}: the line of event \\d+ disagrees`));
  expect(stderr).toContain("its seal does not match");
  expect(code).toBe(1);
});

it.each([
  [
    "without an action",
    (lines) => lines.filter((line) => !line.includes(ids[2])),
    "its seal does not match",
  ],
  ["cut short", (lines) => lines.slice(0, -1), "has been cut short"],
  ["that is another file", () => ["action,seq"], "is not the JSON Lines that"],
])("refuses an export %s", async (_, edit, cause) => {
  const { code, stderr } = await verifyExport(edit(linesOf(exported)).join("\n"));
  expect(stderr).toContain(cause);
  expect(code).toBe(1);
});

it("writes CSV in which text stays text", async () => {
  const { stdout } = await cli(url, "audit", "export", "--format", "csv");
  expect(stdout).toMatch(
    /^\uFEFFaction,seq,at,type,actor,agent,tool,title,state,reason,data,hash\r\n/,
  );
  expect(stdout.split("\r\n")).toHaveLength(linesOf(exported).length);
  for (const cell of [
    `"'=HYPERLINK(""a"",""b"")"`,
    `+1"`,
    `"'@SUM(A1)"`,
    `"'007"`,
    `"Café, ""to go"""`,
  ])
    expect(stdout).toContain(`${cell},"completed",`);
  expect(stdout).not.toMatch(/"add_note","\s*[=+@]/);
});

it("does not vouch for a store that is not there", async () => {
  const { code, stderr } = await cli(newSqliteStore(), "audit", "verify");
  expect(stderr).toMatch(/^There is no store at .*; set COUNTERSIGN_DATABASE_URL\.\n$/);
  expect(code).toBe(1);
});
