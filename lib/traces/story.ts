// Puts a run's requests, actions and notable spans in order, and builds the lines of one page.
import type { ActionView, EventView } from "../contract/actions/action";
import { IMPACTS, isWrite } from "../contract/actions/impact";
import { decidingControl } from "../contract/actions/observing";
import { STATES, type Effect } from "../contract/actions/states";
import type {
  CallLine,
  EffectGroup,
  RequestLine,
  RunPageQuery,
  SpanStep,
} from "../contract/runs/story";
import { groupBy } from "../contract/values/group-by";
import { isSourceOfError, type Analysis } from "./analysis";
import { decisionOf, hasEffect } from "./overview";
import { glimpseOf } from "./pieces";
import type { Span } from "./span";

const LINES_A_PAGE = 100;
const MOST_EFFECT_GROUPS = 6;

/** A call's place in the story. Only the calls of the page that is shown become full lines. */
interface PlacedCall extends Pick<CallLine, "kind" | "id" | "n" | "at"> {
  action: ActionView;
}
type Placed = RequestLine | PlacedCall | SpanStep;

/** A message of the user's, timed by the gate's clock. */
type Said = Pick<RequestLine, "text" | "cut"> & { at: string };

function spanSteps({ tree, links, start }: Analysis, actions: ActionView[]): SpanStep[] {
  const ungated = new Set(links.unaccounted);
  const hosts = new Set(actions.map((action) => links.of(action).host));
  return tree.nodes.flatMap((node): SpanStep | [] => {
    const { span } = node;
    const step = (kind: SpanStep["kind"], name = span.name, at = span.start): SpanStep => ({
      kind,
      id: span.id,
      at: at - start,
      name,
      ...(span.status === "error" && { error: span.errorType ?? "error" }),
    });
    if (span.tripped) return step("tripped", span.name, endOf(span));
    if (ungated.has(span)) return step("tool");
    if (span.kind === "handoff") return step("handoff", span.handoff?.to);
    const isTold = span.kind === "tool" && hosts.has(span);
    return isSourceOfError(node) && !isTold ? step("error", span.name, endOf(span)) : [];
  });
}

const endOf = (span: Span) => span.end ?? span.start;

/** Calls keep the order of their proposals. What the user said goes before the first call that followed it. */
export function placeLines(analysis: Analysis, actions: ActionView[], said: Said[]): Placed[] {
  let latest = 0;
  const calls = actions.map((action, index): PlacedCall => {
    const proposedAt = analysis.links.of(action).onAgentClock(action.createdAt);
    latest = Math.max(latest, proposedAt - analysis.start);
    return { kind: "call", id: action.id, n: index + 1, at: latest, action };
  });
  const steps = [...calls, ...spanSteps(analysis, actions)].sort((a, b) => a.at - b.at);

  const lines: Placed[] = [];
  let next = 0;
  function tellUntil(time: string) {
    for (let it = said[next]; it && it.at <= time; it = said[++next])
      lines.push({ kind: "request", id: `request-${next}`, text: it.text, cut: it.cut });
  }
  // A request is sent with the first call after it, so the opening one arrives after the run's first spans.
  tellUntil(actions[0]?.createdAt ?? said[0]?.at ?? "");
  for (const step of steps) {
    if (step.kind === "call") tellUntil(step.action.createdAt);
    lines.push(step);
  }
  tellUntil(said.at(-1)?.at ?? "");
  return lines;
}

const isPlainRead = ({ envelope, state }: ActionView) =>
  !isWrite(envelope.impact) && state === "completed";

function isChange(line: Placed): boolean {
  if (line.kind === "call") return !isPlainRead(line.action);
  return line.kind !== "handoff";
}

export function pageOfLines(all: Placed[], { page: asked, call, only }: RunPageQuery) {
  const lines = only ? all.filter((line) => isChange(line) || line.id === call) : all;
  const pages = Math.max(1, Math.ceil(lines.length / LINES_A_PAGE));
  const ofCall = Math.ceil((lines.findIndex(({ id }) => id === call) + 1) / LINES_A_PAGE);
  const page = Math.min(pages, asked ?? Math.max(1, ofCall));
  return { page, pages, lines: lines.slice((page - 1) * LINES_A_PAGE, page * LINES_A_PAGE) };
}

function decisionsOf(action: ActionView, events: EventView[]): string[] {
  const { controls, observed, allowance, attempts, envelope, state, reason } = action;
  if (observed) return isPlainRead(action) ? [] : [controls[decidingControl(observed)].text];
  const byPeople = events.filter(decisionOf);
  const byPerson = state === "cancelled" || state === "resolved" || reason === "rejected";
  const last = byPeople.at(-1)?.type ?? "";
  // The action's own sentence tells of the decision that ended it.
  if (byPerson && reason !== "reverted" && ENDINGS.includes(last)) byPeople.pop();
  if (byPeople.length > 0) return byPeople.map(({ text }) => text);
  if (allowance) return [controls.authority.text];
  return attempts > 0 && isWrite(envelope.impact) ? [controls.policy.text] : [];
}

const ENDINGS = ["rejected", "cancellation_requested", "resolved"];

/** `kept` is what the model was given. Without it, a write still has the reply that the gate stores. */
export function callLine(
  { action, ...place }: PlacedCall,
  events: EventView[],
  kept: { text: string; cut: boolean } | undefined,
): CallLine {
  const { title, state, reason, observed, undoOf, envelope } = action;
  const { agent, tool, impact, args } = envelope;
  const stored = action.result ?? action.lastAttempt?.error ?? null;
  const reply =
    kept?.text ?? (stored === null || typeof stored === "string" ? stored : JSON.stringify(stored));
  const inTitle = ` ${title.replace(/[$`]|[,:](?= )/g, "")} `;
  return {
    ...place,
    ...{ title, state, reason, observed, undoOf, agent, tool, impact },
    args: glimpseOf(JSON.stringify(args), ({ text }) => !inTitle.includes(` ${text} `)),
    cameBack: reply === null ? null : { ...glimpseOf(reply), kept: kept !== undefined },
    decisions: decisionsOf(action, events),
    outcome: isPlainRead(action) ? null : action.detail,
  };
}

const WORST_FIRST: Effect[] = ["differs", "unknown", "reported", "confirmed", "reverted"];

const weightOf = ({ effect, envelope }: ActionView) =>
  WORST_FIRST.indexOf(effect) * IMPACTS.length - IMPACTS.indexOf(envelope.impact ?? "unclear");

/** What stands at the top of the story. `undoable` holds the ids of the actions that can be undone now. */
export function summedUp(actions: ActionView[], undoable: Set<string>) {
  const effects = actions.filter(hasEffect).sort((a, b) => weightOf(a) - weightOf(b));
  const alike = groupBy(effects, ({ id, envelope, effect }) =>
    effects.length > MOST_EFFECT_GROUPS ? `${effect} ${undoable.has(id)} ${envelope.tool}` : id,
  );
  const effectGroups = [...alike.values()]
    .slice(0, MOST_EFFECT_GROUPS)
    .flatMap(([first, ...rest]): EffectGroup | [] =>
      !first || first.effect === "none"
        ? []
        : {
            tool: first.envelope.tool,
            effect: first.effect,
            undoable: undoable.has(first.id),
            count: rest.length + 1,
            first: { id: first.id, title: first.title },
          },
    );
  const inQueue = (queue: string) =>
    actions.filter(({ state }) => STATES[state].queue === queue).length;
  return {
    effectGroups,
    moreEffects: effectGroups.reduce((left, { count }) => left - count, effects.length),
    waiting: inQueue("approvals"),
    stopped: inQueue("blocked"),
  };
}
