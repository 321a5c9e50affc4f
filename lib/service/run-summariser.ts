// The runs list reads summaries. They are worked out here, apart from ingest, so that a run which
// arrives in a thousand batches is not read a thousand times.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { readControl } from "../store/control";
import {
  findStaleRuns,
  markOutdated,
  readRunHeads,
  saveSummaries,
  type RunHead,
  type StaleRun,
  type SummaryRow,
} from "../store/run-summaries";
import { analyse, type RunRecord, type WritePolicy } from "../traces/analysis";
import { isEmpty, readRuns, writePolicyOf, type RunContext } from "./run-reader";

const MARKS_A_ROUND = 200;
const SPANS_A_GROUP = 500;
/** Reading a span takes about a tenth of this, which bounds the share of time that a long live run can take. */
const REST_MS_A_SPAN = 0.08;

export function createSummariser(context: RunContext) {
  const { store, changes, standings } = context;

  async function summarise(group: StaleRun[], heads: Map<string, RunHead>, version: number | null) {
    const traceIds = group.map(({ traceId }) => traceId);
    const policy = writePolicyOf(await standings.policyAt(store.db, version));
    const records = await readRuns(context, { traceIds, heads });
    await yieldToOthers();
    const rows = records.map((record) => summaryOf(record, policy, version ?? 0));
    await saveSummaries(store, group, rows);
    changes.publish({ topic: "runs", ids: traceIds });
  }

  /** True if it found work, so that more may be waiting. */
  async function round(): Promise<boolean> {
    const stale = await findStaleRuns(store, Date.now(), MARKS_A_ROUND);
    const { policyVersion } = await readControl(store.db);
    if (stale.length === 0) return markOutdated(store, policyVersion ?? 0, MARKS_A_ROUND);
    const heads = await readRunHeads(
      store,
      stale.map(({ traceId }) => traceId),
    );
    for (const group of grouped(stale, heads)) {
      await yieldToOthers();
      await summarise(group, heads, policyVersion);
    }
    return true;
  }

  let underWay: Promise<boolean> | undefined;
  return (): Promise<boolean> => (underWay ??= round().finally(() => (underWay = undefined)));
}

/** Short runs are read together, and a long one alone. */
function grouped(stale: StaleRun[], heads: Map<string, RunHead>): StaleRun[][] {
  const groups: StaleRun[][] = [];
  let room = 0;
  for (const run of stale) {
    const size = (heads.get(run.traceId)?.spanCount ?? 0) + 10;
    if (size > room) {
      groups.push([]);
      room = SPANS_A_GROUP;
    }
    groups.at(-1)?.push(run);
    room -= size;
  }
  return groups;
}

function summaryOf(record: RunRecord, policy: WritePolicy, version: number): SummaryRow {
  const { run, links } = analyse(record, policy);
  const now = Date.now();
  return {
    traceId: run.traceId,
    createdAt: Date.parse(record.actions[0]?.createdAt ?? run.lastSeenAt),
    summary: isEmpty(record) ? null : JSON.stringify(run),
    taskId: run.taskId,
    findings: run.findings.join(" ") || null,
    words: [run.name, run.agent, run.taskId, `trace_${run.traceId}`].join("\n").toLowerCase(),
    policyVersion: links.unaccounted.length > 0 ? version : null,
    restsUntil: run.spanCount > 4 * SPANS_A_GROUP ? now + run.spanCount * REST_MS_A_SPAN : 0,
  };
}
