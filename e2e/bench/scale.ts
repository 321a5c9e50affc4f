// What pages and the sweeper cost in a small store and in a large one.
import assert from "node:assert/strict";
import { program } from "commander";
import type { ActionView, Page } from "../../lib/contract/actions/action";
import type { Counts } from "../../lib/contract/console/console";
import type { Insights } from "../../lib/contract/console/insights";
import { statesIn } from "../../lib/contract/actions/states";
import { leaseActions, listStale } from "../../lib/server/actions/engine/due.store";
import { startDestination, type Destination } from "../support/destination";
import { startGateProcess, type GateProcess } from "../support/gate";
import { fillWithCopies, orderOfCopy } from "./support/copies";
import { positive, someOf } from "./support/flags";
import { caller } from "./support/http";
import { percentile, timed } from "./support/measure";
import { figure, printMachine, printTable } from "./support/report";
import { makeSamples, MIX, scalePolicy } from "./support/samples";
import { STORE_KINDS, STORE_NAMES, withStores, type StoreKind } from "./support/stores";

const WARM_UP_ROUNDS = 3;

const { stores, small, large, rounds, only } = program
  .name("npm run bench -- scale")
  .addOption(someOf("--stores", STORE_KINDS))
  .option("--small <n>", "actions in the small store", positive, 10_000)
  .option("--large <n>", "actions in the large store", positive, 1_000_000)
  .option("--rounds <n>", "how many times each query is timed", positive, 21)
  .option("--only <text>", "time only the queries whose names hold this", "")
  .parse()
  .opts<{ stores: StoreKind[]; small: number; large: number; rounds: number; only: string }>();

type Queries = Record<string, () => Promise<unknown>>;

async function fill(gate: GateProcess, destination: Destination, size: number): Promise<Queries> {
  const { store } = gate.context;
  const reviewer = caller(gate.url, gate.admin.headers);
  const agent = caller(gate.url, (await gate.agent()).headers);
  await makeSamples({ agent, reviewer, destination });
  const ms = await timed(() => fillWithCopies(store, size));
  console.log(`Stored ${figure(size)} actions in ${figure(ms / 1000)} s.`);
  assert.equal((await reviewer<Counts>("/api/console/counts")).total, size);
  assert.equal(await store.db.action.count(), size);

  const daysAgo = (days: number) =>
    new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
  const week = `from=${daysAgo(27)}&to=${daysAgo(21)}`;
  const approver = `approver=${gate.admin.email}`;
  const get = (path: string) => () => reviewer(path);
  const list = (path: string) => async () =>
    assert.ok((await reviewer<Page<ActionView>>(path)).items.length > 0, `${path} found nothing`);
  const insights = (query: string) => async () =>
    assert.ok((await reviewer<Insights>(`/api/console/insights?${query}`)).totals.calls);
  return {
    "Approvals queue": list("/api/console/approvals"),
    "Running queue": list(`actions?state=${statesIn("running")}`),
    "Blocked queue": list(`actions?state=${statesIn("blocked")}`),
    "Unverified queue": list(`actions?state=${statesIn("unverified")}`),
    "Blocked, by tool and reason": list("/api/console/groups?queue=blocked"),
    "One blocked group": list("actions?state=blocked&reason=rejected&tool=issue_refund"),
    "Unverified, with nobody for over a day": list(
      "/api/console/groups?queue=unverified&owner=nobody&olderThan=1d",
    ),
    "Unverified, with one owner": get(
      `/api/console/groups?queue=unverified&owner=${gate.admin.email}`,
    ),
    "A page from the middle": list(`actions?cursor=${Math.round(size / 2)}`),
    "A tool and state that never meet": get("actions?state=verified&tool=get_order"),
    "One tool's actions": list("actions?tool=issue_refund"),
    "One agent's unverified actions": list("actions?state=unverified&agent=support"),
    "A worker that finds nothing to do": () => agent("actions?state=ready&tool=issue_refund"),
    Counts: get("/api/console/counts"),
    Overview: get("/api/console/overview"),
    "Agreement over 30 days": list("/api/console/agreement"),
    "Insights, 30 days": insights("period=30d"),
    "Insights, 24 hours": insights("period=24h"),
    "Insights, one tool that week": insights(`tool=issue_refund&${week}`),
    "Insights, one figure's actions that week": list(
      `actions?counted=rejected&tool=issue_refund&${week}`,
    ),
    "Insights, one rule's actions": list("actions?counted=calls&rule=too-large"),
    "Insights, suggestions": get("/api/console/suggestions"),
    "Insights, budgets": get("/api/console/policy/use"),
    "Search for one order": list(`actions?q=${orderOfCopy(Math.round(size / 2))}`),
    "Search for a common word": list("actions?q=refund"),
    "Search for a letter that begins every order": list("actions?q=b"),
    "Search for both": list(`actions?q=damaged+${orderOfCopy(Math.round(size / 2))}`),
    "Search for a common word in a queue": list("actions?q=refund&state=awaiting_approval"),
    "Search that finds nothing": get("actions?q=zebra"),
    "What the filters offer": get("/api/console/filters/actions"),
    "Search for an order's digits": list(`actions?q=${orderOfCopy(Math.round(size / 2)).slice(1)}`),
    "A week, three weeks ago": list(`actions?${week}`),
    "A period with no action": get("actions?from=2001-01-01&to=2001-01-31"),
    "One approver's": list(`actions?${approver}`),
    "An approver who never approved": get("actions?approver=nobody@example.com&tool=issue_refund"),
    "One impact": list("actions?impact=reversible"),
    "One impact, in a queue": list("actions?impact=financial&state=awaiting_approval"),
    "One case": list("actions?case=over+100"),
    "An approver's verified refunds that week": list(
      `actions?${approver}&tool=issue_refund&state=verified&${week}`,
    ),
    "A condition on that week's refunds": list(
      `actions?tool=issue_refund&${week}&where=args.amount>40`,
    ),
    "Sweeper: what is due": () => leaseActions(store, { now: Date.now(), forMs: 0, limit: 100 }),
    "Sweeper: what needs admission again": () => listStale(store),
  };
}

/** The two stores take turns, so that a busy moment costs both alike. */
async function compare(name: string, both: Queries[]): Promise<string[]> {
  const times = both.map((): number[] => []);
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++)
    for (const [at, queries] of both.entries())
      times[at]?.push(await timed(async () => queries[name]?.()));
  const [few = NaN, many = NaN] = times.map((all) => percentile(all.slice(WARM_UP_ROUNDS), 0.5));
  return [name, figure(few, 1), figure(many, 1), `${figure(many / few, 1)}×`];
}

/** Filling the stores takes minutes, so one query that fails does not cost the others their figures. */
const failedRow = (name: string) => (error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
  return [name, "failed", "", ""];
};

printMachine();
await withStores(async (newStore) => {
  const destination = await startDestination();
  for (const kind of stores) {
    const gates: GateProcess[] = [];
    try {
      const both: Queries[] = [];
      for (const size of [small, large]) {
        const gate = await startGateProcess(await newStore(kind), scalePolicy(destination.url));
        gates.push(gate);
        both.push(await fill(gate, destination, size));
      }
      const rows = [[`${STORE_NAMES[kind]}, median ms`, figure(small), figure(large), "Ratio"]];
      for (const name of Object.keys(both[0] ?? {}))
        if (name.includes(only)) rows.push(await compare(name, both).catch(failedRow(name)));
      printTable(rows);
    } finally {
      await Promise.all(gates.map((gate) => gate.close()));
    }
  }
  await destination.close();
});

const mix = Object.entries(MIX).map(([name, share]) => `${share}% ${name}`);
console.log(`
A hundred actions are made through the API and copied over a month: ${mix.join(", ")}.
The copies have their own ids, words, facets and tallies, but only their first event, since these queries read no other.
Pages are fetched over HTTP from the built server. The sweeper's queries go straight to the store.`);
