import { readdirSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import { groupBy } from "../../../lib/contract/values/group-by";
import { ALL_STATES } from "../../../lib/contract/actions/states";
import { upgradeRow } from "../../../lib/server/actions/records/upgrades";
import { startServer } from "../../../lib/server/http/server";
import { expectRecounted, recount } from "../../insights/recount";
import { client, signIn } from "../../support/client";
import { review } from "../../support/gate";
import { onBothStores } from "../../support/stores";
import { cli, rawSql } from "../raw-store";
import { firstFormOfCheckpoint, restore } from "./restore";

const VERSIONS = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

/** What each version's `fill.ts` left. */
const HOLDS = {
  "0.1.0": { keys: 2, halts: 1, allowances: 0, totals: { asked: 5 } },
  "0.2.0": { keys: 6, halts: 1, allowances: 1, totals: { asked: 6, covered: 1, observed: 1 } },
  "0.3.0": { keys: 7, halts: 2, allowances: 1, totals: { asked: 6, covered: 1, observed: 1 } },
};

const isAgent = (name: string) => !name.startsWith("watch:");

/** What stores hold from 0.3.0 on. */
async function expectRunsAndGateway(url, { runs, forPerson }, { admin, agent }) {
  async function greet(customer: string) {
    const call = { key: customer, tool: "greet", args: { customer } };
    return (await agent.post("actions", { ...call, run: { traceId: runs.remembering } })).body
      .action.state;
  }
  expect([await greet("ada"), await greet("eve")]).toEqual(["ready", "blocked"]);
  expect((await admin.get(`/api/console/runs/${runs.remembering}?view=story`)).text).toContain(
    "my parcel",
  );
  expect((await admin.get(`runs/${runs.undone}/undo`)).body.underWay).toBe(true);
  expect((await admin.get("actions?reason=unexplained")).body.items).toMatchObject([
    { title: "re_x in refunds" },
  ]);
  expect((await admin.get("/api/console/gateways")).body).toMatchObject({
    gateways: [{ name: "edge", servers: [{ name: "shop", tools: 1 }] }],
    changes: { items: [{ before: "Renames.", after: "Renames, and mails." }] },
  });
  const call = { key: "again", tool: "get_order", args: {} };
  const { action } = (await client(url, forPerson).post("actions", call)).body;
  expect(action.envelope.onBehalfOf).toBe("reviewer@example.com");
}

onBothStores("a store made by an earlier release", (newStore) => {
  it.each(VERSIONS)("%s opens, reads whole, passes an audit and carries on", async (version) => {
    const databaseUrl = await newStore();
    const made = await restore(version, databaseUrl);
    const checkpoint =
      version === "0.1.0" ? await firstFormOfCheckpoint(databaseUrl, made.madeAt) : made.checkpoint;
    const checked = await cli(databaseUrl, "audit", "verify", "--checkpoint", checkpoint);
    expect(checked.stdout).toMatch(
      new RegExp(`^Checked ${made.actions.length} actions .*no fault found`),
    );

    // Fields have been added since, which these rows lack and the audit did not hold against them.
    const rows = await rawSql(databaseUrl, `SELECT "data" FROM "Action"`);
    if (version === "0.1.0") {
      for (const { data } of rows) {
        expect(JSON.parse(data)).not.toHaveProperty("firstFingerprint");
        expect(upgradeRow(data, "{}")).toHaveProperty("firstFingerprint", null);
      }
    }

    // The clock is put back, or the open actions would have run out of time long ago.
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(made.madeAt) });
    onTestFinished(() => void vi.useRealTimers());
    const { url, close } = await startServer({ databaseUrl, host: "127.0.0.1", port: 0 });
    onTestFinished(close);
    const admin = await signIn(url, "admin@example.com", made.password);
    const { items } = (await admin.get("actions")).body;
    expect(items).toMatchObject(made.actions);
    expect(new Set(items.map(({ state }) => state))).toEqual(new Set(ALL_STATES));
    for (const { id } of items) {
      expect((await admin.get(`/api/console/actions/${id}`)).status).toBe(200);
      expect((await admin.get(`actions/${id}/events`)).body.items[0]).toMatchObject({
        type: "proposed",
      });
    }
    const lists = {
      keys: HOLDS[version].keys,
      "policy/versions": 2,
      "../v1/allowances": HOLDS[version].allowances,
      "../v1/halts": HOLDS[version].halts,
      "../v1/actions?q=é3": 1,
    };
    for (const [path, length] of Object.entries(lists))
      expect((await admin.get(`/api/console/${path}`)).body.items, path).toHaveLength(length);
    expect((await admin.get("/api/console/people")).body).toMatchObject({ people: { length: 3 } });
    const calls = items.filter(({ reason }) => reason !== "unexplained");
    expect((await admin.get(`runs/${made.traceId}`)).body).toMatchObject({
      spans: { length: 2 },
      actions: { length: calls.filter(({ run }) => run?.traceId === made.traceId).length },
    });

    // The tallies of 0.1.0 named no agent, and have been counted again.
    const tallied = await rawSql(
      databaseUrl,
      `SELECT "agent", SUM("count") AS "n" FROM "Tally" WHERE "span" = 0 AND "metric" LIKE 'state:%'
      GROUP BY "agent" HAVING SUM("count") <> 0 ORDER BY "agent"`,
    );
    const byAgent = groupBy(items, ({ envelope }) => envelope.agent);
    const agents = [...byAgent.keys()].sort();
    expect(tallied).toEqual(agents.map((agent) => ({ agent, n: byAgent.get(agent).length })));
    expect(
      await rawSql(databaseUrl, `SELECT DISTINCT "agent" FROM "RunAgent" ORDER BY "agent"`),
    ).toEqual(agents.filter(isAgent).map((agent) => ({ agent })));

    const found = async (query) => (await admin.get(`actions?${query}`)).body.items;
    const approved = items.filter(({ approvedBy }) => approvedBy.includes("reviewer@example.com"));
    expect(approved).not.toEqual([]);
    expect(await found("approver=reviewer@example.com&from=2000-01-01")).toEqual(approved);
    expect(await found("q=2")).toEqual(expect.arrayContaining(await found("q=é2")));
    const { run } = (await admin.get(`runs/${made.traceId}`)).body;
    const others = Object.values(made.runs ?? {});
    const { items: alike } = (await admin.get(`runs?status=${run.status}`)).body;
    expect(alike.filter(({ traceId }) => !others.includes(traceId))).toEqual([run]);

    const recounted = (await recount(databaseUrl)).filter(({ agent }) => isAgent(agent));
    const { totals } = await expectRecounted(admin, recounted, { lists: "totals" });
    expect(totals).toMatchObject({
      calls: calls.length,
      amended: 1,
      doubt_resolved: 1,
      ...HOLDS[version].totals,
    });

    const bearer = (key: string) => client(url, { authorization: `Bearer ${key}` });
    const [agent, ledger] = [bearer(made.keys.agent), bearer(made.keys.observer)];
    const reviewer = await signIn(url, "reviewer@example.com", made.password);
    const path = `actions/${made.waiting}`;
    const { tool, args } = (await review(reviewer, made.waiting)).body.action.envelope;
    await agent.post(`${path}/attempts`, { claimId: "after the upgrade", tool, args });
    await agent.post(`${path}/attempts/1/outcome`, { outcome: "succeeded" });
    const evidence = { attempt: 1, status: 200, body: args, observedAt: new Date() };
    expect((await ledger.post(`${path}/evidence`, evidence)).body.action.state).toBe("verified");
    if (made.runs) await expectRunsAndGateway(url, made, { admin, agent });
    await admin.post("halts", { comment: "After the upgrade" });
    expect((await cli(databaseUrl, "audit", "verify", "--checkpoint", checkpoint)).code).toBe(0);

    // What the release had logged and set up has joined the chain.
    await rawSql(
      databaseUrl,
      `UPDATE "ChangeRecord" SET "actor" = 'eve' WHERE "seq" = 1`,
      `UPDATE "User" SET "role" = 'admin'`,
    );
    const { stdout } = await cli(databaseUrl, "audit", "verify");
    expect(stdout).toMatch(/change 1: it was altered.*its role changed with no record/s);
  });
});
