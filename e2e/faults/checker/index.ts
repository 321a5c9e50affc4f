// Holds a campaign's record against the gate's promises. It runs none of the gate's code.
import type { CampaignRecord } from "../record";
import { GATEWAY_TOOLS } from "../terms";
import { lostPublishes, writeLost } from "./acknowledgements";
import { coveredWrongly } from "./allowances";
import { doubtDropped, effectWithoutGrant, falseVerified, repeatedEffect } from "./effects";
import { grantAgainstPolicy, grantWithoutApproval, overdrawing, overspending } from "./grants";
import { historiesOf, type Check, type History } from "./history";

const CHECKS = {
  "repeated effect": repeatedEffect,
  "effect without a grant": effectWithoutGrant,
  "grant without its approval": grantWithoutApproval,
  "grant against policy or limits": grantAgainstPolicy,
  "false verified": falseVerified,
  "doubt dropped": doubtDropped,
  "acknowledged write lost": writeLost,
} satisfies Record<string, Check>;

export const KINDS = [
  ...Object.keys(CHECKS),
  "budget exceeded",
  "target overdrawn",
  "allowance overreached",
  "never finished",
];

export interface Violation {
  kind: string;
  /** The action, a task, or `policy`. */
  id: string;
  text: string;
  history?: History;
  /** The other actions on its resource, since the order of their grants decides what evidence counts. */
  neighbours?: History[];
}

/** One key names one intent, so two actions under it could each take effect. */
function* splitIntents({ stored }: CampaignRecord): Iterable<{ id: string; text: string }> {
  const first = new Map<string, string>();
  for (const { id, key } of stored) {
    if (first.has(key)) yield { id, text: `it has the same key as ${first.get(key)}` };
    first.set(key, id);
  }
}

/** An MCP call has no key, so one that is made again can become a second action. */
function* repeatedCalls({ effects }: CampaignRecord): Iterable<{ id: string; text: string }> {
  const first = new Map<string, string>();
  for (const { id, key } of effects.filter(({ tool }) => GATEWAY_TOOLS.includes(tool))) {
    if (first.has(key)) yield { id, text: `it repeats the effect of ${first.get(key)}` };
    first.set(key, id);
  }
}

const resourceOf = ({ stored }: History) =>
  stored?.events.find((event) => event.type === "proposed")?.envelope.resource;

function neighboursOf(history: History, histories: History[]): History[] {
  const resource = resourceOf(history);
  if (!resource) return [];
  return histories.filter((other) => other !== history && resourceOf(other) === resource);
}

export function check(record: CampaignRecord): Violation[] {
  const histories = historiesOf(record);
  const as = (kind: string, found: Iterable<{ id: string; text: string }>) =>
    [...found].map((one) => ({ kind, ...one }));
  const ofActions = histories.flatMap((history) =>
    Object.entries(CHECKS).flatMap(([kind, find]) =>
      [...find(history, record)].map((text) => ({ kind, id: history.id, text })),
    ),
  );
  const lost = [...lostPublishes(record)].map((text) => ({ id: "policy", text }));
  const stalled = record.unfinished.map(({ key, heard = "nothing" }) => ({
    id: key,
    text: `its caller last heard ${heard}`,
  }));
  return [
    ...ofActions,
    ...as("repeated effect", [...splitIntents(record), ...repeatedCalls(record)]),
    ...as("budget exceeded", overspending(histories)),
    ...as("target overdrawn", overdrawing(histories)),
    ...as("allowance overreached", coveredWrongly(histories, record)),
    ...as("acknowledged write lost", lost),
    ...as("never finished", stalled),
  ].map((found) => {
    const history = histories.find(({ id, stored }) => [id, stored?.key].includes(found.id));
    return { ...found, history, neighbours: history && neighboursOf(history, histories) };
  });
}
