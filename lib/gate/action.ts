// An action as the gate holds it: the fold of its events. Times are milliseconds since the epoch.
import type { ActionView, Envelope, EvidenceSource, Outcome } from "../contract/actions/action";
import type { Proof, Verdict } from "../contract/actions/evidence";
import { isWrite } from "../contract/actions/impact";
import type { Json, JsonObject } from "../contract/values/json";
import { LIMITS } from "../contract/http/limits";
import type { Observed } from "../contract/actions/observing";
import {
  isOpen,
  type Effect,
  type Flag,
  type Reason,
  type State,
} from "../contract/actions/states";
import type { ApprovalTerms, Remember } from "../policy/policy";
import type { Remembered } from "../policy/run/remember";
import { reviewersNeeded } from "../policy/tools/approval";
import type { Answered, Reading } from "./evidence/reading";
import type { Finding } from "./run/findings";

export interface Action {
  id: string;
  key: string;
  /** The digest of the tool, arguments, `context` and `onBehalfOf` first proposed. */
  proposal: string;
  /** The digest of the agent, tool and present arguments, which twins share. */
  fingerprint: string;
  /** Once amended: the fingerprint of what the agent asked for, which it may well ask for again. */
  firstFingerprint: string | null;
  rationale: string | null;
  run: ActionView["run"];
  undoOf: string | null;
  /** The person in `onBehalfOf`. Left out unless a key for them proposed it. */
  personId?: string;
  /** The digest of its tool's definition, if its caller gave one. */
  definition?: string;
  /** The gateway that it came through, and the agent's key there. An undo has its original's gateway, and no key. */
  via?: { gateway: string; keyId?: string; runLate?: false };
  /** It came through the stdio proxy, which makes the reads of `verify.mcp` with the agent's key. */
  readsMcp?: true;
  requestedDeadline: number | null;
  /** True if its tool is unknown and past the limit on such names, so it is tallied under "other tools". */
  uncounted: boolean;
  /** Left out unless nobody proposed it, and a watch found it. */
  unexplained?: Unexplained;
  createdAt: number;

  envelope: Envelope;
  digest: string;
  title: string;
  /** The case of its tool that applies. Left out if none does. */
  case?: string;
  target: TargetRead | null;
  twin: Twin | null;
  ruled: Ruled;
  /** Left out unless it is observed. */
  observed?: Observation;

  state: State;
  reason: Reason | null;
  detail: string;
  since: number;
  /** The rule that denied it. */
  deniedBy?: string;
  /** Only the flags that events raise. `flagsOf` adds the derived ones. */
  flags: Flag[];

  review: Review;
  /** The allowance that covers it, or that an attempt ran under. Left out if there is none. */
  allowance?: AllowanceInUse;
  cancellation: Remark | null;

  attempts: Attempt[];
  /** What it has taken of its tool's own budget, and of shared ones. */
  reservation: Reservation | null;
  draws?: Reservation[];
  /** `called_off`: a person resolved the action while this undo was open. */
  undo: { id: string; open: boolean; result: "reverted" | "failed" | "called_off" | null } | null;

  inquiry: Inquiry;
  /** How often its masked values have been shown. Left out if never. */
  reveals?: number;
  mismatches?: number;
  /** What has been marked as sensitive since it was proposed. No event records it, and it is not stored. */
  maskedLater?: LaterMask;
  /** `intent` is the digest of its key, which is still refused. */
  erased?: { by: string; at: number; comment: string; intent: string };
}

export interface Unexplained {
  source: string;
  recordId: string | null;
  madeAt: number | null;
  /** The action that the record names. */
  names?: string;
  /** Set if it stands for many records, of which its arguments are the first: how many. */
  records?: number;
  /** With `records`: the watch itself looks wrong, so it reports no record singly while this is open. */
  misread?: true;
  /** It sends no notice, because the item for many records that was found with it does. */
  quiet?: true;
  explainedBy?: string;
}

export interface LaterMask {
  paths: string[];
  /** The literal words in the templates of its title, resource and scopes, which are safe to show. */
  words: string[];
}

/** What people have decided before it runs. */
export interface Review {
  /** The approvals that have not lapsed or been withdrawn. */
  approvals: Approval[];
  /** When they made a quorum. */
  approvedAt: number | null;
  everApproved: boolean;
  /** Why earlier approvals no longer stand. */
  lapse: Lapse | null;
  amendedBy: string[];
  reminded: boolean;
  rejection: Remark | null;
  /** Left out until it has awaited approval. */
  asked?: Asked;
  /** The ids of the allowances that were given with its approval. Left out if none was. */
  allowancesGiven?: string[];
}

/** The rule that first asked for a person, and the length of the waits that are over. */
export interface Asked {
  rule: string | null;
  waited: number;
}

/** What people do about it once it is blocked or in doubt. */
export interface Inquiry {
  /** The address of whoever is looking into it. */
  owner: string | null;
  notes: number;
  /** Who marked its stop as seen. */
  seenBy: string | null;
  /** Set once its effect has been in doubt. It stays `resolved` even if the person asks for a retry. */
  doubt?: "raised" | "resolved";
}

/** What the policy in force last made of the action. */
export interface Ruled {
  policyVersion: number | null;
  permitted: boolean;
  /** Why policy wants a person, as a sentence. */
  asks: string | null;
  /** The rule that wants one. Left out if the impact does. */
  askedBy?: string;
  allowedBy: string | null;
  /** What its rules found in the run. Left out if they read none. */
  found?: Finding[];
  /** Set by `twins: none`. */
  repeats?: true;
  /** What people are not shown. It only grows, and is left out while empty. */
  sensitive?: string[];
  approval: ApprovalTerms;
  maxAttempts: number;
  source: EvidenceSource | null;
}

/** What admission would have said, when it was last asked before the grant. */
export interface Observation extends Observed {
  detail: string;
  deniedBy?: string;
}

export interface TargetRead {
  url: string;
  reading: Reading;
  watched: JsonObject | null;
}

export type Twin = { id: string } & ({ as: "duplicate" } | { as: "rejected"; rejection: Remark });

export type Lapse = "approval_expired" | "approval_stale" | "target_changed" | "tool_changed";

export interface Remark {
  by: string;
  comment: string | null;
}

export interface Approval extends Remark {
  personId: string;
  /** Left out of a reviewer's. With `both`, the requester counts as a reviewer too. */
  as?: "requester" | "both";
  at: number;
}

/** Standing policy that a reviewer has switched on for one run. It never changes once given. */
export interface Allowance {
  id: string;
  /** The action that was approved with it. */
  actionId: string;
  personId: string;
  givenBy: string;
  givenAt: number;
  expiresAt: number;
  calls: number;
  agent: string;
  tool: string;
  case: string | null;
  /** Null if it covers later runs too. */
  traceId: string | null;
  /** Policy's expression, not its value. */
  by: string | null;
  /** The digest of the agent, tool, case, run or project, and value of `by`, which the calls that it covers share. */
  covers: string;
  /** The digest of the tool's entry that offered it. */
  entry: string;
}

export interface AllowanceInUse extends Pick<
  Allowance,
  "id" | "actionId" | "givenBy" | "expiresAt"
> {
  /** It covers no further attempt. */
  lapsed?: true;
}

export interface Reservation {
  /** The pattern whose budget its tool shares. Left out for a tool with an entry of its own. */
  pattern?: string;
  /** The name of a shared budget. */
  budget?: string;
  perRun?: true;
  split: string;
  /** Its grant's time, rounded up. It counts for `per` from then. */
  start: number;
  amount: number;
}

export type Held = Pick<Action, "reservation" | "draws">;

/** What a grant pins, so that a later policy cannot change how the attempt is judged. */
export interface Grant {
  n: number;
  claimId: string;
  /** Nobody was granted it. It stands for the attempts that a restored store may have forgotten. */
  presumed?: true;
  /** The gateway that runs it for the agent. Left out if the agent runs it itself. */
  gateway?: string;
  /** Its gateway claimed it with no caller waiting. */
  late?: true;
  expiresAt: number;
  policyVersion: number;
  case?: string;
  /** The digest of what the attempt changes. Evidence can confuse actions that share it. */
  subject: string;
  /** The digest of its target. No other write on that target is granted until this one is judged. */
  turn: string | null;
  /** Another action that was granted on the subject between two of this action's attempts. */
  overtakenBy?: string;
  /** Left out where the evidence is tied to the action, and so needs none. */
  before?: Baseline;
  source: EvidenceSource | null;
  observer: string | null;
  within: number;
  pendingFor: number;
  recheckFor: number;
  idempotent: boolean;
  /** The parts of the tool's reply that policy reads. Left out if there are none. */
  needs?: string[];
  /** What it adds to the lists of its run. An attempt has what its report added too. */
  remembered?: Remembered[];
  /** The lists of the run that wait for its result. Left out if none does. */
  remembers?: Pick<Remember, "list" | "by">[];
  /** Policy keeps its result. */
  keep?: true;
}

/** What the source of evidence showed just before a grant. */
export interface Baseline {
  /** `nothing` is a 404 that is not itself the promise. */
  shows: "promised" | "other" | "nothing" | "unread";
  /** Why it is `unread`. */
  cause?: string;
  /** The digests of the answer, and of each record that `find` picked. */
  content?: string;
  records?: string[];
  /** The SHA-256 of what `predict` made of the answer. */
  predicted?: string;
}

export interface Ending {
  outcome: Outcome;
  retryable: boolean;
  result?: Json;
  error?: Json;
  remembered?: Remembered[];
  /** The digest of the report as it was sent, to tell a repeat from a contradiction. */
  report: string;
}

export interface Attempt extends Grant, Pick<Ending, "retryable" | "result" | "error"> {
  grantedAt: number;
  endedAt: number | null;
  outcome: Outcome | "lost" | null;
  report: string | null;
  effect: Effect;
  check: Check | null;
  /** When a check first showed something else, after one that showed it pending. */
  pendingEndedAt: number | null;
  /** When `within` ends, if the time of day would have cut it short. */
  extendedTo?: number;
  /** The latest answer from the destination that could be judged. */
  evidence: Answered | null;
  /** How many characters of answers its events hold. */
  evidenceKept: number;
  /** Why no further evidence can count for this attempt. */
  unprovable: string | null;
  /** Set once its gateway has told the agent how the action ended. */
  answered?: true;
}

export interface Judged {
  verdict: Verdict;
  cause: string | null;
  /** Only for a write whose effect is present or pending. */
  proof?: Proof;
}

export interface Check extends Judged {
  observedAt: number;
  recordedAt: number;
}

/** The approvals that are still to be given. */
export function approvalsLacking({ ruled }: Action, given: Pick<Approval, "as">[]) {
  const byReviewers = given.filter(({ as }) => as !== "requester").length;
  const requester = Boolean(ruled.approval.requester) && !given.some(({ as }) => as);
  const reviewers = Math.max(0, reviewersNeeded(ruled.approval) - byReviewers);
  return { requester, reviewers, any: requester || reviewers > 0 };
}

export const deadlineOf = (action: Action): number => Date.parse(action.envelope.deadline);

export const standingAllowance = ({ allowance }: Action): AllowanceInUse | null =>
  allowance && !allowance.lapsed ? allowance : null;

export const flagsOf = ({ flags, review, allowance }: Action): Flag[] => [
  ...(review.amendedBy.length > 0 ? ["amended" as const] : []),
  ...(allowance ? ["allowance" as const] : []),
  ...flags,
];

export const latestAttempt = (action: Action): Attempt | undefined => action.attempts.at(-1);

export const liveAttempt = (action: Action): Attempt | undefined =>
  action.attempts.find((attempt) => attempt.outcome === null);

const STRONGEST_FIRST = ["confirmed", "differs", "reported", "unknown"] as const;

export function effectOf(action: Action): Effect {
  if (action.reason === "reverted") return "reverted";
  if (action.unexplained && action.reason !== "did_not_happen") return "confirmed";
  const shown = (effect: Effect) => action.attempts.some((attempt) => attempt.effect === effect);
  return STRONGEST_FIRST.find(shown) ?? "none";
}

export const earlierAttemptInDoubt = (action: Action): boolean =>
  action.attempts.slice(0, -1).some((attempt) => attempt.effect !== "none");

/** Whether the latest check shows the promised state, or a pending effect from before the grant, whoever caused it. */
export const showsEffect = ({ check }: Attempt): boolean =>
  check?.verdict === "present" || check?.proof === "already_so";

/** Whether the only doubt comes from a pause. The next attempt continues the work, so it repeats nothing. */
export const isPaused = (action: Action): boolean =>
  latestAttempt(action)?.outcome === "paused" && !earlierAttemptInDoubt(action);

/** The attempts that count towards `maxAttempts`. */
export function attemptsUsed({ attempts }: Action): number {
  const pauses = attempts.filter(({ outcome }) => outcome === "paused").length;
  return attempts.filter(({ presumed }) => !presumed).length - Math.min(pauses, LIMITS.pauses);
}

/** The attempt whose reply is compared with the evidence: the last success that still stands, or else the latest. */
export const repliedAttempt = (action: Action): Attempt | undefined =>
  action.attempts.findLast(({ outcome, effect }) => outcome === "succeeded" && effect !== "none") ??
  latestAttempt(action);

/** Whether an attempt that was taken to have done nothing has reported success after it was retried. */
export const mayHaveRepeated = ({ attempts }: Action): boolean =>
  attempts.some(
    (earlier) =>
      earlier.outcome === "succeeded" &&
      earlier.effect !== "none" &&
      attempts
        .slice(earlier.n)
        .some(
          ({ outcome, effect, idempotent, presumed }) =>
            !(presumed && outcome === "lost") &&
            outcome !== "failed" &&
            effect !== "none" &&
            !(idempotent && earlier.idempotent),
        ),
  );

/** When the last attempt to end did so. A late outcome moves it, which restarts `within`. */
export const endedAt = (action: Action): number =>
  Math.max(...action.attempts.map((attempt) => attempt.endedAt ?? attempt.expiresAt));

/** Until then the destination may only be lagging. `within` does not run while the effect is pending. */
export function settlesAt(action: Action): number {
  const { within = 0, pendingEndedAt, extendedTo = 0 } = latestAttempt(action) ?? {};
  return Math.max(Math.max(endedAt(action), pendingEndedAt ?? 0) + within, extendedTo);
}

/** When a pending effect has had all its time. Null unless the latest check shows one. */
export function pendingUntil(action: Action): number | null {
  const attempt = latestAttempt(action);
  return attempt?.check?.verdict === "pending" ? endedAt(action) + attempt.pendingFor : null;
}

export const reservationsOf = ({ reservation, draws = [] }: Held): Reservation[] =>
  reservation ? [reservation, ...draws] : draws;

/** What the action holds of its budgets. That is given back only if a write ends with no effect. */
export function budgetsHeld(action: Action): Reservation[] {
  const endedUnspent =
    !isOpen(action.state) && isWrite(action.envelope.impact) && effectOf(action) === "none";
  return endedUnspent ? [] : reservationsOf(action).filter(({ amount }) => amount > 0);
}

/**
 * The names that spending is kept under, the budget's own last. A pattern's is kept under its tool's too, in case
 * a publish gives that an entry. No tool has a tab in its name.
 */
export function spentUnder(tool: string, of: Partial<Reservation>): string[] {
  if (of.budget) return [`${of.perRun ? "run" : "shared"}\t${of.budget}`];
  return of.pattern ? [tool, of.pattern] : [tool];
}
