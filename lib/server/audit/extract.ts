// The part of the history that an auditor asks for. It keeps whole chains, so that it can be checked.
import { z } from "zod";
import { plural } from "../../contract/values/plural";
import type { ActionEvent } from "../../gate/events";
import { eventOf, type EventRow } from "../actions/records/event-chain";
import type { SettingChange } from "../runtime/settings.store";
import {
  isChange,
  isCovered,
  isHistory,
  isPolicyText,
  type Entry,
  type History,
} from "./histories.store";

export const extractSchema = z.object({
  from: z.iso.datetime().optional(),
  to: z.iso.datetime().optional(),
  agent: z.string().optional(),
});
export type Extract = z.infer<typeof extractSchema>;

export const inWords = ({ agent, from, to }: Extract): string =>
  [agent && `the agent ${agent}`, from && `from ${from}`, to && `before ${to}`]
    .filter(Boolean)
    .join(", ");

/** Skips an unreadable record. The audit itself reports it. */
function unlessBroken<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const fromEvents = <T>(events: EventRow[], read: (event: ActionEvent) => T[]): T[] =>
  events.flatMap((row) => unlessBroken(() => read(eventOf(row))));

/** The policy versions that a history cites, without 0, which means no policy. */
export const versionsCitedIn = ({ events }: History): number[] =>
  fromEvents(events, (event) => {
    const citing = "ruled" in event ? event.ruled : "grant" in event ? event.grant : null;
    return citing?.policyVersion ? [citing.policyVersion] : [];
  });

const settingsChangedIn = (data: string): string[] =>
  unlessBroken(() =>
    (JSON.parse(data) as { settings: SettingChange[] }).settings.map(({ name }) => name),
  );

/** Yields the entries that belong in the extract, and then gives `say` the count of its actions. */
export async function* extracted(
  entries: AsyncIterable<Entry>,
  extract: Extract,
  say: (line: string) => void,
): AsyncGenerator<Entry> {
  const from = extract.from ? Date.parse(extract.from) : -Infinity;
  const to = extract.to ? Date.parse(extract.to) : Infinity;
  const isWithin = (at: number) => at >= from && at < to;
  const cited = new Set<number>();
  const changed = new Set<string>();
  let actions = 0;
  for await (const entry of entries) {
    if (isPolicyText(entry)) {
      if (cited.has(entry.version) || changed.has(entry.id)) yield entry;
    } else if (isCovered(entry)) {
      if (Date.parse(entry.to) > from && Date.parse(entry.from) < to) yield entry;
    } else if (isChange(entry)) {
      const { at, data } = entry.change;
      if (isWithin(at)) settingsChangedIn(data).forEach((name) => changed.add(name));
      yield entry;
    } else if (!isHistory(entry)) {
      if ([entry.finishedAt, entry.removedAt].some(isWithin)) yield entry;
    } else if (entry.events.some(({ at }) => isWithin(at)) && isOf(extract.agent, entry)) {
      versionsCitedIn(entry).forEach((version) => cited.add(version));
      actions += 1;
      yield entry;
    }
  }
  say(`The extract (${inWords(extract)}) has ${plural(actions, "action")}.`);
}

const isOf = (agent: string | undefined, { events }: History): boolean =>
  agent === undefined ||
  fromEvents(events.slice(0, 1), (event) =>
    event.type === "proposed" ? [event.envelope.agent] : [],
  ).every((named) => named === agent);
