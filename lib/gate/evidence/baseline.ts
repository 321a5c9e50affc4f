// The read before a grant. Evidence that does not name its action proves only a change from this.
import { isWrite } from "../../contract/actions/impact";
import type { PostedReading } from "../../contract/actions/requests";
import type { Verify } from "../../policy/policy";
import { isReadSource } from "../../policy/tools/sources";
import { effectOf, latestAttempt, type Action, type Baseline } from "../action";
import { verdictOnRecord } from "../controls/evidence";
import type { InForce } from "../facts";
import { runnersSource } from "./gateways";
import { answerOf, identityOf, idOf, pickFrom, recordsIn } from "./list";
import {
  digestOfContent,
  fromCache,
  isSuccess,
  readable,
  type Answered,
  type Reading,
} from "./reading";
import { rowsWereSo } from "./rows";
import { attemptedCallOf } from "../scope";
import type { Step } from "../step";

const MOST_RECORDS = 1000;

/** Who runs the tool, and whether they make the read before the grant. */
export interface Runner {
  gateway?: string;
  /** It can make that read, and wants no grant without it. */
  canReadBefore?: boolean;
  before?: PostedReading;
}

const unread = (cause: string): Baseline => ({ shows: "unread", cause });

/** While an attempt may have taken effect, a new read could show that effect, so the earlier one stands. */
function carriedOver(action: Action, facts: InForce): Baseline | undefined {
  const attempt = latestAttempt(action);
  if (!attempt || effectOf(action) === "none") return undefined;
  const { tool } = action.envelope;
  const sameTerms =
    attempt.case === action.case &&
    facts.policyAt(attempt.policyVersion).entryDigest(tool) === facts.policy.entryDigest(tool);
  return sameTerms ? attempt.before : undefined;
}

const needsBaseline = (action: Action, verify: Verify): boolean =>
  verify.readsBefore && isWrite(action.envelope.impact);

/** Whether the next grant wants a read that only this runner can make. */
export const isRunnersToRead = (
  action: Action,
  verify: Verify,
  facts: InForce,
  gateway: string | undefined,
): boolean =>
  needsBaseline(action, verify) &&
  verify.source.kind === runnersSource(action, gateway) &&
  !carriedOver(action, facts);

/** Null if the grant needs none, and undefined until the read has been made. */
export function baselineFor(
  step: Step,
  verify: Verify,
  runner: Runner,
): Baseline | null | undefined {
  if (!needsBaseline(step.action, verify)) return null;
  const carried = carriedOver(step.action, step.facts);
  if (carried) return carried;
  const reading = readingBefore(step, verify, runner);
  return reading && baselineOf(step, verify, reading);
}

function readingBefore(step: Step, verify: Verify, runner: Runner): Reading | undefined {
  const { action, facts, inputs, now } = step;
  const { source, list } = verify;
  const scope = attemptedCallOf(action, now, null);
  if (!isReadSource(source)) {
    const isTheirs = isRunnersToRead(action, verify, facts, runner.gateway);
    if (isTheirs && runner.before)
      return pickFrom(list, scope, postedAsReading(runner.before, now));
    if (isTheirs && runner.canReadBefore) return undefined;
    return { cause: "no read came with the claim", observedAt: now };
  }
  if (verify.isTargetsRead && action.target) return action.target.reading;

  const { id, fingerprint, target } = action;
  const of = [id, fingerprint, facts.policyVersion, action.case, target?.reading.observedAt].join();
  const question = { fact: "before", of, read: source.read, list, scope } as const;
  const known = facts.before?.of === of ? facts.before : inputs.lookUp(question);
  return known?.reading;
}

export const postedAsReading = ({ status, body }: PostedReading, observedAt: number): Answered => ({
  status,
  text: JSON.stringify(body ?? null),
  observedAt,
});

/** Only what the reading means is kept, so it adds no value that would have to be masked or erased. */
function baselineOf({ action, now }: Step, verify: Verify, reading: Reading): Baseline {
  const answer = readable(reading);
  if (typeof answer === "string") return unread(answer);
  if (answer.age) return unread(fromCache(answer.age));
  if (verify.source.kind === "rows") return { shows: rowsWereSo(action) ? "promised" : "other" };

  const records = verify.list ? recordsIn(answer) : [];
  if (records.length > MOST_RECORDS) return unread(`find picked more than ${MOST_RECORDS} records`);
  const answers = verify.list ? records.map((record) => answerOf([record], answer)) : [];
  // An approval that binds the whole target assumes that it is stable, so any change counts as an effect.
  const changeIsEffect = verify.isTargetsRead && action.target?.watched === null;
  const prediction = verify.predict?.(attemptedCallOf(action, now, answer));
  const predicted = prediction?.ok ? prediction.value : undefined;
  const judged = (answers.length > 0 ? answers : [answer]).map((one) =>
    verdictOnRecord(action, verify, one, { now, unchanged: changeIsEffect, predicted }),
  );
  const fault = judged.find(({ verdict }) => verdict === "error");
  if (fault) return unread(fault.cause ?? "its answer could not be judged");
  // An effect that was already pending before the grant is not this action's.
  const wasSo = judged.some(({ verdict }) => verdict === "present" || verdict === "pending");
  return {
    shows: wasSo ? "promised" : isSuccess(answer.status) ? "other" : "nothing",
    content: digestOfContent(answer),
    ...(records.length > 0 && { records: records.map(identityOf) }),
    ...(predicted && { predicted }),
  };
}

/** A list's answer without the records that were there before the grant. `isNew` if any is left. */
export function withoutOldRecords(
  reading: Reading,
  { records: old = [] }: Partial<Baseline> = {},
): { reading: Reading; isNew: boolean } {
  const answer = readable(reading);
  if (old.length === 0 || typeof answer === "string") return { reading, isNew: false };
  const records = recordsIn(answer);
  const unmatched = [...old];
  const added = records.filter((record) => {
    const index = unmatched.indexOf(identityOf(record));
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
  if (added.length === 0) return { reading: answerOf(records.slice(-1), answer), isNew: false };
  // A record with no id may be an old one that has changed.
  if (unmatched.length === 0 || added.every((record) => idOf(record) !== undefined))
    return { reading: answerOf(added, answer), isNew: true };
  if (records.length === 1 && old.length === 1) return { reading, isNew: false };
  const cause =
    "records that find picked before the grant have changed or gone, so this action's cannot be told from them";
  return { reading: { cause, observedAt: answer.observedAt }, isNew: false };
}
