// One read of a watch: list its records, explain those that can be, report the rest, and only then move on.
import type { JsonObject } from "../../contract/values/json";
import { readRecord, type ReadRecord } from "../../gate/watches/records";
import { watchScope } from "../../policy/watches/watch";
import type { Lane } from "../actions/engine/lane";
import { wholeSecond } from "../policy/watches.store";
import { takingTurns } from "../runtime/turns";
import { judgeAll, TURN_MS, type Judged } from "./judge";
import { readWholeList } from "./list";
import {
  findRecords,
  listWaiting,
  RECORDS_A_BATCH,
  rowOf,
  saveRecords,
  summariseWaiting,
  type RecordRow,
  type Waiting,
} from "./records.store";
import { report } from "./report";
import { tieToEvidence } from "./ties";
import type { Round, WatchServices } from "./watch-services";
import { Turn, TurnLost } from "./watches.store";

const LONGEST_RETRY_MS = 60_000;

/** It does nothing unless the watch is due, and no other server is reading it. */
export async function readWatch(services: WatchServices, watchId: string, lane: Lane) {
  const { store, inForceCache, clock, readers } = services;
  const turn = await Turn.take(services, watchId);
  // Read after the lease, so that a later publish takes the turn away.
  const policy = turn && (await inForceCache.activePolicy(store.prepared));
  const watch = turn && policy?.watches.get(turn.row.name);
  if (!turn || !policy || !watch) return;
  const round = { services, watch, watchId, turn };

  const now = clock.now();
  // A second early, for a list that takes whole seconds and leaves out the one that it is given.
  const from = Math.max(turn.row.countsFrom, Math.min(turn.row.upTo, now - watch.grace));
  const since = wholeSecond(from) - 1000;
  try {
    const list = await readWholeList({
      readers,
      watch,
      scope: watchScope(watch.name, since, now),
      take: (records) => takeIn(round, records),
      note: (result) => lane.record(result),
    });
    if ("cause" in list) {
      const dueAt = clock.now() + Math.min(watch.every, LONGEST_RETRY_MS);
      return await turn.write([], { cause: JSON.stringify(list.cause), dueAt, turn: null });
    }
    const judgedTo = list.readAt - watch.grace;
    await settle(round, judgedTo);

    const { at: oldestWaiting } = await summariseWaiting(store, watchId);
    const kept = Math.min(since, now - (policy.retention.actions ?? Infinity));
    await turn.finish({
      upTo: Math.max(from, Math.min(judgedTo, oldestWaiting)),
      countsFrom: Math.max(turn.row.countsFrom, kept),
      readAt: list.readAt,
      dueAt: now + watch.every,
    });
  } catch (error) {
    if (error instanceof Stopping) await turn.write([], { dueAt: clock.now(), turn: null });
    else if (!(error instanceof TurnLost)) throw error;
  }
}

class Stopping extends Error {}

function goOn({ services }: Round): void {
  if (services.stopping.signal.aborted) throw new Stopping();
}

async function takeIn(round: Round, records: JsonObject[]): Promise<void> {
  const { services, watch, watchId, turn } = round;
  const { store, clock } = services;
  const pause = takingTurns(TURN_MS);
  // An empty page renews the lease too.
  for (let start = 0; start === 0 || start < records.length; start += RECORDS_A_BATCH) {
    goOn(round);
    const reads = new Map<string, ReadRecord>();
    for (const record of records.slice(start, start + RECORDS_A_BATCH)) {
      const read = readRecord(watch, record, clock.now());
      if ((read.at ?? Infinity) >= turn.row.countsFrom) reads.set(read.key, read);
      await pause();
    }
    for (const known of await findRecords(store, watchId, [...reads.keys()])) {
      const read = reads.get(known.key);
      if (read && known.waitsFrom !== null) reads.set(known.key, asFirstSeen(read, known));
      else reads.delete(known.key);
    }
    const judged = await judgeAll(store, round, [...reads.values()]);
    await turn.write(saveRecords(store.dialect, watchId, judged.map(rowFor), clock.now()));
    await bringChecksForward(round, judged);
  }
}

/** A waiting record keeps its first time, or one that changes at every read would never be reported. */
const asFirstSeen = (read: ReadRecord, { key, at }: Pick<RecordRow, "key" | "at">): ReadRecord => ({
  ...read,
  key,
  at: at ?? read.at,
});

function rowFor({ read, verdict }: Judged): RecordRow {
  if (verdict.is === "explained") return rowOf(read, { actionId: verdict.by });
  if (verdict.is === "expected") return rowOf(read);
  // Waiting would explain neither a misread record nor a second one, so those are due at once.
  const waitsFrom = read.fault || verdict.repeats ? 0 : read.at;
  return rowOf(read, { waitsFrom, data: JSON.stringify(read.record) });
}

async function bringChecksForward({ services }: Round, judged: Judged[]): Promise<void> {
  for (const { named, verdict } of judged) {
    const inDoubt = named?.state === "verifying" || named?.state === "unverified";
    if (inDoubt && verdict.is === "explained") await services.checks.nudge(named.id);
  }
}

/** Judges again each record that has waited long enough, as the actions and the watch are now. */
async function settle(round: Round, judgedTo: number): Promise<void> {
  const { services, watch, watchId } = round;
  const { store, clock } = services;
  const waiting = await summariseWaiting(store, watchId);
  if (waiting.count === 0) return;
  const { undecidedFrom, unmatched } = await tieToEvidence(round, {
    from: Math.min(waiting.at, clock.now()),
    reports: waiting.from <= judgedTo,
  });
  const { count: untied } = await summariseWaiting(store, watchId);

  const pause = takingTurns(TURN_MS);
  const before = Math.max(0, Math.min(judgedTo, undecidedFrom));
  for (let rows: Waiting[] = []; ;) {
    goOn(round);
    rows = await listWaiting(store, watchId, before, rows.at(-1));
    if (rows.length === 0) return;
    const reads: ReadRecord[] = [];
    for (const row of rows) {
      const read = readRecord(watch, JSON.parse(row.data) as JsonObject, clock.now());
      reads.push(asFirstSeen(read, row));
      await pause();
    }
    const judged = await judgeAll(store, round, reads);
    const cleared = judged.filter(({ verdict }) => verdict.is !== "unexplained");
    const due = judged.flatMap(({ read, named, verdict }) => {
      if (verdict.is !== "unexplained" || (verdict.repeats && named?.state === "running"))
        return [];
      return (rowFor({ read, verdict }).waitsFrom ?? 0) <= before ? { read, ...verdict } : [];
    });
    await report(round, { due, cleared: cleared.map(rowFor), waiting: untied, unmatched });
  }
}
