import { setImmediate as yieldToOthers } from "node:timers/promises";
import { LIMITS } from "../contract/limits";
import { keeping, type Keeps } from "../contract/projection";
import type { Receipt } from "../contract/runs";
import { spanKey, storeSlice, type RefusedSpan, type Slice, type SpanRow } from "../store/spans";
import type { Arrival, Span } from "../traces/span";
import { packSpan } from "../traces/stored-span";
import type { RunContext } from "./run-reader";

/** While the gate is at work, so few that a command waiting behind one slice barely notices. */
const SLICE_SIZE = { gateBusy: 256, gateIdle: 1024 };
const GATE_IDLE_AFTER_MS = 2000;
const MAX_NAMED = 10;

const CAUSES: Record<RefusedSpan["because"], string> = {
  foreign: "someone else sent it first, and only they may replace it",
  run_full: `its run already has ${LIMITS.spansPerRun.toLocaleString("en")} spans`,
};

/** Records in one wire format, with the way to read each. */
interface Batch<Sent> {
  records: Sent[];
  read: (record: Sent, keeps: Keeps) => Arrival;
}

const emptyReceipt = (): Receipt => ({ accepted: 0, rejected: 0, causes: [], traceIds: [] });

export function createIngest({ store, changes, standings }: RunContext) {
  let lastSlice: Promise<unknown> = Promise.resolve();
  let gateBusyUntil = 0;
  changes.subscribe(({ topic }) => {
    if (topic === "actions") gateBusyUntil = Date.now() + GATE_IDLE_AFTER_MS;
  });

  /** Slices take turns, with a pass of the event loop between, however many batches are arriving. */
  function inTurn(work: () => Promise<void>): Promise<void> {
    const turn = lastSlice.then(() => yieldToOthers()).then(work);
    lastSlice = Promise.allSettled([turn]);
    return turn;
  }

  async function ingestSlice(sender: string, arrivals: Arrival[], receipt: Receipt) {
    const slice = sliceOf(sender, arrivals, receipt);
    const traceIds = new Set(arrivals.flatMap((it) => ("traceId" in it ? it.traceId : [])));
    if (traceIds.size === 0) return;

    const refused = await storeSlice(store, slice);
    receipt.accepted -= refused.length;
    refused.forEach(({ id, because }) => noteRefusal(receipt, `span ${id}: ${CAUSES[because]}`));
    receipt.traceIds = [...new Set([...receipt.traceIds, ...traceIds])].slice(0, MAX_NAMED);
    changes.publish({ topic: "runs", ids: [...traceIds] });
  }

  /** Projects and stores a batch. `sender` is `agent:NAME` or `person:EMAIL`. */
  return async function ingest<Sent>(
    sender: string,
    { records, read }: Batch<Sent>,
    receipt = emptyReceipt(),
  ): Promise<Receipt> {
    const keeps = keeping((await standings.activePolicy(store.db)).keptAttributes);
    for (let at = 0; at < records.length;) {
      await inTurn(() => {
        const size = Date.now() < gateBusyUntil ? SLICE_SIZE.gateBusy : SLICE_SIZE.gateIdle;
        const arrivals = records.slice(at, at + size).map((record) => read(record, keeps));
        at += size;
        return ingestSlice(sender, arrivals, receipt);
      });
    }
    return receipt;
  };
}

/** Of a span sent more than once, the last is taken, unless it is a start that follows its end. */
function sliceOf(sender: string, arrivals: Arrival[], receipt: Receipt): Slice {
  const spans = new Map<string, SpanRow>();
  const headings = new Map<string, string>();
  for (const arrival of arrivals) {
    if ("unreadable" in arrival) noteRefusal(receipt, arrival.unreadable);
    else if ("heading" in arrival) headings.set(arrival.traceId, JSON.stringify(arrival.heading));
    else {
      const row = rowOf(arrival.traceId, sender, arrival.span);
      const key = spanKey(row);
      if (row.ended >= (spans.get(key)?.ended ?? 0)) spans.set(key, row);
      receipt.accepted += 1;
    }
  }
  return { sender, spans: [...spans.values()], headings };
}

export const rowOf = (traceId: string, sender: string, span: Span): SpanRow => ({
  traceId,
  id: span.id,
  sender,
  ended: span.end === null ? 0 : 1,
  data: packSpan(span),
  attributes: span.attributes ? JSON.stringify(span.attributes) : null,
});

function noteRefusal(receipt: Receipt, cause: string): void {
  receipt.rejected += 1;
  if (receipt.causes.length < MAX_NAMED && !receipt.causes.includes(cause)) {
    receipt.causes.push(cause);
  }
}
