import { setImmediate as yieldToOthers } from "node:timers/promises";
import { isWrite } from "../../contract/actions/impact";
import { normalTraceId } from "../../contract/values/names";
import type { Policy } from "../../policy/policy";
import type { RunRecord, WritePolicy } from "../../traces/analysis";
import type { Heading } from "../../traces/span";
import { unpackInOrder, type StoredSpan } from "../../traces/stored-span";
import type { Actions } from "../actions/queries/actions";
import type { StoredAction } from "../actions/records/action-row";
import { readResumptions } from "../actions/records/resumptions.store";
import type { Sight } from "../db/sight";
import type { Store } from "../db/store";
import type { InForceCache } from "../policy/in-force";
import type { Context } from "../runtime/context";
import { giveWay } from "../runtime/turns";
import { maskedSpans } from "./masked-spans";
import { agentOf, hasActions, readSpans } from "./spans.store";
import { runsOutOfSight, type RunHead } from "./summaries.store";

export type RunContext = Context & { inForceCache: InForceCache; actions: Actions };

/** `stored` are its actions with their real values. */
export type ReadRun = RunRecord & { stored: StoredAction[] };

interface RunsToRead {
  traceIds: string[];
  heads: Map<string, RunHead>;
  withAttributes?: boolean;
}

export async function readStoredSpans(store: Store, traceIds: string[], withAttributes: boolean) {
  const pages = new Map<string, StoredSpan[][]>(traceIds.map((id) => [id, []]));
  for await (const { traceId, json } of readSpans(store, traceIds, withAttributes)) {
    pages.get(traceId)?.push(JSON.parse(json) as StoredSpan[]);
    if (traceIds.length === 1) await yieldToOthers();
  }
  return new Map([...pages].map(([id, ofRun]) => [id, ofRun.flat()]));
}

/** A run that is out of sight is left out. */
export async function readRuns(
  context: RunContext,
  sight: Sight,
  { traceIds, heads, withAttributes = false }: RunsToRead,
): Promise<ReadRun[]> {
  const { store, actions } = context;
  const spans = await readStoredSpans(store, traceIds, withAttributes);
  const byRun = new Map<string, StoredAction[]>(traceIds.map((id) => [id, []]));
  const found = await actions.ofRuns(sight, traceIds);
  const resumptions = await readResumptions(
    store,
    found.map(({ action }) => action.id),
  );
  for (const stored of found) {
    const { id, run } = stored.action;
    const sent = [run, ...(resumptions.get(id) ?? [])];
    for (const traceId of new Set(sent.map((it) => it?.traceId)))
      byRun.get(traceId ?? "")?.push(stored);
  }
  // Asked last, so that it covers whatever joined the run while it was read.
  for (const unseen of await runsOutOfSight(store, sight, traceIds)) byRun.delete(unseen);
  const records: ReadRun[] = [];
  for (const [id, stored] of byRun) {
    const record = recordOf(id, heads.get(id), spans.get(id) ?? []);
    const run = { ...record, actions: stored, spans: () => record.spans };
    const shown = await maskedSpans(context, run, record);
    for (const action of stored) {
      await giveWay();
      record.actions.push(actions.view(action));
    }
    const session = await sessionOf(store, record);
    records.push({ ...record, ...shown, resumptions, session, stored });
  }
  return records;
}

/** A coding agent starts a trace for each prompt, while its hook proposes under the session's id. */
async function sessionOf(store: Store, { spans }: Pick<RunRecord, "spans">) {
  const id = spans.find(({ hooked }) => hooked)?.taskId;
  return id && (await hasActions(store, normalTraceId(id))) ? id : undefined;
}

const recordOf = (
  traceId: string,
  head: RunHead | undefined,
  stored: StoredSpan[],
): Omit<RunRecord, "resumptions"> => ({
  traceId,
  agent: agentOf(head?.sender ?? ""),
  heading: JSON.parse(head?.heading ?? "{}") as Heading,
  seenAt: head?.seenAt ?? null,
  spans: unpackInOrder(stored),
  actions: [],
});

export const isEmpty = ({ seenAt, actions }: RunRecord): boolean =>
  seenAt === null && actions.length === 0;

export function writePolicyOf(policy: Policy, now: number): WritePolicy {
  const keptFor = policy.retention.actions;
  return {
    writes: (tool) => policy.entries(tool).some(({ impact }) => isWrite(impact)),
    actionsKeptSince: keptFor ? now - keptFor : 0,
  };
}
