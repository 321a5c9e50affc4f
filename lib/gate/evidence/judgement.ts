// What becomes of an action once no attempt is live.
import { isWrite } from "../../contract/actions/impact";
import type { Effect, ReasonOf } from "../../contract/actions/states";
import type { Verify } from "../../policy/policy";
import { fetchedBy, gateReads, readOf } from "../../policy/tools/sources";
import {
  earlierAttemptInDoubt,
  endedAt,
  latestAttempt,
  mayHaveRepeated,
  pendingUntil,
  repliedAttempt,
  settlesAt,
  showsEffect,
  type Action,
  type Attempt,
} from "../action";
import { admit } from "../admission";
import { consequence, type Doubt, type Unproven } from "../controls/evidence";
import { isReadByProxy, readingGateway } from "./gateways";
import { whyNoRows } from "./rows";
import { attemptedCallOf, pinnedVerify } from "../scope";
import { at, type Step } from "../step";
import { overtakerOf } from "./subjects";

const MAY_HAVE_LANDED: Attempt["outcome"][] = ["succeeded", "ambiguous", "lost"];
export const FORGOTTEN =
  "The store was restored from a backup in which this was open, so it may have run since.";
const WAS_SO = "The destination showed the promised state before the grant";
const WAS_SO_TOO = `${WAS_SO}, so it cannot show whether this call did anything`;

/** An attempt has just ended, or a late outcome has changed how it did. */
export function followAttempt(step: Step): void {
  if (mayHaveRepeated(step.action)) {
    const detail =
      "An attempt that was taken to have done nothing has reported success, and another was made, so the effect has probably happened twice.";
    return step.move(at("unverified", "effect_repeated", detail));
  }
  if (latestAttempt(step.action)?.outcome === "paused") return void admit(step);
  const verify = pinnedVerify(step.action, step.facts);
  const cause = verify && whyUnreadable(step, verify);
  if (verify && !cause) {
    step.move(at("verifying", null, ""));
    weighEvidence(step);
    return;
  }
  const { latest, replied } = attemptsOf(step.action);
  if (cause) step.emit({ type: "unprovable", attempt: latest.n, cause });
  const write = isWrite(step.action.envelope.impact);
  const waived = latest.source === "none";
  const sourceless = step.action.observed && latest.source === null;
  if (replied.outcome === "succeeded" && (!write || waived || sourceless)) {
    const why = waived ? "policy waives evidence" : "policy gives no way to check it";
    step.move(at("completed", null, write ? `The tool reported success; ${why}.` : ""));
  } else if (write) conclude(step, "unread");
  else goAgain(step);
}

function whyUnreadable(step: Step, verify: Verify): string | null {
  if (verify.source.kind === "rows") return whyNoRows(step.action);
  if (verify.source.kind === "mcp" && !readingGateway(step.action) && !isReadByProxy(step.action))
    return "its evidence is read by a gateway or the MCP proxy, and the call came through neither";
  return lacksResult(step, verify)
    ? "the read-back's URL needs the tool's result, which never came"
    : null;
}

function lacksResult({ action, now }: Step, { source }: Verify): boolean {
  const read = readOf(source);
  if (!read?.needsResult) return false;
  const { outcome, result } = attemptsOf(action).replied;
  return (
    result === undefined || (outcome !== "succeeded" && !read.url(attemptedCallOf(action, now)).ok)
  );
}

/** Acts on the latest check if it counts yet. Absent, differs and error must outlast `within`. */
export function weighEvidence(step: Step): void {
  const { state } = step.action;
  if (isUnprovable(step)) {
    if (state === "verifying") conclude(step, lastSeen(step.action));
    return;
  }
  const { latest } = attemptsOf(step.action);
  const { check, source, before } = latest;
  const verdict = check?.verdict ?? "stale";
  if (verdict === "repeated") return repeated(step);
  if (verdict === "failed") return failed(step);
  if (state === "verified") return;
  if (verdict === "present" && isOwnDoing(step.action)) return verified(step);
  if (verdict === "pending" && !showsEffect(latest)) return pending(step);
  if (state !== "verifying" && state !== "unverified") return;

  const settles = settlesAt(step.action);
  const counts = gateReads(source) ? check && check.observedAt >= settles : step.now >= settles;
  if (verdict !== "present" && verdict !== "pending") {
    if (counts) conclude(step, verdict);
    // In a list, this action's record may only lag behind the one that was there.
  } else if (counts || !before?.records) notOwnDoing(step);
}

const saysNothingHappened = (action: Action): boolean =>
  repliedAttempt(action)?.outcome === "failed" && !earlierAttemptInDoubt(action);

function isOwnDoing(action: Action): boolean {
  const proof = latestAttempt(action)?.check?.proof;
  if (proof === "change") return !saysNothingHappened(action);
  return proof !== "already_so" && proof !== "unknown";
}

/** The destination shows the promised state, and nothing shows that this action brought it about. */
function notOwnDoing(step: Step): void {
  const { action } = step;
  const { latest, replied } = attemptsOf(action);
  const doubt = (reason: ReasonOf<"unverified">, detail: string) =>
    step.move(at("unverified", reason, detail));
  if (latest.check?.proof === "unknown") {
    const detail = `The destination shows the promised state, but that may not be this action's doing: ${latest.check.cause}.`;
    return doubt("check_failed", detail);
  }
  if (latest.check?.proof === "change") {
    const detail =
      "The tool says that nothing happened, yet the destination has changed as promised. Someone else may have done it.";
    return doubt("outcome_ambiguous", detail);
  }
  if (saysNothingHappened(action)) {
    judge(step, "none");
    return step.move(at("failed", null, `The attempt failed. ${WAS_SO}.`));
  }
  if (replied.outcome !== "succeeded")
    return doubt("outcome_ambiguous", `The call ended without a clear answer. ${WAS_SO_TOO}.`);
  const detail = `The tool reported success. ${WAS_SO_TOO}.`;
  if (action.envelope.impact !== "reversible") return doubt("already_so", detail);
  step.flag("already_so");
  step.move(at("completed", null, detail));
}

/**
 * What stands once no more evidence can count. An observed agent does not wait for evidence, so its next
 * write often cuts the checks short; the last one then speaks, if the tool itself gave a clear answer.
 */
function lastSeen(action: Action): Unproven {
  const { check, outcome } = attemptsOf(action).latest;
  const answered = outcome === "succeeded" || outcome === "failed";
  if (!action.observed || !answered || !check || check.observedAt < endedAt(action)) return "stale";
  return check.verdict === "absent" || check.verdict === "differs" ? check.verdict : "stale";
}

/** Evidence that does not name the action cannot say whose effect it shows once another has been granted. */
export function isUnprovable(step: Step): boolean {
  const { action, facts } = step;
  const { n, unprovable } = attemptsOf(action).latest;
  if (unprovable !== null) return true;
  const later = overtakerOf(step, pinnedVerify(action, facts));
  if (later === null) return false;
  const cause = `${later} has since been granted on the same resource, and the evidence cannot tell their effects apart`;
  step.emit({ type: "unprovable", attempt: n, cause });
  return true;
}

function verified(step: Step): void {
  if (saysNothingHappened(step.action)) step.flag("tool_disagreed");
  judge(step, "confirmed");
  step.move(at("verified", null, "The destination shows the promised effect."));
}

function pending(step: Step): void {
  step.move(
    step.now < (pendingUntil(step.action) ?? 0)
      ? at("verifying", "pending", "The destination has accepted it, and it has yet to settle.")
      : at(
          "unverified",
          "still_pending",
          "The destination accepted it, but it has not settled in time.",
        ),
  );
}

function repeated(step: Step): void {
  const { check } = attemptsOf(step.action).latest;
  judge(step, "differs");
  step.move(at("unverified", "effect_repeated", `It happened more than once: ${check?.cause}.`));
}

/** False for an observed agent, which is told nothing, and for an undo, whose failure shows on its original. */
const wasToldPending = (action: Action): boolean =>
  !action.observed &&
  action.undoOf === null &&
  (latestAttempt(action)?.pendingEndedAt ?? -Infinity) >= endedAt(action);

/** The destination itself reports that the effect failed. */
function failed(step: Step): void {
  const { state, attempts } = step.action;
  const { latest } = attemptsOf(step.action);
  const alone =
    !latest.presumed &&
    !attempts.slice(0, -1).some(({ outcome }) => MAY_HAVE_LANDED.includes(outcome));
  if (state === "verified") {
    judge(step, "unknown");
    const detail = "The destination showed the effect, and now says that it has failed.";
    step.move(at("unverified", "effect_reversed", detail));
  } else if (alone || latest.idempotent) {
    for (const { n, effect } of attempts)
      if (effect !== "none") step.emit({ type: "judged", attempt: n, effect: "none" });
    const detail = "The destination accepted it, and now says that it has failed.";
    step.move(
      wasToldPending(step.action)
        ? at("unverified", "effect_failed", detail)
        : at("failed", null, "The destination says that it failed."),
    );
  } else {
    const detail = "The destination shows a failure, which may be that of an earlier attempt.";
    step.move(at("unverified", "outcome_ambiguous", detail));
  }
}

function conclude(step: Step, unproven: Unproven): void {
  const { action, facts } = step;
  const { latest, replied } = attemptsOf(action);
  // An absence seen before the attempt ended says nothing of what the attempt then did.
  const seenAfterwards = (latest.check?.observedAt ?? 0) >= endedAt(action);
  const authoritative = seenAfterwards && pinnedVerify(action, facts)?.authoritative === true;
  // The destination has shown that it took the request, whatever the tool said of it.
  const accepted = latest.pendingEndedAt !== null || latest.check?.verdict === "pending";
  const reply = accepted ? { ...replied, outcome: "succeeded" as const } : replied;
  const result = consequence(reply, unproven, authoritative);

  if (result === "again") {
    judge(step, "none");
    return goAgain(step);
  }
  if (unproven === "differs") judge(step, "differs");
  const mayRepeat = !action.observed && (latest.idempotent || !isWrite(action.envelope.impact));
  // A recheck never leads to a grant.
  if (result.repeatable && mayRepeat && action.state !== "unverified") admit(step);
  else {
    const cutShort =
      latest.unprovable !== null && (unproven === "absent" || unproven === "differs");
    const caveat = cutShort ? ` It may only have lagged, but ${latest.unprovable}.` : "";
    const reason =
      latest.presumed && result.reason === "executor_lost" ? "restored" : result.reason;
    step.move(at("unverified", reason, explain(reason, latest) + caveat));
  }
}

/** Nothing happened on the latest attempt. */
function goAgain(step: Step): void {
  const { outcome, retryable } = attemptsOf(step.action).latest;
  const { state, observed } = step.action;
  const last = observed || state === "unverified" || (outcome === "failed" && !retryable);
  if (!last) admit(step);
  else if (earlierAttemptInDoubt(step.action)) {
    const detail = "The last attempt did nothing, but an earlier one may have taken effect.";
    step.move(at("unverified", "outcome_ambiguous", detail));
  } else step.move(at("failed", null, "The attempt failed, and nothing happened."));
}

function judge(step: Step, effect: Effect): void {
  const { latest } = attemptsOf(step.action);
  if (isWrite(step.action.envelope.impact) && latest.effect !== effect) {
    step.emit({ type: "judged", attempt: latest.n, effect });
  }
}

function explain(
  reason: Doubt["reason"],
  { check, unprovable, source, pendingEndedAt, gateway }: Attempt,
): string {
  switch (reason) {
    case "no_verifier":
      return `The tool reported success, but ${unprovable ?? "policy gives no way to check it"}.`;
    case "outcome_ambiguous":
      return "The call ended without a clear answer, so it may or may not take effect.";
    case "executor_lost":
      return "The agent never reported on its attempt, and may only be paused.";
    case "restored":
      return FORGOTTEN;
    case "effect_absent":
      return pendingEndedAt === null
        ? "The tool reported success, but the destination does not show the effect."
        : "The destination showed it as pending, and now does not show it at all.";
    case "effect_differs":
      return `The destination shows something else (${check?.cause}).`;
    case "check_failed":
      return `The destination could not be checked: ${check?.cause}.`;
    case "evidence_stale":
      return `No evidence counts: ${unprovable ?? `the ${fetchedBy(source) === "gateway" ? (gateway ? "gateway" : "proxy") : source} posted none in time`}.`;
  }
}

function attemptsOf(action: Action): { latest: Attempt; replied: Attempt } {
  const latest = latestAttempt(action);
  const replied = repliedAttempt(action);
  if (!latest || !replied) throw new Error(`${action.id} is being judged, but has no attempt.`);
  return { latest, replied };
}
