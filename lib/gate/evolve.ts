import { isWrite } from "../contract/actions/impact";
import {
  approvalsLacking,
  type Action,
  type Attempt,
  type Inquiry,
  type Lapse,
  type Review,
} from "./action";
import { rewound } from "./time/clock";
import { askedAfter, doubtAfter } from "./figures/waits-and-doubts";
import { erased } from "./erasure";
import type { ActionEvent, EventOf } from "./events";

/** Rebuilds an action from its whole history. */
export function fold([first, ...rest]: ActionEvent[]): Action {
  if (first?.type !== "proposed")
    throw new Error("An action's history must begin with its proposal.");
  return rest.reduce(evolve, begin(first));
}

export function begin({
  type: _type,
  actor: _actor,
  at,
  ...proposed
}: EventOf<"proposed">): Action {
  return {
    id: proposed.envelope.id,
    ...proposed,
    firstFingerprint: null,
    createdAt: at,
    state: "ready",
    reason: null,
    detail: "",
    since: at,
    flags: [],
    review: {
      approvals: [],
      approvedAt: null,
      everApproved: false,
      lapse: null,
      amendedBy: [],
      reminded: false,
      rejection: null,
    },
    cancellation: null,
    attempts: [],
    reservation: null,
    undo: null,
    inquiry: { owner: null, notes: 0, seenBy: null },
  };
}

export function evolve(action: Action, event: ActionEvent): Action {
  const asked = askedAfter(action, event);
  const doubt = doubtAfter(action, event);
  let next = applied(action, event);
  if (asked !== action.review.asked) next = withReview(next, { asked });
  return doubt === action.inquiry.doubt ? next : withInquiry(next, { doubt });
}

function applied(action: Action, event: ActionEvent): Action {
  const { review, inquiry } = action;
  switch (event.type) {
    case "proposed":
      throw new Error(`${action.id} was proposed twice.`);
    case "revised":
      return revised(action, event);
    case "target_read":
      return { ...action, target: event.target };
    case "ruled":
      return { ...action, ruled: event.ruled };
    case "observed": {
      const { observed: _before, ...enforced } = action;
      return event.observed ? { ...action, observed: event.observed } : enforced;
    }
    case "moved": {
      const { state, reason, detail, deniedBy } = event;
      const since = state === action.state ? action.since : event.at;
      return { ...action, state, reason, detail, since, deniedBy };
    }
    case "flagged": {
      const others = action.flags.filter((other) => other !== event.flag);
      return { ...action, flags: event.raised ? [...others, event.flag] : others };
    }
    case "approved":
      return approved(action, event);
    case "rejected":
      return withReview(action, { rejection: { by: event.by, comment: event.comment } });
    case "approval_withdrawn": {
      const approvals = review.approvals.filter(({ personId }) => personId !== event.personId);
      return withReview(action, { approvals, approvedAt: null });
    }
    case "approval_lapsed":
      return lapsed(action, event.lapse);
    case "allowance_given":
      return withReview(action, {
        allowancesGiven: [...(review.allowancesGiven ?? []), event.allowance.id],
      });
    case "covered":
      return { ...action, allowance: event.allowance };
    case "cover_lapsed":
      return uncovered(action);
    case "reminded":
      return withReview(action, { reminded: true });
    case "clock_stepped":
      return rewound(action, event.back);
    case "wait_extended":
      return withAttempt(action, event.attempt, ({ outcome }) =>
        outcome === null ? { expiresAt: event.until } : { extendedTo: event.until },
      );
    case "cancellation_requested":
      return { ...action, cancellation: { by: event.by, comment: event.comment } };
    case "claim_mismatched":
      return event.n ? { ...action, mismatches: event.n } : action;
    case "granted":
      return granted(action, event);
    case "reported":
      return withAttempt(action, event.attempt, (attempt) => reported(action, attempt, event));
    case "lost":
      return withAttempt(action, event.attempt, ({ expiresAt }) => ({
        outcome: "lost",
        endedAt: expiresAt,
      }));
    case "restored":
      return restored(lapsed(action, null), event);
    case "answered":
      return withAttempt(action, event.attempt, () => ({ answered: true }));
    case "checked":
      return withAttempt(action, event.attempt, (attempt) => checked(attempt, event));
    case "unprovable":
      return withAttempt(action, event.attempt, () => ({ unprovable: event.cause }));
    case "judged":
      return withAttempt(action, event.attempt, () => ({ effect: event.effect }));
    case "resolved":
      if (event.explainedBy) return withUnexplained(action, { explainedBy: event.explainedBy });
      return { ...action, attempts: action.attempts.map((attempt) => resolved(attempt, event)) };
    case "counted":
      return withUnexplained(action, { records: event.records });
    case "assigned":
      return withInquiry(action, {
        owner: event.owner,
        notes: inquiry.notes + (event.comment ? 1 : 0),
      });
    case "noted":
      return withInquiry(action, { notes: inquiry.notes + 1 });
    case "seen":
      return withInquiry(action, { seenBy: event.by });
    case "erased":
      return erased(action, event);
    case "revealed":
      return { ...action, reveals: (action.reveals ?? 0) + 1 };
    case "undo_moved":
      return { ...action, undo: event.undo };
  }
}

const withAttempt = (
  action: Action,
  n: number,
  change: (attempt: Attempt) => Partial<Attempt>,
): Action => ({
  ...action,
  attempts: action.attempts.map((attempt) =>
    attempt.n === n ? { ...attempt, ...change(attempt) } : attempt,
  ),
});

const withReview = (action: Action, change: Partial<Review>): Action => ({
  ...action,
  review: { ...action.review, ...change },
});

const withInquiry = (action: Action, change: Partial<Inquiry>): Action => ({
  ...action,
  inquiry: { ...action.inquiry, ...change },
});

const withUnexplained = (action: Action, change: Partial<Action["unexplained"]>): Action => ({
  ...action,
  unexplained: action.unexplained && { ...action.unexplained, ...change },
});

const lapsed = (action: Action, lapse: Lapse | null): Action =>
  withReview(action, { approvals: [], approvedAt: null, lapse });

/** An attempt that ran under an allowance stays marked so. */
const uncovered = ({ allowance, ...action }: Action): Action =>
  allowance && action.attempts.length > 0
    ? { ...action, allowance: { ...allowance, lapsed: true } }
    : action;

function revised(action: Action, event: EventOf<"revised">): Action {
  const { envelope, digest, title, fingerprint, twin, cause, amendment } = event;
  const next = { ...action, envelope, digest, title, case: event.case, fingerprint, twin };
  if (event.definition) next.definition = event.definition;
  if (amendment) {
    const amendedBy = [...action.review.amendedBy, amendment.personId];
    const firstFingerprint = action.firstFingerprint ?? amendment.replaces;
    return lapsed(withReview({ ...next, firstFingerprint }, { amendedBy }), null);
  }
  if (action.review.approvals.length === 0) return next;
  if (cause === "tool") return lapsed(next, "tool_changed");
  return lapsed(next, cause === "target" ? "target_changed" : "approval_stale");
}

function approved(action: Action, { personId, by, comment, at, as }: EventOf<"approved">): Action {
  const approvals = [...action.review.approvals, { personId, by, comment, at, ...(as && { as }) }];
  if (approvalsLacking(action, approvals).any) return withReview(action, { approvals });
  return withReview(action, { approvals, approvedAt: at, everApproved: true, lapse: null });
}

type Granting = Pick<EventOf<"granted">, "grant" | "reservation" | "draws" | "at">;

function restored(action: Action, event: EventOf<"restored">): Action {
  const { grant, at } = event;
  if (!grant) return action;
  const next = granted(action, { ...event, grant });
  const attempts = next.attempts.map((attempt): Attempt =>
    attempt.outcome ? attempt : { ...attempt, outcome: "lost", endedAt: at },
  );
  return {
    ...action,
    attempts,
    reservation: next.reservation,
    ...(next.draws && { draws: next.draws }),
  };
}

/** The usual first values of an attempt. A stored row leaves them out. */
export const blankAttempt = (): Partial<Attempt> => ({
  turn: null,
  source: null,
  observer: null,
  pendingFor: 0,
  recheckFor: 0,
  idempotent: false,
  ...UNANSWERED,
});

const UNANSWERED = {
  endedAt: null,
  outcome: null,
  retryable: false,
  report: null,
  check: null,
  pendingEndedAt: null,
  evidence: null,
  evidenceKept: 0,
  unprovable: null,
};

function granted(action: Action, { grant, reservation, draws, at }: Granting): Action {
  const effect = isWrite(action.envelope.impact) ? "unknown" : "none";
  const attempt: Attempt = { grantedAt: at, ...grant, ...UNANSWERED, effect };
  return {
    ...action,
    state: "running",
    reason: null,
    detail: "",
    since: at,
    attempts: [...action.attempts.map(carriedOn), attempt],
    reservation: reservation ?? action.reservation,
    ...(draws && { draws }),
  };
}

/** Whatever a paused attempt has done is part of the attempt that carries it on. */
const carriedOn = (attempt: Attempt): Attempt =>
  attempt.outcome === "paused" ? { ...attempt, effect: "none" } : attempt;

function reported(action: Action, attempt: Attempt, event: EventOf<"reported">): Partial<Attempt> {
  const { outcome, retryable, result, error, report, at } = event;
  const seen = attempt.effect === "confirmed" || attempt.effect === "differs";
  const claimsEffect = outcome === "succeeded" && isWrite(action.envelope.impact) && !seen;
  const effect = claimsEffect ? "reported" : attempt.effect;
  const added = event.remembered && {
    remembered: [...(attempt.remembered ?? []), ...event.remembered],
  };
  // A late reply can bring the result that the read-back's URL was waiting for.
  return {
    outcome,
    retryable,
    result,
    error,
    report,
    effect,
    endedAt: at,
    unprovable: null,
    ...added,
  };
}

function checked(attempt: Attempt, event: EventOf<"checked">): Partial<Attempt> {
  const { verdict, cause, proof, observedAt, status, at } = event;
  if (attempt.check && observedAt < attempt.check.observedAt) return {};
  const pendingEnds = attempt.check?.verdict === "pending" && verdict !== "pending";
  const seen = {
    check: { verdict, cause, ...(proof && { proof }), observedAt, recordedAt: at },
    pendingEndedAt: pendingEnds ? observedAt : attempt.pendingEndedAt,
  };
  const text = event.text ?? attempt.evidence?.text;
  if (verdict === "error" || status === null || text === undefined || event.unkept) return seen;
  const evidenceKept = attempt.evidenceKept + (event.size ?? 0);
  return { ...seen, evidence: { status, text, observedAt }, evidenceKept };
}

/** A person's word can clear doubt or report an effect. Only evidence confirms one. */
function resolved(attempt: Attempt, { reason }: EventOf<"resolved">): Attempt {
  if (reason === "did_not_happen") return { ...attempt, effect: "none" };
  const vouched = reason === "happened" && attempt.effect === "unknown";
  return vouched ? { ...attempt, effect: "reported" } : attempt;
}
