// What a watch does with a record that no action explains. Its item is an action that nobody proposed.
import type { Envelope } from "../../contract/actions/action";
import { watchAgent } from "../../contract/actions/watches";
import { refuse, type Refusal } from "../../contract/http/problem";
import type { JsonObject } from "../../contract/values/json";
import { DEFAULT_APPROVAL } from "../../policy/defaults";
import type { Watch } from "../../policy/policy";
import { latestAttempt, liveAttempt, type Unexplained } from "../action";
import type { EventOf } from "../events";
import { begin } from "../evolve";
import { fingerprintOf } from "../revision";
import { at, Step, type Inputs } from "../step";
import { catchUp } from "../time/timers";
import { iso } from "../wording";
import { wrongState } from "./wrong-state";

export interface Find {
  type: "find";
  id: string;
  key: string;
  watch: Watch;
  title: string;
  record: JsonObject;
  why: string;
  unexplained: Unexplained;
}

export function find(inputs: Inputs, command: Find): Step {
  const { id, key, watch, title, record, why, unexplained } = command;
  const agent = watchAgent(watch.name);
  const envelope: Envelope = {
    v: 1,
    id,
    revision: 1,
    agent,
    onBehalfOf: null,
    tool: watch.name,
    args: record,
    resource: null,
    impact: null,
    scopes: [],
    deadline: iso(inputs.now),
    target: null,
  };
  const fingerprint = fingerprintOf(envelope);
  const found: EventOf<"proposed"> = {
    type: "proposed",
    at: inputs.now,
    actor: agent,
    key,
    proposal: fingerprint,
    rationale: null,
    run: null,
    undoOf: null,
    requestedDeadline: null,
    uncounted: false,
    unexplained,
    envelope,
    digest: inputs.digestOf(envelope),
    title,
    fingerprint,
    twin: null,
    target: null,
    ruled: {
      policyVersion: inputs.facts.policyVersion,
      permitted: false,
      asks: null,
      allowedBy: null,
      ...(watch.sensitive.length > 0 && { sensitive: watch.sensitive }),
      approval: { ...DEFAULT_APPROVAL, reviewers: watch.reviewers },
      maxAttempts: 0,
      source: null,
    },
  };
  const step = new Step(inputs, begin(found), [found]);
  step.move(at("unverified", "unexplained", why));
  return step;
}

/** More records join the item that stands for many. */
export function countRecords(step: Step, more: number): Refusal | null {
  const { unexplained, state, envelope } = step.action;
  if (!unexplained?.records || state !== "unverified") return wrongState(step.action, "count more");
  step.emit({ type: "counted", records: unexplained.records + more }, envelope.agent);
  return null;
}

/** A second record names the action. If it is refused, the record is reported by itself. */
export function findRepeat(step: Step, cause: string, madeAt: number): Refusal | null {
  catchUp(step);
  const { action } = step;
  const attempt = latestAttempt(action);
  // A successful undo resolves its action, which would hide the second record.
  if (!attempt || liveAttempt(action) || action.undo?.open)
    return refuse("wrong_state", `${action.id} cannot take a second record now.`);
  const wasSeen = attempt.check?.verdict === "repeated" && madeAt <= attempt.check.observedAt;
  if (action.reason === "effect_repeated" || (wasSeen && action.state === "resolved")) return null;
  if (attempt.effect !== "differs")
    step.emit({ type: "judged", attempt: attempt.n, effect: "differs" });
  step.move(at("unverified", "effect_repeated", `It happened more than once: ${cause}.`));
  return null;
}
