// Whether one action's records agree with each other.
import { isDeepStrictEqual } from "node:util";
import { canonical } from "../../contract/actions/digest";
import type { Action } from "../../gate/action";
import { refuseErasure } from "../../gate/erasure";
import { fold } from "../../gate/evolve";
import { allColumns, readWhole } from "../actions/records/action-row";
import { hashOfDecisions, withDecisionsOnly } from "../actions/records/decisions";
import { eventOf, hashOf, type EventRow } from "../actions/records/event-chain";
import { sha256 } from "../runtime/hash-chain";
import { completedFromEvents } from "../actions/records/upgrades";
import { erasedEvents, type History } from "./histories.store";

/** Columns that no event records, so the audit cannot check them. */
const UNRECORDED = { dueAt: null, epoch: null, agentSeenAt: null };

/** The action that the events make, or what is wrong. */
export function checkHistory(history: History): { action: Action } | { fault: string } {
  const { id, events, row, masked } = history;
  const erased = erasedEvents(history);
  const broken = brokenLink(events, masked ? events.length : erased);
  if (broken) return { fault: broken };
  try {
    const action = fold(events.map(eventOf));
    if (action.id !== id) return { fault: `its events are those of ${action.id}` };
    if (masked === true && !action.ruled.sensitive)
      return { fault: "it is masked, and not sensitive" };
    if (action.erased && !isSealed(events, erased))
      return { fault: "its erasure does not match the events before it" };
    if (!action.erased && action.digest !== `sha256:${sha256(canonical(action.envelope))}`)
      return { fault: "its envelope does not match its digest" };
    const altered = row ? alteredColumns(row, action, events) : [];
    if (altered.length === 0) return { action };
    return { fault: `its row disagrees with its events about ${altered.join(", ")}` };
  } catch (error) {
    return { fault: `its records cannot be read (${(error as Error).message})` };
  }
}

/**
 * Checks the hash chain. The first `unhashed` events were masked or erased, so their own hashes are
 * skipped.
 */
function brokenLink(events: EventRow[], unhashed: number): string | null {
  if (events.length === 0) return "it has no events";
  let previous = "";
  for (const [index, event] of events.entries()) {
    if (event.seq !== index + 1) return `event ${index + 1} is missing`;
    if (index >= unhashed && event.hash !== hashOf(event, previous))
      return `event ${event.seq} does not match its hash`;
    previous = event.hash;
  }
  return null;
}

/** Whether the first `count` events hold no value, were fit to be erased, and are as the erasure left them. */
function isSealed(events: EventRow[], count: number): boolean {
  const kept = events.slice(0, count);
  const [erasure, ...later] = events.slice(count).map(eventOf);
  return (
    erasure?.type === "erased" &&
    erasure.decisions === hashOfDecisions(kept) &&
    kept.every((row) => row.data === withDecisionsOnly(row).data) &&
    later.every(({ type }) => type === "seen") &&
    refuseErasure(fold(kept.map(eventOf))) === null
  );
}

function alteredColumns(row: Record<string, unknown>, action: Action, events: EventRow[]) {
  const head = events.at(-1)?.hash ?? "";
  const stored = { action, proposed: action, seq: 0, version: events.length, head, ...UNRECORDED };
  const { envelope: _, data: __, ...searched } = allColumns(stored);
  const altered = Object.entries(searched).flatMap(([name, value]) =>
    name in UNRECORDED || row[name] === value ? [] : name,
  );
  const { action: read } = readWhole({
    first: `${events[0]?.v}${events[0]?.data}`,
    createdAt: action.createdAt,
    envelope: String(row.envelope),
    data: completedFromEvents(String(row.data), action),
  });
  const plain = ({ envelope: { args, ...envelope }, ...rest }: Action): unknown => [
    args,
    JSON.parse(JSON.stringify([envelope, rest])),
  ];
  return isDeepStrictEqual(plain(read), plain(action)) ? altered : [...altered, "data"];
}
