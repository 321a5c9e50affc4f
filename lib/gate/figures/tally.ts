// What an action adds to the counts that pages show. The store keeps their sums, by agent, tool, case, rule and time.
import type { Figure } from "../../contract/console/insights";
import { OTHER_TOOLS } from "../../contract/console/queues";
import type { Reason, State } from "../../contract/actions/states";
import { latestAttempt, repliedAttempt, type Action } from "../action";
import { isToBeSeen } from "../commands/inquiry";
import { figuresOf, approvalWaitOf } from "./figures";

export type Metric =
  | `state:${State}:${Reason | ""}`
  | "no_reviewer"
  /** What admission would have said of observed actions, which are also counted by their state. */
  | `observed:${State}:${Reason | ""}`
  /** Stops that a reviewer has marked as seen. */
  | `seen:${Reason}`
  | Figure
  /** The sum of the waits for a person that are over. */
  | "waited_ms"
  /** Actions whose reply could be held against evidence, and those where the two disagree. */
  | "judged"
  | "disagreed";

/** An agent can invent any number of names, and every page reads the sums of each name. */
export const talliedAs = ({ uncounted, envelope }: Action): string =>
  uncounted && envelope.impact === null ? OTHER_TOOLS : envelope.tool;

export function metricsOf(action: Action): [Metric, number][] {
  const { state, reason, observed } = action;
  const agreed = replyAgrees(action);
  const counted: [Metric, boolean][] = [
    [`state:${state}:${reason ?? ""}`, true],
    ["no_reviewer", action.flags.includes("no_reviewer")],
    ...figuresOf(action).map((figure): [Metric, boolean] => [figure, true]),
    ["judged", agreed !== null],
    ["disagreed", agreed === false],
  ];
  if (observed) counted.push([`observed:${observed.state}:${observed.reason ?? ""}`, true]);
  if (reason && action.inquiry.seenBy !== null && isToBeSeen(action))
    counted.push([`seen:${reason}`, true]);
  const metrics = counted
    .filter(([, holds]) => holds)
    .map(([metric]): [Metric, number] => [metric, 1]);
  const wait = approvalWaitOf(action);
  return wait ? [...metrics, ["waited_ms", wait]] : metrics;
}

function replyAgrees(action: Action): boolean | null {
  const outcome = repliedAttempt(action)?.outcome;
  const { verdict: checked = "error", proof } = latestAttempt(action)?.check ?? {};
  if (proof === "already_so" || proof === "unknown") return null;
  const verdict = action.state === "verified" ? "present" : checked;
  if (verdict === "error" || verdict === "pending" || action.state === "verifying") return null;
  if (outcome === "succeeded") return verdict === "present";
  return outcome === "failed" ? verdict === "absent" || verdict === "failed" : null;
}

/** What an action can be filtered by, besides its agent and tool. Their sums say what there is to pick from. */
export const choicesOf = (action: Action): string[] => [
  ...(action.case ? [`case:${action.case}`] : []),
  ...new Set(action.review.approvals.map(({ by }) => `approver:${by.toLowerCase()}`)),
];

export function stateOfMetric(metric: string): { state: State; reason: Reason | null } | null {
  const [kind, state, reason] = metric.split(":");
  return kind === "state"
    ? { state: state as State, reason: (reason || null) as Reason | null }
    : null;
}
