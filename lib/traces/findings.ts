import type { ActionView } from "../contract/actions/action";
import { groupBy } from "../contract/values/group-by";
import { isWrite } from "../contract/actions/impact";
import { plural } from "../contract/values/plural";
import type { Finding } from "../contract/runs/runs";
import { REASONS, type Reason } from "../contract/actions/states";
import type { Link, Links } from "./links";
import type { Span } from "./span";
import type { Tree } from "./tree";

const MAX_LINKS = 20;
const MAX_TRIPWIRES = 20;

export interface RunFacts {
  tree: Tree;
  actions: ActionView[];
  links: Links;
  endedWell: boolean;
  /** Whether policy calls this tool a write. */
  writes(tool: string): boolean;
  /** Finished actions older than this have been removed, so their absence shows nothing. */
  actionsKeptSince: number;
}

interface Write {
  tool: string;
  start: number;
  spanId?: string;
  actionId?: string;
}

/** Where what the agent says of a run disagrees with what it did. */
export function findingsOf(facts: RunFacts): Finding[] {
  const ungated = facts.links.unaccounted.filter(
    (span) => span.end !== null && span.start >= facts.actionsKeptSince && facts.writes(span.name),
  );
  return [
    ...effectsAroundTripwires(facts, ungated),
    ...ungatedWrites(ungated),
    ...unverifiedEffects(facts),
  ];
}

/** When its latest attempt began, on the agent's clock. A wait for a person puts that long after its span's start. */
export function startOfWrite({ lastAttempt }: ActionView, link: Link): number | null {
  if (!lastAttempt) return null;
  const callStart = link.host?.kind === "tool" ? link.host.start : -Infinity;
  return Math.max(callStart, link.onAgentClock(lastAttempt.grantedAt));
}

function effectsAroundTripwires({ tree, actions, links }: RunFacts, ungated: Span[]): Finding[] {
  const writes: Write[] = ungated.map(({ name, start, id }) => ({ tool: name, start, spanId: id }));
  for (const action of actions) {
    const { id, envelope, effect } = action;
    const link = links.of(action);
    const start = startOfWrite(action, link);
    if (start === null || !link.ranHere || !isWrite(envelope.impact) || effect === "none") continue;
    writes.push({ tool: envelope.tool, start, spanId: link.host?.id, actionId: id });
  }

  const tripwires = tree.nodes.filter(({ span }) => span.tripped).slice(-MAX_TRIPWIRES);
  return tripwires.flatMap(({ span }) => {
    const isBefore = ({ start }: Write) => start < (span.end ?? span.start);
    return [
      ...tripwireFinding("effect_before_tripwire", span, writes.filter(isBefore)),
      ...tripwireFinding(
        "effect_after_tripwire",
        span,
        writes.filter((it) => !isBefore(it)),
      ),
    ];
  });
}

const TRIPWIRE_TEXTS = {
  effect_before_tripwire: (guardrail: string, writes: string) =>
    `The guardrail "${guardrail}" tripped after ${writes} had started, so its refusal undid nothing.`,
  effect_after_tripwire: (guardrail: string, writes: string) =>
    `${writes} ran after the guardrail "${guardrail}" had tripped.`,
};

function tripwireFinding(
  kind: keyof typeof TRIPWIRE_TEXTS,
  guardrail: Span,
  writes: Write[],
): Finding[] {
  const [first] = writes;
  if (!first) return [];
  const others = writes.length > 1 ? ` and ${plural(writes.length - 1, "other write")}` : "";
  const linked = writes.slice(0, MAX_LINKS);
  return [
    {
      kind,
      text: TRIPWIRE_TEXTS[kind](guardrail.name, first.tool + others),
      spanIds: [...new Set([guardrail.id, ...linked.flatMap(({ spanId }) => spanId ?? [])])],
      actionIds: linked.flatMap(({ actionId }) => actionId ?? []),
    },
  ];
}

function ungatedWrites(ungated: Span[]): Finding[] {
  return [...groupBy(ungated, ({ name }) => name)].map(([tool, spans]) => ({
    kind: "ungated_write",
    text: `${tool} is a write under the policy, but was called ${spans.length === 1 ? "once" : plural(spans.length, "time")} without asking the gate.`,
    spanIds: spans.slice(0, MAX_LINKS).map(({ id }) => id),
    actionIds: [],
  }));
}

/**
 * What the agent had been told of an effect that has since failed. These are findings however the
 * run ended.
 */
const TOLD: Partial<Record<Reason, string>> = {
  effect_failed: "on its way",
  effect_reversed: "done",
};

function unverifiedEffects({ actions, links, endedWell }: RunFacts): Finding[] {
  return actions.flatMap((action): Finding[] => {
    const { id, title, state, reason } = action;
    if (state !== "unverified") return [];
    const { host } = links.of(action);
    const about = { spanIds: host ? [host.id] : [], actionIds: [id] };
    const told = reason && TOLD[reason];
    if (told) {
      const text = `The agent was told that “${title}” was ${told}, and it has since failed.`;
      return [{ kind: "failed_effect", text, ...about }];
    }
    const why = reason ? ` (${REASONS[reason].label.toLowerCase()})` : "";
    const text = `The run ended well, but “${title}” is unverified${why}.`;
    return endedWell ? [{ kind: "unverified_effect", text, ...about }] : [];
  });
}
