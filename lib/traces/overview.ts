import type { ActionView, EventView } from "../contract/actions/action";
import { isWrite } from "../contract/actions/impact";
import type { RunOverview } from "../contract/runs/runs";
import { isSourceOfError, type Analysis } from "./analysis";

const MAX_ERRORS = 5;
const MAX_OTHER_RUNS = 5;

const DECISIONS = new Map([
  ["approved", "Approved"],
  ["rejected", "Rejected"],
  ["approval_withdrawn", "Approval withdrawn"],
  ["cancellation_requested", "Cancelled"],
  ["resolved", "Resolved"],
]);

/** As in "Approved by ana@example.com", if the event is a person's decision. */
export function decisionOf({ type, actor, data }: EventView): string | undefined {
  const decision = type === "revised" && data.amendment ? "Amended" : DECISIONS.get(type);
  const person = /^person:(.*)/.exec(actor)?.[1];
  return decision && person && `${decision} by ${person}`;
}

/** An undo is no effect of its own: its original shows as reverted instead. */
export const hasEffect = ({ effect, envelope, undoOf }: ActionView): boolean =>
  effect !== "none" && isWrite(envelope.impact) && undoOf === null;

/** `events` are at least those of the actions that people have had a part in. */
export function overviewOf(
  { run, tree, links, findings, session }: Analysis,
  actions: ActionView[],
  events: Map<string, EventView[]>,
): RunOverview {
  const errorSpanIds = tree.nodes
    .filter(isSourceOfError)
    .slice(0, MAX_ERRORS)
    .map(({ span }) => span.id);
  const labelled = (id: string): [string, string] => {
    const { name = id, errorType } = tree.byId.get(id)?.span ?? {};
    return [id, errorType ? `${name}: ${errorType}` : name];
  };
  const others = (way: "resumes" | "resumedIn") =>
    [...new Set(actions.flatMap((action) => links.of(action)[way] ?? []))].slice(0, MAX_OTHER_RUNS);
  const effects: RunOverview["effects"] = {};
  for (const { effect } of actions.filter(hasEffect)) effects[effect] = (effects[effect] ?? 0) + 1;
  return {
    run,
    findings,
    errorSpanIds,
    spanLabels: Object.fromEntries(
      [...errorSpanIds, ...findings.flatMap(({ spanIds }) => spanIds)].map(labelled),
    ),
    decisions: [...events.values()].flat().filter(decisionOf).length,
    effects,
    resumes: others("resumes"),
    resumedIn: others("resumedIn"),
    session,
  };
}
