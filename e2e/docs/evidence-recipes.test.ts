// Runs the recipes of docs/evidence.md and docs/rows.md, with only their host and `within` changed.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, inject, it, vi } from "vitest";
import { Countersign } from "../../lib/sdk";
import { packagePath } from "../../lib/server/package-path";
import { rawSql } from "../operations/raw-store";
import { startDestination, type Destination } from "../support/destination";
import { review, startGate, type TestGate } from "../support/gate";
import { startMailpit } from "../support/mailpit";
import { createDatabase } from "../support/postgres";
import { Process } from "../support/processes";
import { lacks } from "../support/programs";
import { newSqliteStore, scratchFolder } from "../support/stores";

const page = (name: string) => readFileSync(packagePath("docs", name), "utf8");
const RECIPES = page("evidence.md").split("## Recipes")[1] + page("rows.md");
const blocks = (language: string) =>
  [...RECIPES.matchAll(/```(\w+)\n(.*?)```/gs)]
    .filter((match) => match[1] === language)
    .map((match) => match[2])
    .join("");

describe("the evidence recipes", () => {
  let gate: TestGate;
  let api: Destination;
  let agent: Countersign;
  let observer: Process;
  let folder: string;
  let mailpit;

  beforeAll(async () => {
    vi.stubEnv("COUNTERSIGN_SECRET_HELPDESK", "a-read-only-token");
    api = await startDestination();
    mailpit = lacks("mailpit") ? null : await startMailpit();
    const tools = blocks("yaml")
      .replaceAll("https://api.example", api.url)
      .replaceAll("https://mail.example", mailpit?.url ?? api.url)
      .replace(/within: \w+/g, "within: 300ms")
      .replace(/^/gm, "  ");
    const connections = 'connections: { shop: { postgresql: "${secret.SHOP_DB}" } }';
    const policy = `version: 1\n${connections}\nagents: { support: { tools: ["*"] } }\ntools:\n${tools}`;
    gate = await startGate(newSqliteStore(), policy);
    agent = new Countersign({ url: gate.url, key: (await gate.agent()).key });

    folder = scratchFolder();
    const sdk = pathToFileURL(packagePath("dist", "sdk", "index.js")).href;
    writeFileSync(join(folder, "observer.mjs"), blocks("js").replace("countersign/sdk", sdk));
    const env = { COUNTERSIGN_URL: gate.url, COUNTERSIGN_KEY: (await gate.observer("files")).key };
    observer = new Process(["observer.mjs"], { cwd: folder, env });
  });

  afterAll(async () => {
    await observer.kill();
    await Promise.all([gate.close(), api.close(), mailpit?.close()]);
  });

  /** Calls a tool that does `effect` and reports success. */
  async function call(tool: string, args: object, effect: (key: string) => unknown = () => {}) {
    const guarded = agent.guard<object>(tool, (_, { idempotencyKey }) => effect(idempotencyKey));
    const { id } = (await guarded(args, { onWait: (it) => void review(gate.admin, it.id) })).action;
    async function ending() {
      const { state, reason } = (await gate.admin.get(`actions/${id}`)).body.action;
      return reason ?? state;
    }
    return { id, ending };
  }

  async function expectEnding(expected: string, ...made: Parameters<typeof call>) {
    await expect.poll((await call(...made)).ending).toBe(expected);
  }

  it("verifies a create, even if its reply is lost, but not a missing or wrong one", async () => {
    const create = (subject: string) => (key: string) =>
      api.write(`/tickets/by-key/${key}`, { subject });
    const createAndThrow = (key: string) =>
      create("B")(key).then(() => Promise.reject(new Error("reset")));
    await expectEnding("verified", "create_ticket", { subject: "A" }, create("A"));
    await expectEnding("verified", "create_ticket", { subject: "B" }, createAndThrow);
    await expectEnding("effect_absent", "create_ticket", { subject: "C" });
    await expectEnding("effect_differs", "create_ticket", { subject: "D" }, create("A"));
  });

  it.each([
    ["verified", { plan: "team", seats: 5 }],
    ["effect_differs", { plan: "team", seats: 1 }],
    ["effect_absent", { plan: "free", seats: 1 }],
  ])("ends an update %s when the record becomes %j", async (account, record) => {
    api.apply(`/accounts/${account}`, { plan: "free", seats: 1 });
    const update = () => api.write(`/accounts/${account}`, record);
    await expectEnding(account, "change_plan", { account, plan: "team", seats: 5 }, update);
  });

  it("verifies a delete, but not of a record that stays or never was", async () => {
    for (const id of ["gone", "kept"]) api.apply(`/drafts/${id}`, { id });
    await expectEnding("verified", "delete_draft", { id: "gone" }, () => api.write("/drafts/gone"));
    await expectEnding("effect_absent", "delete_draft", { id: "kept" });
    await expectEnding("policy_denied", "delete_draft", { id: "typo" });
  });

  it.each([
    ["verified", ["another", "own"]],
    ["effect_absent", ["another", "another"]],
    ["effect_repeated", ["own", "own"]],
  ])("ends a note %s when the list's two pages hold %j", async (order, pages) => {
    const list = (key: string) =>
      pages.forEach((whose, id) =>
        api.apply(`/orders/${order}/notes${id ? "?cursor=2" : ""}`, {
          notes: [{ id, text: "Fragile", reference: whose === "own" ? key : "act_other" }],
          cursor: id ? null : "2",
        }),
      );
    await expectEnding(order, "add_note", { order, text: "Fragile" }, list);
  });

  it.each([
    ["paid returned", "verified effect_reversed"],
    ["declined", "effect_failed"],
    ["held", "effect_differs"],
  ])("follows a payout that is processing, then %s", async (statuses, endings) => {
    const args = { amount: 40, to: statuses };
    const mark = (status: string) => (key: string) =>
      api.apply(`/payouts/by-key/${key}`, { amount: 40, status });
    const { id, ending } = await call("send_payout", args, mark("processing"));
    expect(await ending()).toBe("pending");
    for (const [index, status] of statuses.split(" ").entries()) {
      mark(status)(id);
      await expect.poll(ending).toBe(endings.split(" ")[index]);
    }
  });

  it.skipIf(lacks("mailpit")).each([
    ["verified", "arrives", (mail) => [mail]],
    ["effect_absent", "is dropped", () => []],
    [
      "effect_absent",
      "is another's",
      (mail) => [{ ...mail, messageId: mail.messageId.replace("<", "<re.") }],
    ],
    ["effect_differs", "goes to someone else", (mail) => [{ ...mail, to: "b@example.com" }]],
  ])("ends an e-mail %s when it %s", async (expected, subject, arriving) => {
    const args = { to: "a@example.com", subject: `Reçu: ${subject}` };
    const send = (key: string) => {
      const mail = { ...args, from: "shop@shop.example", messageId: `<${key}@shop.example>` };
      return Promise.all(arriving({ ...mail, text: "Thank you." }).map(mailpit.send));
    };
    await expectEnding(expected, "send_receipt", args, send);
  });

  it.skipIf(!inject("clusterUrl"))("verifies a row, and the rows of a statement", async () => {
    const shop = await createDatabase(inject("clusterUrl"));
    vi.stubEnv("COUNTERSIGN_SECRET_SHOP_DB", shop);
    await rawSql(
      shop,
      "CREATE TABLE shipments (id serial PRIMARY KEY, request_id text, order_id text, status text)",
    );
    const ship = (order_id, times) => (key) =>
      rawSql(
        shop,
        `INSERT INTO shipments VALUES (DEFAULT, '${key}', '${order_id}', 'booked');`.repeat(times),
      );
    await expectEnding("verified", "ship_order", { order_id: "A" }, ship("A", 1));
    await expectEnding("effect_repeated", "ship_order", { order_id: "B" }, ship("B", 2));
    await expectEnding("effect_absent", "ship_order", { order_id: "C" });

    const sql = "UPDATE shipments SET status = 'sent'";
    const told = agent.guard("change_rows", () => rawSql(shop, sql))({ sql });
    const waiting = async () =>
      (await gate.admin.get("actions?state=awaiting_approval")).body.items;
    await expect.poll(waiting).toHaveLength(1);
    await review(gate.admin, (await waiting())[0].id);
    expect((await told).state).toBe("verified");
  });

  it("verifies a file by its hash, but not one that is cut short or missing", async () => {
    const content = "naïve café\n";
    const write = (path: string, text: string) => () => writeFileSync(join(folder, path), text);
    await expectEnding("verified", "write_file", { path: "a", content }, write("a", content));
    await expectEnding("effect_differs", "write_file", { path: "b", content }, write("b", "naïve"));
    await expectEnding("effect_absent", "write_file", { path: "c", content });
  });
});
