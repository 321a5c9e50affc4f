// What the routes under /api/console answer. They serve page layouts and are not offered to programs.
import type { WorkerPresence } from "../runs/undo";
import type { ActionView, EventView, EvidenceSource } from "../actions/action";
import type { AllowanceOffer } from "../actions/allowance";
import type { Evidence, Expectation, Verdict } from "../actions/evidence";
import type { LateRunner } from "../actions/late-work";
import type { Impact } from "../actions/impact";
import type { JsonObject } from "../values/json";
import type { Queue, Reason, State } from "../actions/states";
import type { Show } from "../actions/views";

export type WorkQueue = Exclude<Queue, "done">;

/** GET /counts. `blocked` leaves out what a person has seen or decided. */
export interface Counts extends Record<WorkQueue, number> {
  /** Awaiting approvals that too few people are entitled to give. */
  noReviewer: number;
  /** Every action stored. */
  total: number;
}

/** What one person can do something about in a queue. With `partial`, only its head was looked through. */
export interface Duty {
  count: number;
  partial: boolean;
  items: ActionView[];
}

/** GET /overview */
export interface Overview {
  /** Only the queues in which this person's role can act. */
  yours: Partial<Record<Exclude<WorkQueue, "running">, Duty>>;
  queues: Record<WorkQueue, { count: number; oldestSince: string | null }>;
  /** Oldest first: the actions proposed in each `step` of milliseconds, by their state now. Null after 30 days without any. */
  outcomes: {
    step: number;
    bars: { start: string; counts: Partial<Record<State, number>> }[];
  } | null;
  /** The same by day, if `outcomes` goes by the hour and leaves earlier days out. */
  days?: Overview["outcomes"];
}

/** GET /agreement answers `{items}`: the last 30 days, the most disagreement first. */
export interface ToolAgreement {
  tool: string;
  /** Actions whose reply could be held against evidence. */
  judged: number;
  disagreed: number;
}

/** GET /approvals?mine=true&tool=&cursor=&limit= answers a page of these, soonest deadline first. */
export interface ApprovalRow {
  action: ActionView;
  approve: Permission;
  show: Show;
  /** Its approval is bound to rows, which only its own page shows. */
  hasRows: boolean;
}

/** True, or the sentence that says why this person may not. */
export type Permission = true | string;

export type Move =
  "approve" | "reject" | "allow" | "withdraw" | "amend" | "cancel" | "recheck" | "resolve" | "undo";

export interface CheckView {
  at: string;
  attempt: number;
  source: EvidenceSource;
  status: number | null;
  verdict: Verdict;
  cause: string | null;
}

export interface ActionLink {
  id: string;
  title: string;
  observed?: true;
  state: State;
  reason: Reason | null;
  createdAt: string;
}

/** What would come of letting the agent try again. */
export interface Retry {
  /** Why it would not run. */
  futile: string | null;
  /** Why it could add a second effect. */
  warning: string | null;
}

export const PAST_DEADLINE = "Its deadline has passed, so a retry would not run.";

export interface Investigation {
  /** The address that is read, or who posts the evidence, and how independent that is. Null if nobody does. */
  source: { kind: EvidenceSource; name: string; independence: string } | null;
  /** Each `expect` line against the latest evidence. Before there is any, none holds. */
  expectations: Expectation[];
  /** The latest answer that could be judged. A later check may have failed. */
  observed: Evidence | null;
  /** The latest check of the latest attempt. */
  latest: CheckView | null;
  /** Once it is verified: the newest check, if that no longer shows the effect. */
  later: CheckView | null;
  /** What shows that the effect is this action's own, once it is verified. */
  proof: string | null;
  /** Why no evidence counts for that attempt any more. */
  unprovable: string | null;
  /** Oldest first. */
  checks: CheckView[];
  /** The three below are set only while the action is unverified. */
  missing: string | null;
  nextStep: string | null;
  retry: Retry | null;
}

/** Who is looking into an action, and what they have found. */
export interface Inquiry {
  owner: string | null;
  /** Who may own it, while it is unverified. Empty for a viewer. */
  candidates: { email: string; name: string }[];
  /** Oldest first. `to` is whom it was handed to with this note. */
  notes: { by: string; at: string; comment: string; to: string | null }[];
  mayNote: boolean;
  seenBy: string | null;
  maySee: boolean;
}

export interface EarlierRevision {
  envelope: ActionView["envelope"];
  target: Evidence | null;
  /** What made the next one. */
  ended: {
    cause: "amendment" | "target" | "policy" | "tool";
    by: string;
    at: string;
    comment: string | null;
  };
}

/** What one rule or case found in one list of the run, or in its request. */
export interface RunFinding {
  by: string;
  list: string;
  /** Whether it is why the call was denied, or needed a person. */
  decides: boolean;
  /** A sentence for each value that was looked for. */
  sought: string[];
  /** What the list was like when the call was ruled on. */
  state: string | null;
  /** The latest calls that had added a value, and how many others had. */
  filledBy: ActionLink[];
  filledByMore: number;
  /** The first call to leave it incomplete. */
  gapBy: ActionLink | null;
}

/** GET /actions/:id */
export interface ActionDetail {
  runFindings: RunFinding[];
  action: ActionView;
  show: Show;
  /** The agent's own unchecked claim. */
  rationale: string | null;
  /** What is about to change, and the values of the `watch` expressions that the envelope binds. */
  target: { evidence: Evidence; watched: JsonObject | null; isRows: boolean } | null;
  /** Every revision before this one, beginning with what the agent first asked. */
  earlier: EarlierRevision[];
  /** The approvals that stand for this revision. */
  reviews: { by: string; at: string; comment: string | null }[];
  attempts: NonNullable<ActionView["lastAttempt"]>[];
  investigation: Investigation;
  inquiry: Inquiry;
  /** Whether this person may see the masked values. Null if there are none. */
  reveal: Permission | null;
  mayErase: boolean;
  /** What an erasure can clear depends on the store. With `clearing`, this one's has yet to end. */
  erasure: { store: "sqlite" | "postgresql"; clearing: boolean };
  /** Only the moves that fit the state are listed. */
  moves: Partial<Record<Move, Permission>>;
  /** The allowance that this person could give: with their approval, or alone after an answer at the terminal. */
  offer: AllowanceOffer | null;
  /** The call that an undo would propose, and the latest undo. `worker` is who would run that call, or this action if it is an undo. */
  undo: {
    call: { tool: string; args: JsonObject } | null;
    action: ActionLink | null;
    worker: WorkerPresence | null;
  };
  /** Null unless it waits, and a gateway is to run it should its caller have gone. */
  runner: LateRunner | null;
  context: {
    /** Why a person is needed: the rule's name or the impact, as a sentence. */
    askedBecause: string | null;
    twins: ActionLink[];
    /** The unverified write on its target that it waits for, if this person sees it. */
    waitsFor: ActionLink | null;
    /** This agent's latest other actions with the tool, and with the resource. */
    sameTool: ActionLink[];
    sameResource: ActionLink[];
    /** Its tool's own has no name. */
    budgets: {
      name: string | null;
      amount: number;
      used: number;
      max: number;
      per: number | "run";
    }[];
  };
  /** `headline` is the text without its cause. */
  events: (EventView & { headline: string })[];
}

/** POST /actions/:id/amendments/preview with `{args}`: what policy makes of them. It changes nothing. */
export interface AmendmentPreview {
  acceptable: boolean;
  text: string;
  title: string;
  resource: string | null;
  impact: Impact | null;
  case: string | null;
  /** Null if the arguments are not acceptable. */
  show: Show | null;
}
