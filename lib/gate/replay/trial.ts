// What the gate would make of one recorded action under a draft, by its own admission and judgement.
import type { Trial } from "../../contract/policy/trial";
import type { Policy, Verify } from "../../policy/policy";
import type { RunInMemory } from "../../policy/run/run-in-memory";
import { latestAttempt, type Action, type Attempt, type Baseline } from "../action";
import { baselineFor, withoutOldRecords } from "../evidence/baseline";
import { check } from "../commands/evidence";
import { expectationsOn, verdictOn } from "../controls/evidence";
import { GATE } from "../events";
import { Known, type InForce, type Question } from "../facts";
import { exactEvidenceOf, type Reading } from "../evidence/reading";
import { attemptedCallOf, callOf } from "../scope";
import { Inputs, Step } from "../step";
import { describeSource } from "../views/investigation";
import { findingsInWords } from "../views/run-findings";
import { iso } from "../wording";
import { Ledger } from "./ledger";
import type { OnRecord } from "./runs";
import { Simulation, type Played } from "./simulation";

const alone = (policy: Policy): InForce => ({
  policy,
  policyVersion: 0,
  policyAt: () => policy,
  halts: [],
  people: [],
});

/** The call is ruled on as if it were enforced: in its run, but with no twin, and nothing spent. */
export function ruleUnder(
  policy: Policy,
  recorded: Action,
  { run, onRecord }: { run?: RunInMemory; onRecord?: OnRecord } = {},
): { admitted: Action; ruling: string } {
  const ledger = new Ledger();
  if (recorded.run && run) ledger.runs.set(recorded.run.traceId, run);
  const simulation = new Simulation(() => alone({ ...policy, observed: [] }), ledger);
  const results: Played[] = [];
  simulation.play(recorded, (played) => results.push(played), onRecord);
  simulation.advanceTo(Infinity);
  const [played] = results;
  if (!played) throw new Error(`${recorded.id} was played, and never settled.`);
  const { fate, action: admitted } = played;
  if (fate === "unread" && run)
    return {
      admitted,
      ruling:
        "How the draft rules on it is not known, since a request, result or target that it reads is not on record.",
    };
  const found = findingsInWords(admitted)
    .flatMap(({ decides, sought, state }) => (decides ? [...sought, state ?? []].flat() : []))
    .map((sentence) => ` ${sentence}`)
    .join("");
  if (fate !== "runs" && fate !== "asks")
    return { admitted, ruling: `The draft does not let it run. ${admitted.detail}${found}` };
  const inCase = admitted.case ? `, in the case "${admitted.case}"` : "";
  const approval = fate === "asks" ? ", with a person's approval" : "";
  return {
    admitted,
    ruling: `The draft permits it as ${admitted.envelope.impact}${inCase}${approval}.${found}${drawsInWords(policy, admitted)}`,
  };
}

/** It gives no amount, which may be sensitive. */
function drawsInWords(policy: Policy, action: Action): string {
  const ruling = policy.rule(callOf(action, action.createdAt));
  const spending = ruling.kind === "permitted" ? ruling.spending : [];
  const names = spending.flatMap(({ budget: { name } }) => (name ? `"${name}"` : []));
  return names.length > 0 ? ` It draws on ${names.join(" and ")}.` : "";
}

export interface Tried {
  policy: Policy;
  verify: Verify;
  /** With the draft's case, impact and resource. */
  action: Action;
  reading: Reading | null;
  /** Whether `action.target` is the draft's target as it was before the action ran. */
  knowsTarget: boolean;
  /** The read before the grant, if it was made under these very terms. */
  before: Baseline | undefined;
  now: number;
}

/** As if the read before the grant had given this. */
function baselineFrom({ policy, now, action, verify }: Tried, reading: Reading) {
  const known = new Known((asked) => ("of" in asked ? { of: asked.of, reading } : undefined));
  const inputs = new Inputs({ ...alone(policy), known }, now);
  return baselineFor(new Step(inputs, { ...action, attempts: [] }), verify, {}) ?? undefined;
}

type Judgement = Pick<Trial, "evidence" | "outcome"> & { question: Question | null };

/** If the result has a `question`, call again with its answer in `answers`. */
export function judgeUnder(tried: Tried, answers: Known): Judgement {
  const { action, knowsTarget, now } = tried;
  const attempt = latestAttempt(action);
  const fromTarget = tried.verify.isTargetsRead && knowsTarget && action.target;
  const known = attempt && (fromTarget ? baselineFrom(tried, fromTarget.reading) : tried.before);
  const { verify, untried } = withoutUnknowns(tried, known);
  // With no read from before the grant, assume the best case. `inWords` then says that it was assumed.
  const before = known ?? (verify.readsBefore ? { shows: "other" as const } : undefined);
  const judged = attempt ? regranted(action, attempt, verify, before) : action;

  const reading = tried.reading && withoutOldRecords(tried.reading, before).reading;
  const answer = reading && "status" in reading ? reading : null;
  const expectations = expectationsOn(judged, verify, answer, now);
  const found = reading && verdictOn(judged, verify, reading, now);
  const isSettled =
    untried.length === 0 || (expectations.length > 0 && found?.verdict !== "present");
  const latest = reading &&
    found && {
      at: iso(reading.observedAt),
      attempt: action.attempts.length,
      source: verify.source.kind,
      status: answer?.status ?? null,
      ...found,
    };
  const evidence = {
    source: describeSource(verify, attemptedCallOf(action, now, null)),
    expectations,
    observed: answer && exactEvidenceOf(answer),
    latest: isSettled || (!answer && verify.source.kind !== "rows") ? latest : null,
    unprovable: null,
    untried,
  };
  const told = (outcome: string | null) => ({ evidence, outcome, question: null });
  if (!tried.reading) return told(null);
  if (!attempt) return told(ifItRan(baselineFrom(tried, tried.reading)));
  if (attempt.outcome === null) return told("It is still running, so nothing is concluded yet.");
  if (!evidence.latest)
    return told(
      "Whether it would be verified is not known. The draft needs a read from before the action ran, and none was made.",
    );

  const entry = tried.policy.tool(action.envelope.tool, action.case);
  const policy = { ...tried.policy, tool: () => entry && { ...entry, verify } };
  const step = new Step(new Inputs({ ...alone(policy), known: answers }, now), judged);
  check(step, latestAttempt(judged) ?? attempt, verify, tried.reading, { actor: GATE });
  return { ...told(inWords(step.action, before !== known)), question: step.inputs.question };
}

/** The terms without the lines that need what was never read, and those lines. */
function withoutUnknowns(tried: Tried, before: Baseline | undefined) {
  const { verify, action, knowsTarget, now } = tried;
  const lacks = { target: !knowsTarget, predicted: !before };
  const isUntried = (source: string) =>
    (lacks.target && verify.readsTarget && /(?<![.\w])target\b/.test(source)) ||
    (lacks.predicted && verify.predict !== null && /(?<![.\w])predicted\b/.test(source));
  const lines = expectationsOn(action, verify, null, now).map(({ source }) => source);
  const rows = verify.source.kind === "rows" && lacks.target ? ["rows: true"] : [];
  const tryable: Verify = {
    ...verify,
    predict: lacks.predicted ? null : verify.predict,
    expect: (scope) => verify.expect(scope).filter(({ source }) => !isUntried(source)),
  };
  return { verify: tryable, untried: [...rows, ...lines.filter(isUntried)] };
}

/** The action as it would be if its latest attempt had been granted under the draft, and had just ended. */
function regranted(action: Action, attempt: Attempt, verify: Verify, before?: Baseline): Action {
  const latest: Attempt = {
    ...attempt,
    case: action.case,
    source: verify.source.kind,
    before,
    within: 0,
    pendingFor: verify.pendingFor,
    check: null,
    unprovable: null,
  };
  const attempts = [...action.attempts.slice(0, -1), latest];
  return { ...action, state: "verifying", reason: null, attempts };
}

function ifItRan(before: Baseline | undefined): string | null {
  if (before?.shows === "promised")
    return "If it ran now it would not be verified, since the destination shows this already.";
  return before?.shows === "unread"
    ? `If it ran now it would not be verified, since the read before its grant fails: ${before.cause}.`
    : null;
}

function inWords({ state, detail }: Action, isAssumed: boolean): string {
  if (state === "verified" && isAssumed)
    return "This alone would not verify it. The evidence does not name the action, so the gate also reads it before the grant, and must find it otherwise then. No such read was made for this draft.";
  if (state === "verified") return "On this evidence it would be verified.";
  const concludes = ["unverified", "completed", "failed", "verifying"].includes(state);
  return `On this evidence it would not be verified. ${concludes ? detail : "It could be tried again."}`;
}
