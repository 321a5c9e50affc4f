import type { ActionView } from "../contract/actions/action";
import type { RunStatus, RunView } from "../contract/runs/runs";
import { isOpen } from "../contract/actions/states";
import type { Ending } from "./ending";
import { CLOCK_MARGIN_MS, type Links } from "./links";
import type { Span } from "./span";

const QUIET_AFTER_MS = 2 * 60_000;
/** Spans that arrive this long after they happened come from a file, not from a live agent. */
const SAVED_AFTER_MS = 24 * 3_600_000;

/** All that has been heard of a run. */
interface Heard {
  ending: Ending | null;
  spans: Span[];
  actions: ActionView[];
  links: Links;
  /** Null for a run that a person imported. */
  agent: string | null;
  /** When its latest span arrived. */
  seenAt: number | null;
}

type Outcome = Exclude<RunStatus, "running" | "waiting" | "quiet">;

/** An undo is a person's call, and an action that another run has resumed is now that run's. */
const ownActions = ({ actions, links }: Heard) =>
  actions.filter((action) => !action.undoOf && !links.of(action).resumedIn);

/** How the agent's own work ended, whatever people decide afterwards. Null while it has not. */
export function outcomeOf(heard: Heard): Outcome | null {
  const { ending, actions, links, seenAt } = heard;
  if (!ending) return null;
  const own = ownActions(heard);
  const resumedSince = (action: ActionView) => {
    const { sendings, host } = links.of(action);
    const last = sendings.slice(1).at(-1);
    return Boolean(last?.spanId) && (last?.at ?? 0) > (seenAt ?? 0) && last?.spanId !== host?.id;
  };
  if (ending.status !== "error" && own.some(resumedSince)) return null;
  if (ending.status === "paused")
    return actions.some((action) => links.of(action).resumedIn) ? "ok" : "interrupted";
  if (ending.status !== "ok") return ending.status;
  const lastStep = heard.spans.reduce((time, it) => Math.max(time, isStep(it) ? it.start : 0), 0);
  const paused = lastStep > 0 && own.some((it) => pausedAt(it, ending, lastStep, heard));
  return paused ? "interrupted" : "ok";
}

const isStep = ({ kind, turn }: Span) => kind === "model" || turn !== undefined;

/** Whether the run ended while this action waited for a person, with no model turn after it. */
function pausedAt(action: ActionView, ending: Ending, lastStep: number, heard: Heard): boolean {
  const { approval, lastAttempt, state, since, createdAt } = action;
  const { host, onAgentClock } = heard.links.of(action);
  if (!approval || !host || (!isOpen(state) && since === createdAt)) return false;
  if (isStep(host)) return lastStep < (host.end ?? Infinity);
  if (lastStep >= (host.kind === "tool" ? (host.end ?? Infinity) : onAgentClock(createdAt)))
    return false;
  if (!lastAttempt && isOpen(state)) return true;
  const decidedAt = lastAttempt?.grantedAt ?? since;
  return (
    Date.parse(decidedAt) > (heard.seenAt ?? 0) ||
    onAgentClock(decidedAt) > ending.at + CLOCK_MARGIN_MS
  );
}

/** Never `quiet`, which depends on when it is read: see `asOf`. */
export function statusOf(heard: Heard, outcome: Outcome | null): RunStatus {
  if (outcome === "error") return outcome;
  const states = new Set(ownActions(heard).map(({ state }) => state));
  if (states.has("awaiting_approval")) return "waiting";
  if (states.has("running")) return "running";
  if (states.has("ready")) return "waiting";
  return outcome ?? "running";
}

/**
 * When the agent last sent a span or a request about an action. What people and the gate do does
 * not count.
 */
export function lastHeardOf({ actions, links, seenAt }: Heard): number {
  let latest = seenAt ?? 0;
  for (const action of actions) {
    const { sendings, resumedIn } = links.of(action);
    if (action.undoOf && latest > 0) continue;
    const spokeAt = resumedIn || !action.agentSeenAt ? 0 : Date.parse(action.agentSeenAt);
    latest = Math.max(latest, sendings.at(-1)?.at ?? 0, spokeAt);
  }
  return latest;
}

/**
 * When the run becomes `quiet` if nothing more arrives. Null while its agent is working on an
 * action.
 */
export function quietAtOf(heard: Heard, lastHeard: number, lastSpan: number): number | null {
  const underWay = ({ state, reason, lastAttempt }: ActionView) =>
    state === "running" ||
    (state === "verifying" && reason === null && lastAttempt?.outcome !== "lost");
  if (ownActions(heard).some(underWay)) return null;
  if (heard.actions.length > 0 || heard.spans.length === 0) return lastHeard + QUIET_AFTER_MS;
  if (heard.agent === null) return Math.min(lastSpan, lastHeard - 1);
  return (lastHeard - lastSpan > SAVED_AFTER_MS ? lastSpan : lastHeard) + QUIET_AFTER_MS;
}

export const asOf = (now: number, run: RunView): RunView =>
  run.quietAt && now > Date.parse(run.quietAt) ? { ...run, status: "quiet" } : run;
