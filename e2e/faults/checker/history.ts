import type { EventOf, Happening } from "../../../lib/gate/events";
import type { CampaignRecord, Stored, ToolRequest } from "../record";

/** All that is known of one action, from every side. */
export type History = {
  id: string;
  stored: Stored | undefined;
  /** As it was just before each restore, unless retention had removed it for good. */
  beforeRestores: Stored[];
} & Pick<CampaignRecord, "requests" | "effects" | "acknowledgements" | "decisions" | "told">;

/** Yields a sentence for each way in which the history breaks one promise. */
export type Check = (history: History, record: CampaignRecord) => Iterable<string>;

export const only = <T extends Happening["type"]>(type: T, events: Stored["events"] = []) =>
  events.filter((event): event is EventOf<T> => event.type === type);

export function historiesOf(record: CampaignRecord): History[] {
  const histories = new Map<string, History>();
  function of(id: string): History {
    const empty = { requests: [], effects: [], acknowledgements: [], decisions: [], told: [] };
    const history = histories.get(id) ?? { id, stored: undefined, beforeRestores: [], ...empty };
    histories.set(id, history);
    return history;
  }
  for (const stored of record.stored) of(stored.id).stored = stored;
  for (const stored of record.restores.flatMap(({ stored }) => stored))
    if (stored !== of(stored.id).stored) of(stored.id).beforeRestores.push(stored);
  for (const sent of record.requests) of(sent.id).requests.push(sent);
  for (const effect of record.effects) of(effect.id).effects.push(effect);
  for (const decision of record.decisions) of(decision.id).decisions.push(decision);
  for (const told of record.told) of(told.id).told.push(told);
  for (const acknowledgement of record.acknowledgements)
    if (acknowledgement.action)
      of(acknowledgement.action.id).acknowledgements.push(acknowledgement);
  return [...histories.values()];
}

/** Each grant, with the events that came before it and the envelope that it was for. */
export function grantsOf({ stored }: Pick<History, "stored">) {
  const events = stored?.events ?? [];
  return only("granted", events).map((granted) => {
    const before = events.slice(0, events.indexOf(granted));
    const revision = only("revised", before).at(-1) ?? only("proposed", before)[0];
    if (!revision) throw new Error(`${stored?.id} was granted, but never proposed.`);
    const { envelope, digest } = revision;
    return { ...granted.grant, at: granted.at, before, envelope, digest };
  });
}

/** Also those that a restore has forgotten, each once. */
export function everyGrantOf({ stored, beforeRestores }: History) {
  const grants = [...beforeRestores, stored].flatMap((stored) => grantsOf({ stored }));
  return [...new Map(grants.map((grant) => [`${grant.n} ${grant.at}`, grant])).values()];
}

/** The grant that a request was sent under, if this timeline has it. */
export const grantFor = (
  { attempt, sentAt }: ToolRequest,
  grants: ReturnType<typeof grantsOf>,
  record: CampaignRecord,
) => grants.findLast(({ n, at }) => n === attempt && Math.min(...realTimes(at, record)) <= sentAt);

/** The allowance that these events leave an action under. */
export function coverOf(events: Stored["events"]) {
  const latest = events.findLast(({ type }) => type === "covered" || type === "cover_lapsed");
  return latest?.type === "covered" ? latest.allowance : undefined;
}

/** After a step back the servers' clock shows some times twice, so a time of theirs is one of these real ones. */
export function realTimes(shown: number, { clockSteps }: CampaignRecord): number[] {
  let offset = 0;
  return [{ at: 0, by: 0 }, ...clockSteps]
    .map(({ at: from, by }, n) => ({ from, until: clockSteps[n]?.at, at: shown - (offset += by) }))
    .filter(({ from, until = Infinity, at }) => from <= at && at < until)
    .map(({ at }) => at);
}
