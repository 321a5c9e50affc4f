// A checkpoint holds the end of each action's chain, and of the changes to settings.
// Whatever honestly happens later only adds to a chain.
import { z } from "zod";
import { MASKED } from "../../contract/actions/masked";
import { hashOfDecisions } from "../actions/records/decisions";
import type { Link } from "../runtime/hash-chain";
import {
  erasedEvents,
  isChange,
  isCovered,
  isHistory,
  isPolicyText,
  type Entry,
  type History,
  type Tombstone,
} from "./histories.store";
import type { AuditReport } from "./report";
import { openSealed } from "./sealed-file";

/** For clocks that disagree, and transactions that were under way. */
export const CLOCK_SLACK_MS = 3_600_000;

const markSchema = z.object({
  n: z.int(),
  action: z.string(),
  events: z.int(),
  hash: z.string(),
  /**
   * A hash of who decided what, which neither masking nor erasure changes. Absent in checkpoints of
   * 0.1.0.
   */
  decisions: z.string().optional(),
  /** The action had already been removed. */
  removed: z.boolean().optional(),
});
type Mark = z.infer<typeof markSchema>;

/** The last line before the seal. Release 0.1.0 wrote none. */
const changeMarkSchema = z.object({ change: z.int(), hash: z.string() });
type ChangeMark = z.infer<typeof changeMarkSchema>;

const endsOf = ({ events }: History) => ({
  hash: events.at(-1)?.hash ?? "",
  decisions: hashOfDecisions(events),
});

export async function* marksOf(entries: AsyncIterable<Entry>): AsyncGenerator<Mark | ChangeMark> {
  let last = { change: 0, hash: "" };
  for await (const entry of entries) {
    if (isPolicyText(entry) || isCovered(entry)) continue;
    if (isChange(entry)) {
      last = { change: entry.change.seq, hash: entry.change.hash };
      continue;
    }
    const { seq: n, id: action } = entry;
    yield isHistory(entry)
      ? { n, action, events: entry.events.length, ...endsOf(entry) }
      : { n, action, events: entry.version, hash: entry.head, removed: true };
  }
  yield last;
}

/**
 * Checks the entries against a checkpoint as it yields them. Both are in the same order, so neither
 * is held in memory.
 */
export async function* heldAgainst(
  path: string,
  entries: AsyncIterable<Entry>,
  report: AuditReport,
): AsyncGenerator<Entry> {
  const { writtenAt, records } = await openSealed(
    path,
    "checkpoint",
    markSchema.or(changeMarkSchema),
  );
  const knownUntil = writtenAt - CLOCK_SLACK_MS;
  let { value: mark } = await records.next();

  let lastChange: ChangeMark | undefined;
  let metLastChange = false;

  /**
   * Advances to the entry's mark in the checkpoint, and reports as missing each action whose mark
   * it skips.
   */
  async function markOf(entry?: History | Tombstone): Promise<Mark | undefined> {
    while (mark && ("n" in mark ? mark.n : Infinity) <= (entry?.seq ?? Infinity)) {
      const taken = mark;
      mark = (await records.next()).value;
      if ("change" in taken) {
        lastChange = taken;
        continue;
      }
      if (taken.action === entry?.id) return taken;
      if (!report.extract) report.fault(taken.action, "it is in the checkpoint, and is gone");
    }
    return undefined;
  }

  for await (const entry of entries) {
    if (isPolicyText(entry) || isCovered(entry)) {
      yield entry;
      continue;
    }
    if (isChange(entry)) {
      await markOf();
      metLastChange ||= entry.change.seq === lastChange?.change;
      const fault = lastChange && compareChange(entry.change, lastChange, knownUntil);
      if (fault) report.fault(entry.id, fault);
      yield entry;
      continue;
    }
    const own = await markOf(entry);
    const fault = isHistory(entry)
      ? (compareHistory(entry, own, knownUntil) ?? compareDecisions(entry, own, report))
      : compareTombstone(entry, own, knownUntil);
    if (fault) report.fault(entry.id, fault);
    yield entry;
  }
  await markOf();
  if (lastChange?.change && !metLastChange)
    report.fault(`change ${lastChange.change}`, "it is in the checkpoint, and is gone");
}

function compareChange({ seq, hash, at }: Link, mark: ChangeMark, knownUntil: number) {
  if (seq === mark.change && hash !== mark.hash)
    return "the changes up to it are not those in the checkpoint";
  const backdated = seq > mark.change && at < knownUntil;
  return backdated && "it is dated before the checkpoint, which does not have it";
}

const REWRITTEN = "its history is not the one in the checkpoint";
const cutShort = (events: number, mark: Mark) =>
  `it had ${mark.events} events at the checkpoint, and now has ${events}`;

function compareHistory({ events, masked }: History, mark: Mark | undefined, knownUntil: number) {
  if (mark && events.length < mark.events) return cutShort(events.length, mark);
  const hash = mark && events[mark.events - 1]?.hash;
  if (mark && hash !== mark.hash && !(masked && hash === MASKED)) return REWRITTEN;
  const backdated = events.slice(mark?.events).find(({ at }) => at < knownUntil);
  return (
    backdated && `event ${backdated.seq} is dated before the checkpoint, which does not have it`
  );
}

/**
 * The hashes of masked or erased events cannot be recomputed, so their decisions are compared
 * instead.
 */
function compareDecisions(history: History, mark: Mark | undefined, report: AuditReport) {
  if (!mark || (!history.masked && erasedEvents(history) === 0)) return undefined;
  if (mark.decisions === undefined) report.unproven += 1;
  else if (hashOfDecisions(history.events.slice(0, mark.events)) !== mark.decisions)
    return "who decided what is not as in the checkpoint";
  return undefined;
}

function compareTombstone(tombstone: Tombstone, mark: Mark | undefined, knownUntil: number) {
  if (!mark) return undefined;
  const { version, head, removedAt } = tombstone;
  if (version < mark.events) return cutShort(version, mark);
  if ((mark.removed || version === mark.events) && head !== mark.hash) return REWRITTEN;
  if (!mark.removed && removedAt < knownUntil)
    return "its removal is dated before the checkpoint, which still has it";
  return undefined;
}
