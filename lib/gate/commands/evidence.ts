import { refuse, refuseFields, type Refusal } from "../../contract/http/problem";
import type { PostedEvidence } from "../../contract/actions/requests";
import type { Caller } from "../../contract/people/roles";
import { isWaiting } from "../../contract/actions/states";
import type { Verify } from "../../policy/policy";
import { fetchedBy } from "../../policy/tools/sources";
import {
  effectOf,
  endedAt,
  latestAttempt,
  settlesAt,
  type Action,
  type Attempt,
  type Judged,
} from "../action";
import { postedAsReading, withoutOldRecords } from "../evidence/baseline";
import { CLOCK_TOLERANCE_MS } from "../time/clock";
import { verdictOn } from "../controls/evidence";
import { GATE } from "../events";
import { isReadByProxy, readingGateway } from "../evidence/gateways";
import { isUnprovable, weighEvidence } from "../evidence/judgement";
import { pickFrom } from "../evidence/list";
import { proofOf } from "../evidence/proof";
import type { Answered, Reading } from "../evidence/reading";
import { attemptedCallOf, pinnedVerify } from "../scope";
import type { Step } from "../step";
import { awaitsEvidence, catchUp } from "../time/timers";
import { iso } from "../wording";
import { wrongState } from "./wrong-state";

/** How much of an attempt's answers is stored. Past it, only an answer that changes the verdict is. */
const MOST_KEPT = { sameCause: 256 * 1024, newCause: 2 * 1024 * 1024 };
const SHORTEST_REPEAT_MS = 1000;

export type Source = Pick<Exclude<Caller, { kind: "person" }>, "kind" | "name">;

/** The gate's own read. It carries what it was made for, and is dropped if that has changed. */
export interface ReadBack {
  revision: number;
  attempt: number;
  reading: Reading;
  /** Anyone with the nudge address can trigger a read, so one that finds nothing new may go unrecorded. */
  nudged?: boolean;
}

export function recordReadBack(step: Step, readBack: ReadBack): null {
  catchUp(step);
  const { action } = step;
  const attempt = latestAttempt(action);
  const verify = pinnedVerify(action, step.facts);
  const current = attempt?.n === readBack.attempt && action.envelope.revision === readBack.revision;
  // The clock has stepped back since the read, so it is not known whether the read came after the attempt.
  const undated = readBack.reading.observedAt > step.now + CLOCK_TOLERANCE_MS;
  if (current && !undated && verify && awaitsEvidence(action))
    check(step, attempt, verify, readBack.reading, { actor: GATE, sparing: readBack.nudged });
  return null;
}

export function postEvidence(step: Step, source: Source, posted: PostedEvidence): Refusal | null {
  catchUp(step);
  const { action, now } = step;
  const attempt = latestAttempt(action);
  const verify = pinnedVerify(action, step.facts);
  if (!attempt && willSpeakFor(source, step)) return wrongState(action, "take evidence");
  if (!attempt || !verify || !speaksFor(source, action, attempt)) {
    return refuse("forbidden", `This key is not the source of evidence for ${action.id}.`);
  }

  const observedAt = Date.parse(posted.observedAt);
  if (observedAt > now + CLOCK_TOLERANCE_MS) {
    const message = `is in the future; it is now ${iso(now)}`;
    return refuseFields([{ field: "observedAt", message }]);
  }
  if (posted.attempt !== attempt.n || observedAt < attempt.grantedAt) {
    const granted = `attempt ${attempt.n}, and observed after its grant at ${iso(attempt.grantedAt)}`;
    return refuse("evidence_stale", `Evidence must be for ${granted}.`);
  }
  if (attempt.unprovable !== null)
    return refuse("evidence_stale", `No evidence counts: ${attempt.unprovable}.`);
  if (!takesEvidence(action)) return wrongState(action, "take evidence");

  const reading = postedAsReading(posted, Math.min(observedAt, now));
  const picked = pickFrom(verify.list, attemptedCallOf(action, now), reading);
  check(step, attempt, verify, picked, { actor: `${source.kind}:${source.name}`, sparing: true });
  return null;
}

/** The refusal tells the action's state, so only its agent and the observer that policy names get it. */
function willSpeakFor({ kind, name }: Source, { action, facts }: Step): boolean {
  const verify = facts.policy.tool(action.envelope.tool, action.case)?.verify;
  const source = verify === "none" ? undefined : verify?.source;
  return kind === "agent" || (source?.kind === "observer" && source.name === name);
}

function speaksFor({ kind, name }: Source, action: Action, attempt: Attempt): boolean {
  if (kind === "observer") return attempt.observer === name;
  if (kind === "gateway") return readingGateway(action) === name;
  const isAgents = fetchedBy(attempt.source) === "agent" || isReadByProxy(action);
  return isAgents && action.envelope.agent === name;
}

/** Evidence may arrive before the outcome, or while an idempotent tool waits to go again. */
const takesEvidence = (action: Action): boolean =>
  action.state === "running" ||
  awaitsEvidence(action) ||
  (isWaiting(action.state) && effectOf(action) !== "none");

export function check(
  step: Step,
  attempt: Attempt,
  verify: Verify,
  whole: Reading,
  { actor, sparing }: { actor: string; sparing?: boolean },
): void {
  const live = attempt.outcome === null;
  if (live || !isUnprovable(step)) {
    const { reading, isNew } = withoutOldRecords(whole, attempt.before);
    const answer = "status" in reading ? reading : null;
    const shown = verdictOn(step.action, verify, reading, step.now);
    const showsEffect = shown.verdict === "present" || shown.verdict === "pending";
    const judged =
      answer && showsEffect ? { ...shown, ...proofOf(step, verify, answer, isNew) } : shown;
    const { observedAt } = reading;
    if (!sparing || !isRepeat(step, attempt, judged, observedAt)) {
      const kept = answer && judged.verdict !== "error" && keptOf(step, verify, answer, judged);
      const seen = { observedAt, status: answer?.status ?? null, ...kept };
      step.emit({ type: "checked", attempt: attempt.n, ...judged, ...seen }, actor);
    }
  }
  if (!live) weighEvidence(step);
}

/** A source may post every second for days. The same finding is recorded at growing intervals. */
function isRepeat({ action, now }: Step, attempt: Attempt, judged: Judged, at: number): boolean {
  const { check, grantedAt } = attempt;
  if (check?.verdict !== judged.verdict || check.cause !== judged.cause) return false;
  const firstSince = (time: number) => check.observedAt < time && at >= time;
  if (firstSince(endedAt(action)) || firstSince(settlesAt(action))) return false;
  return now - check.recordedAt < Math.max(check.recordedAt - grantedAt, SHORTEST_REPEAT_MS);
}

/** What to store of an answer. Answers can differ in trivia such as a request id, so the total is capped. */
function keptOf({ action, now }: Step, verify: Verify, { text }: Answered, judged: Judged) {
  const { evidence, evidenceKept = 0 } = latestAttempt(action) ?? {};
  if (text === evidence?.text) return {};
  // The page of a verified action goes on showing what verified it.
  const overturns = judged.verdict === "failed" || judged.verdict === "repeated";
  if (action.state === "verified" && !overturns) return { unkept: true as const };
  const before = evidence && verdictOn(action, verify, evidence, now);
  const most = before?.cause === judged.cause ? MOST_KEPT.sameCause : MOST_KEPT.newCause;
  const worthKeeping = before?.verdict !== judged.verdict || evidenceKept < most;
  return worthKeeping ? { text, size: text.length } : { unkept: true as const };
}
