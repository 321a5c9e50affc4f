// Which of Insights' figures count an action. Its tallies and its facets both come from here.
import { isWrite } from "../../contract/actions/impact";
import type { Figure } from "../../contract/console/insights";
import { isOpen } from "../../contract/actions/states";
import type { Action } from "../action";

const MINUTE_MS = 60_000;
const LONGEST_RULE_NAME = 200;

/** How long it awaited approval in all. Null if it never did, or still does. */
export const approvalWaitOf = ({ review, state }: Action): number | null =>
  state === "awaiting_approval" ? null : (review.asked?.waited ?? null);

function waitFigure(ms: number): Figure {
  if (ms < MINUTE_MS) return "waited_under_1m";
  if (ms < 10 * MINUTE_MS) return "waited_under_10m";
  return ms < 60 * MINUTE_MS ? "waited_under_1h" : "waited_longer";
}

function doubtFigure({ state, inquiry }: Action): Figure {
  if (isOpen(state)) return "doubt_open";
  return state === "resolved" || inquiry.doubt === "resolved" ? "doubt_resolved" : "doubt_cleared";
}

/** All but `calls`, which counts every action. */
export function figuresOf(action: Action): Figure[] {
  if (action.unexplained) return [];
  const { state, reason, inquiry, attempts, envelope } = action;
  const { asked, everApproved, rejection, amendedBy } = action.review;
  const wait = approvalWaitOf(action);
  // Only an observed call runs with no impact, and it may well be a read.
  const wrote = attempts.length > 0 && envelope.impact !== null && isWrite(envelope.impact);
  const figures: (Figure | false | undefined | null)[] = [
    action.observed && "observed",
    action.allowance && "covered",
    asked && "asked",
    wait !== null && "waited",
    wait !== null && waitFigure(wait),
    (everApproved || rejection !== null || amendedBy.length > 0) && "decided",
    everApproved && !rejection && "approved",
    amendedBy.length > 0 && "amended",
    rejection && "rejected",
    asked && reason === "unanswered" && "unanswered",
    wrote && "wrote",
    wrote && state === "verified" && "verified",
    inquiry.doubt && "doubted",
    inquiry.doubt && doubtFigure(action),
  ];
  return figures.flatMap((figure) => figure || []);
}

/** The rule that asked for a person or, if nobody was asked, denied or allowed the call. An unnamed one can be pages long. */
export function ruleOf({ review, deniedBy, ruled }: Action): string | null {
  const name = review.asked ? review.asked.rule : (deniedBy ?? ruled.allowedBy);
  const oneLine = name?.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return oneLine?.slice(0, LONGEST_RULE_NAME).toWellFormed() || null;
}
