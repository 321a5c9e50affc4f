import type { Campaign } from "./campaign";
import { KINDS, type Violation } from "./checker";

const SHOWN = 5;
const figure = (count: number) => count.toLocaleString("en");

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const commonestFirst = [...counts].sort(([, a], [, b]) => b - a);
  return commonestFirst.map(([name, count]) => `${figure(count)} ${name}`).join(", ") || "none";
}

export function summarise(
  { record, faults, messages, calls, lateKills }: Campaign,
  violations: Violation[],
): string {
  const { stored, requests, effects, acknowledgements } = record;
  const entries = record.watched?.entries ?? [];
  const events = stored.flatMap(({ events }) => events);
  const endings = events.flatMap((event) => {
    if (event.type === "reported") return event.late ? "reported after being lost" : event.outcome;
    return event.type === "lost" ? "lost" : [];
  });
  const late = events.filter((event) => event.type === "granted" && event.grant.late);
  const happened = (what: string) => events.filter(({ type }) => type === what).length;
  const count = (kind: string) => violations.filter((found) => found.kind === kind).length;
  return [
    `${figure(stored.length)} actions: ${tally(stored.map(({ state }) => state))}`,
    `${figure(stored.filter(({ removed }) => removed).length)} of them were removed by retention`,
    `${figure(happened("restored"))} were open in a backup that was restored`,
    `${figure(faults.length)} faults: ${tally(faults)}`,
    `${figure(messages.length)} requests: ${tally(messages)}`,
    `${figure(calls.length)} calls at the gateways: ${tally(calls)}`,
    `${figure(late.length)} attempts ran with no caller waiting, and ${figure(lateKills.length)} gateways were killed under one: ${tally(lateKills.map(({ step }) => `${step} the write`))}`,
    `${figure(happened("granted"))} attempts: ${tally(endings)}`,
    `${figure(happened("allowance_given"))} allowances covered ${figure(happened("covered"))} calls`,
    `${figure(requests.length)} calls reached the destination, and ${figure(effects.length)} took effect`,
    `${figure(entries.length)} records were watched, and ${figure(entries.filter(({ action }) => !action).length)} of them were outsiders'`,
    `${figure(acknowledgements.length)} writes were acknowledged`,
    "",
    ...KINDS.map((kind) => `${String(count(kind)).padStart(5)}  ${kind}`),
    ...violations.slice(0, SHOWN).map(({ kind, id, text }) => `\n${kind}: ${id}: ${text}`),
  ].join("\n");
}
