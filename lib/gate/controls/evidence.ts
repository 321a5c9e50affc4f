// Evidence: does the destination itself show the promised effect?
import type { Expectation } from "../../contract/actions/evidence";
import type { Json } from "../../contract/values/json";
import { MASKED } from "../../contract/actions/masked";
import type { ReasonOf } from "../../contract/actions/states";
import type { Verify } from "../../policy/policy";
import { latestAttempt, settlesAt, type Action, type Attempt, type Judged } from "../action";
import {
  bodyOf,
  contentOf,
  digestOfContent,
  exactEvidenceOf,
  fromCache,
  isGone,
  isLossy,
  isSuccess,
  readable,
  type Answered,
  type Reading,
} from "../evidence/reading";
import { isEmptyList, isWebPage } from "../evidence/empty-answers";
import { verdictOnRows } from "../evidence/rows";
import { attemptedCallOf, targetAnswerOf } from "../scope";
import { excerpt } from "../wording";

export function verdictOn(action: Action, verify: Verify, reading: Reading, now: number): Judged {
  const answer = readable(reading);
  if (typeof answer === "string") return { verdict: "error", cause: answer };
  const unchanged = isUnchanged(action, answer);
  const { predicted, cause } = latestAttempt(action)?.before ?? {};
  if (verify.predict && !predicted && !unchanged) {
    const why = cause ?? "predict cannot be evaluated on its answer";
    return { verdict: "error", cause: `the read before the grant gave no prediction (${why})` };
  }
  const judged = verdictOnRecord(action, verify, answer, { now, unchanged, predicted });
  if (!answer.age) return judged;
  // A cached copy proves an effect only if made after the grant, and its absence only if made after `within`.
  const lacking = judged.verdict === "absent" || judged.verdict === "differs";
  const needed = lacking ? settlesAt(action) : latestAttempt(action)?.grantedAt;
  const tooOld = answer.observedAt - answer.age < (needed ?? Infinity);
  return tooOld ? { verdict: "error", cause: fromCache(answer.age) } : judged;
}

interface Judging {
  now: number;
  /** Whether the answer is just what the destination showed before the grant. */
  unchanged: boolean;
  predicted?: string;
}

/** A record that is repeated, failed or pending gets that verdict, whether or not it is as promised. */
export function verdictOnRecord(
  action: Action,
  verify: Verify,
  answer: Answered,
  judging: Judging,
): Judged {
  if (verify.source.kind === "rows") return verdictOnRows(action, answer);
  if (answer.repeats)
    return { verdict: "repeated", cause: `${answer.repeats} records are this action's` };
  const judged = verdictOnAnswer(action, verify, answer, judging);
  if (!isSuccess(answer.status) || (!verify.failed && !verify.pending)) return judged;

  const scope = attemptedCallOf(action, judging.now, answer);
  const said = (["failed", "pending"] as const).map((verdict) => ({
    verdict,
    it: verify[verdict]?.(scope),
  }));
  const holding = said.find(({ it }) => it?.ok && it.value);
  if (holding) return { verdict: holding.verdict, cause: null };
  for (const { verdict, it } of judged.verdict === "present" ? said : []) {
    if (it && !it.ok)
      return {
        verdict: "error",
        cause: `it cannot be told whether the effect has ${verdict === "failed" ? "failed" : "settled"} (${it.cause})`,
      };
  }
  return judged;
}

function verdictOnAnswer(
  action: Action,
  verify: Verify,
  answer: Answered,
  { now, unchanged, predicted }: Judging,
): Judged {
  if (isSuccess(answer.status) && !verify.judgesContent && !verify.list) {
    if (isWebPage(answer))
      return { verdict: "error", cause: "the destination answered with a web page" };
    if (isEmptyList(answer)) return { verdict: "absent", cause: null };
  }
  const scope = attemptedCallOf(action, now, answer);
  const expectations = expectationsOn(action, verify, answer, now, predicted);
  const unmet = expectations.filter(({ holds }) => !holds);
  if (expectations.length > 0 && unmet.length === 0) return { verdict: "present", cause: null };

  if (verify.readsBody && isSuccess(answer.status) && bodyOf(answer) === undefined) {
    return { verdict: "error", cause: "the destination's answer is not JSON" };
  }
  if (verify.absent?.(scope) ?? (unchanged || isGone(answer.status)))
    return { verdict: "absent", cause: null };
  if (expectations.length > 0) {
    return { verdict: "differs", cause: unmet.map((line) => describe(line, verify)).join("; ") };
  }
  if (isSuccess(answer.status)) return { verdict: "present", cause: null };
  return { verdict: "differs", cause: `the destination answered ${answer.status}` };
}

/** Judges each `expect` line, with every digit of long numbers kept wherever the line can be evaluated that way. */
export function expectationsOn(
  action: Action,
  verify: Verify,
  answer: Answered | null,
  now: number,
  predicted = latestAttempt(action)?.before?.predicted,
): Expectation[] {
  const scope = { ...attemptedCallOf(action, now, answer), predicted };
  const lines = verify.expect(scope);
  if (!answer || !isLossy(answer)) return lines;
  const before = targetAnswerOf(action);
  const target = before && exactEvidenceOf(before);
  const exact = verify.expect({ ...scope, target, evidence: exactEvidenceOf(answer) });
  return lines.map((line, index) => (exact[index]?.cause ? line : (exact[index] ?? line)));
}

function isUnchanged(action: Action, answer: Answered): boolean {
  const target = targetAnswerOf(action);
  const { before } = latestAttempt(action) ?? {};
  if (before?.shows === "other" && before.content === digestOfContent(answer)) return true;
  return target !== null && contentOf(target) === contentOf(answer);
}

/** `sale ends on: promised "2027-01-02", found nothing` */
function describe(line: Expectation, verify: Verify): string {
  const { field, relation, promised, observed } = line;
  // The agent reads this sentence, and it may see only the target's digest.
  if (verify.readsTarget && /\btarget\b/.test(line.source)) return `${field}: not as promised`;
  if (observed === MASKED) return `${field}: not as promised`;
  const inWords = (value: Json) => (value === null ? "nothing" : excerpt(value));
  const value = promised === undefined ? "" : relation ? excerpt(promised) : inWords(promised);
  const promise = `${relation} ${value}`.trim();
  const found = observed === undefined ? line.missing && "no such field" : inWords(observed);
  return `${field}: promised ${promise || "a value that cannot be worked out"}, ${found ? `found ${found}` : "and that does not hold"}`;
}

/** `stale`: no evidence that counts. `unread`: the tool has no source of evidence to ask. */
export type Unproven = "absent" | "differs" | "error" | "stale" | "unread";

export interface Doubt {
  reason: Exclude<
    ReasonOf<"unverified">,
    | "already_so"
    | "effect_failed"
    | "effect_repeated"
    | "effect_reversed"
    | "still_pending"
    | "undo_failed"
    | "unexplained"
  >;
  /** Whether an idempotent tool may go again all the same. No other may: the request can still land. */
  repeatable: boolean;
}

/** What follows from an outcome when the effect is not seen to be present. `again`: nothing happened. */
export function consequence(
  { outcome, retryable }: Attempt,
  unproven: Unproven,
  authoritative: boolean,
): Doubt | "again" {
  const doubt = (reason: Doubt["reason"], repeatable: boolean) => ({ reason, repeatable });
  const unchecked = unproven === "stale" ? "evidence_stale" : "check_failed";
  if (unproven === "differs") return doubt("effect_differs", false);

  switch (outcome) {
    case "succeeded":
      if (unproven === "unread") return doubt("no_verifier", false);
      return doubt(unproven === "absent" ? "effect_absent" : unchecked, false);
    case "failed":
      return unproven === "absent" || unproven === "unread" ? "again" : doubt(unchecked, retryable);
    case "paused":
    case "ambiguous":
      if (unproven === "absent" && authoritative) return "again";
      return doubt(
        unproven === "absent" || unproven === "unread" ? "outcome_ambiguous" : unchecked,
        true,
      );
    // A lost executor may only be paused, so an absent effect can still arrive.
    case "lost":
    case null:
      return doubt("executor_lost", true);
  }
}
