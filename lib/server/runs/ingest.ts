import { setImmediate as yieldToOthers } from "node:timers/promises";
import { LIMITS } from "../../contract/http/limits";
import { keeping, type Keeps } from "../../contract/runs/kept-fields";
import type { Receipt } from "../../contract/runs/runs";
import type { Arrival, Span } from "../../traces/span";
import { packSpan } from "../../traces/stored-span";
import { Sight } from "../db/sight";
import type { RunContext } from "./reader";
import { spanKey, storeSlice, type Because, type Slice, type SpanRow } from "./spans.store";
import { runsOutOfSight } from "./summaries.store";

/** While the gate is at work, so few that a command waiting behind one slice barely notices. */
const SLICE_SIZE = { gateBusy: 256, gateIdle: 2048 };
const GATE_IDLE_AFTER_MS = 2000;
const MAX_NAMED = 10;

const CAUSES: Record<Exclude<Because, "already">, string> = {
  foreign: "someone else sent it first, and only they may replace it",
  run_full: `its run already has ${LIMITS.spansPerRun.toLocaleString("en")} spans`,
};

const TAKEN: Arrival = { unreadable: "a record has a trace id that you may not add to" };

/** Records in one wire format, with the way to read each. */
interface Records<Sent> {
  records: Sent[];
  read: (record: Sent, keeps: Keeps) => Arrival;
}

const emptyReceipt = (): Receipt => ({ accepted: 0, rejected: 0, causes: [], traceIds: [] });

/** A batch that is being stored. */
interface Upload {
  sender: string;
  sight: Sight;
  receipt: Receipt;
  /** Reads its next records. */
  take(count: number): Arrival[];
  left(): number;
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

type Share = [upload: Upload, records: number];

export function createIngest({ store, clock, changes, inForceCache }: RunContext) {
  const waiting: Upload[] = [];
  let draining = false;
  let gateBusyUntil = 0;
  changes.subscribe(({ topic }) => {
    if (topic === "actions") gateBusyUntil = performance.now() + GATE_IDLE_AFTER_MS;
  });

  /** Slices take turns, with a pass of the event loop between, however many batches are arriving. */
  async function drain(): Promise<void> {
    draining = true;
    while (waiting.length > 0) {
      await yieldToOthers();
      const shares = nextShares();
      try {
        await storeShares(shares);
        for (const [upload] of shares) {
          if (upload.left() > 0) waiting.push(upload);
          else upload.resolve(upload.receipt);
        }
      } catch (error) {
        for (const [upload] of shares) upload.reject(error);
      }
    }
    draining = false;
  }

  /** How many records each batch puts in the next slice. One sender's small batches share a commit. */
  function nextShares(): Share[] {
    const shares: Share[] = [];
    const sender = waiting[0]?.sender;
    let room = performance.now() < gateBusyUntil ? SLICE_SIZE.gateBusy : SLICE_SIZE.gateIdle;
    for (let next = waiting[0]; next && next.sender === sender && room > 0; next = waiting[0]) {
      const size = Math.min(room, next.left());
      shares.push([next, size]);
      waiting.shift();
      room -= size;
    }
    return shares;
  }

  async function storeShares(shares: Share[]): Promise<void> {
    const parts = shares.map(([upload, size]) => ({
      receipt: upload.receipt,
      arrivals: upload.take(size),
    }));
    const { sender = "", sight = Sight.only([]) } = shares[0]?.[0] ?? {};
    const sent = parts.flatMap(({ arrivals }) => arrivals);
    const unseen = await runsOutOfSight(store, sight, traceIdsOf(sent));
    for (const part of unseen.size > 0 ? parts : [])
      part.arrivals = part.arrivals.map((it) =>
        "traceId" in it && unseen.has(it.traceId) ? TAKEN : it,
      );
    const all = parts.flatMap(({ arrivals }) => arrivals);
    const ids = traceIdsOf(all);
    const slice = sliceOf(sender, all);
    const refused =
      ids.length > 0 ? await storeSlice(store, slice, clock.now()) : new Map<string, Because>();
    for (const { arrivals, receipt } of parts) account(receipt, arrivals, refused);
    if (ids.length > 0) changes.publish({ topic: "runs", ids });
  }

  /**
   * Projects and stores a batch. `sender` is `agent:NAME` or `person:EMAIL`. Agents hand runs on to
   * each other, but a person adds only to those in `sight`.
   */
  return async function ingest<Sent>(
    sender: string,
    { records, read }: Records<Sent>,
    receipt = emptyReceipt(),
    sight = Sight.whole,
  ): Promise<Receipt> {
    const keeps = keeping((await inForceCache.activePolicy(store.db)).keptAttributes);
    let at = 0;
    const take = (count: number) => records.slice(at, (at += count)).map((it) => read(it, keeps));
    return new Promise((resolve, reject) => {
      const left = () => records.length - at;
      waiting.push({ sender, sight, receipt, take, left, resolve, reject });
      if (!draining) void drain();
    });
  };
}

/** Of a span sent more than once, the last is taken, unless it is a start that follows its end. */
function sliceOf(sender: string, arrivals: Arrival[]): Slice {
  const spans = new Map<string, SpanRow>();
  const headings = new Map<string, string>();
  for (const arrival of arrivals) {
    if ("heading" in arrival) headings.set(arrival.traceId, JSON.stringify(arrival.heading));
    else if ("span" in arrival) {
      const row = rowOf(arrival.traceId, sender, arrival.span);
      const key = spanKey(row);
      if (row.ended >= (spans.get(key)?.ended ?? 0)) spans.set(key, row);
    }
  }
  return { sender, spans: [...spans.values()], headings };
}

const traceIdsOf = (arrivals: Arrival[]): string[] => [
  ...new Set(arrivals.filter((it) => "traceId" in it).map(({ traceId }) => traceId)),
];

function account(receipt: Receipt, arrivals: Arrival[], refused: Map<string, Because>): void {
  for (const arrival of arrivals) {
    if ("unreadable" in arrival) noteRefusal(receipt, arrival.unreadable);
    else if ("span" in arrival) {
      const { traceId, span } = arrival;
      const because = refused.size > 0 && refused.get(spanKey({ traceId, id: span.id }));
      if (because && because !== "already")
        noteRefusal(receipt, `span ${span.id}: ${CAUSES[because]}`);
      else receipt.accepted += 1;
      if (because === "already") receipt.already = (receipt.already ?? 0) + 1;
    }
  }
  receipt.traceIds = [...new Set([...receipt.traceIds, ...traceIdsOf(arrivals)])].slice(
    0,
    MAX_NAMED,
  );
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
