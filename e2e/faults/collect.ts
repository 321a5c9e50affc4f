// Lets the gate finish what it can, then kills it and collects the record.
import { setTimeout as sleep } from "node:timers/promises";
import { effectOf } from "../../lib/gate/action";
import { fromRow, type ActionRow } from "../../lib/server/actions/records/action-row";
import { eventOf, type EventRow } from "../../lib/server/actions/records/event-chain";
import { openStore, type Store } from "../../lib/server/db/store";
import { rawSql } from "../operations/raw-store";
import { everyRow } from "./archive";
import type { CampaignRecord, Stored } from "./record";
import { unfinishedOn, type Stage } from "./stage";
import { EDITIONS, WATCHED } from "./terms";

const PATIENCE_MS = 60_000;

async function settle(store: Store): Promise<void> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  const where = { state: { in: ["running", "verifying"] } };
  while ((await store.db.action.count({ where })) > 0 && Date.now() < giveUpAt) await sleep(250);
}

/** Steps the servers' clock past the watch's grace, and waits until it has judged every record. */
async function watchToTheEnd(store: Store, { destination: { ledger }, clock }: Stage) {
  await sleep(Math.max(0, ledger.wholeAt() - Date.now()));
  clock.step(WATCHED.graceMs);
  const last = ledger.entries.reduce((most, { at }) => Math.max(most, at * 1000), 0);
  const giveUpAt = Date.now() + PATIENCE_MS;
  const isPast = async () => (await store.db.watch.count({ where: { upTo: { gt: last } } })) > 0;
  while (!(await isPast()) && Date.now() < giveUpAt) await sleep(250);
}

async function readWatched({ databaseUrl, destination }: Stage) {
  const counted = await rawSql(
    databaseUrl,
    `SELECT "data" FROM "WatchRecord" WHERE "itemId" IS NOT NULL AND "data" IS NOT NULL`,
  );
  const [tally] = await rawSql(
    databaseUrl,
    `SELECT SUM("count") AS "sum" FROM "WatchTally" WHERE "kind" = 'unexplained'`,
  );
  return {
    entries: destination.ledger.entries,
    counted: counted.map(({ data }) => (JSON.parse(String(data)) as { id: string }).id),
    unexplained: Number(tally?.sum),
  };
}

async function readStored(url: string): Promise<Stored[]> {
  const stored = new Map<string, Stored>();
  for (const row of await everyRow(url, "Action")) {
    const { action } = fromRow(row as ActionRow);
    const { id, key, state, reason } = action;
    const removed = row.removed === 1;
    stored.set(id, { id, key, state, reason, effect: effectOf(action), removed, events: [] });
  }
  for (const row of (await everyRow(url, "Event")) as unknown as EventRow[])
    stored.get(row.actionId)?.events.push(eventOf(row));
  return [...stored.values()];
}

/** No server may be running. */
export async function readStore({ databaseUrl, policyOf, removed }: Stage) {
  const rows = await rawSql(databaseUrl, `SELECT * FROM "PolicyVersion" ORDER BY "version"`);
  const policies = rows.map((row) => {
    const source = JSON.parse(String(row.source)) as string;
    const edition = EDITIONS.find((edition) => policyOf(edition) === source);
    return { version: Number(row.version), source, edition };
  });
  return { stored: [...removed, ...(await readStored(databaseUrl))], policies };
}

export async function collectRecord(stage: Stage): Promise<CampaignRecord> {
  const { destination, balancer, reviewers, agents, gateways, servers } = stage;
  const unfinished = unfinishedOn(stage).map((key) => ({
    key,
    heard: gateways?.lastHeard.get(key),
  }));
  await reviewers.stop();
  await Promise.all([destination.landed(), balancer.repeated()]);
  const store = await openStore(stage.databaseUrl);
  try {
    await settle(store);
    if (!stage.scene) await watchToTheEnd(store, stage);
    await settle(store);
  } finally {
    await store.close();
  }
  await Promise.all(servers.map((server) => server.stop()));
  return {
    ...(await readStore(stage)),
    requests: destination.requests,
    effects: destination.effects,
    outsiders: destination.outsiders,
    watched: stage.scene ? undefined : await readWatched(stage),
    acknowledgements: balancer.acknowledgements,
    refused: new Set(balancer.refused()),
    decisions: reviewers.decisions,
    restores: stage.restores,
    told: agents.flatMap(({ told }) => told),
    unfinished,
    clockSteps: stage.clock.steps,
  };
}
