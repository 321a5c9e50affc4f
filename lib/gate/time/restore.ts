// A restored store has forgotten what came after its backup. Any write that was open may have been approved and run since.
import { isBeyondEvidence } from "../../contract/actions/beyond-evidence";
import { isWrite } from "../../contract/actions/impact";
import type { ToolEntry, Verify } from "../../policy/policy";
import { latestAttempt, reservationsOf, standingAllowance, type Grant, type Held } from "../action";
import { checkBudget, drawsAt, holding } from "../controls/budgets";
import { assess } from "../controls/policy";
import { termsOfGrant, verifyOf } from "../evidence/grant-terms";
import { followAttempt, FORGOTTEN } from "../evidence/judgement";
import { awaitedBy } from "../run/remembering";
import { pinnedEntry } from "../scope";
import { at, type Step } from "../step";
import { turnOf } from "../evidence/subjects";

const UNTIED = "the store was restored, and has forgotten whose writes the evidence may show";

/** A write gets one presumed attempt, which stands for all that are forgotten, and is judged as a lost one. */
export function followRestore(step: Step): void {
  const { action, facts } = step;
  if (action.unexplained) return;
  if (!isWrite(action.envelope.impact)) return recordRestore(step, null);
  const earlier = latestAttempt(action);
  const entry = earlier
    ? pinnedEntry(action, earlier, facts)
    : facts.policy.tool(action.envelope.tool, action.case);
  const grant = presumedGrant(step, entry);
  recordRestore(step, grant, presumedSpending(step));

  const cause = earlier?.unprovable ?? (isTied(verifyOf(entry)) ? null : UNTIED);
  if (cause) step.emit({ type: "unprovable", attempt: grant.n, cause });
  if (!isBeyondEvidence(action.reason) && !action.undo?.open) followAttempt(step);
}

/** For an action on which deciding fails. It evaluates nothing of the action's own. */
export function followRestoreBlindly(step: Step): void {
  if (step.action.unexplained) return;
  if (!isWrite(step.action.envelope.impact)) return recordRestore(step, null);
  recordRestore(step, presumedGrant(step, null));
  step.move(at("unverified", "restored", FORGOTTEN));
}

const isTied = (verify: Verify | null): boolean =>
  !verify || verify.usesActionId || verify.usesReply || verify.source.kind === "observer";

function presumedGrant(step: Step, entry: ToolEntry | null): Grant {
  const { action, facts, now } = step;
  const earlier = latestAttempt(action);
  return {
    ...termsOfGrant(step, entry),
    ...awaitedBy(action, entry, { presumed: true }),
    presumed: true,
    claimId: "",
    ...(earlier?.gateway && { gateway: earlier.gateway }),
    expiresAt: now,
    policyVersion: earlier?.policyVersion ?? facts.policyVersion ?? 0,
    case: earlier ? earlier.case : action.case,
    turn: action.observed ? null : turnOf(step),
    before: { shows: "unread", cause: "the store has forgotten any such read" },
    // A destination keeps an idempotency key only so long, and a backup can be of any age.
    idempotent: false,
  };
}

function recordRestore(step: Step, grant: Grant | null, held?: Held): void {
  step.emit({ type: "restored", grant, reservation: null, ...held });
  if (standingAllowance(step.action)) step.emit({ type: "cover_lapsed" });
  if (grant) step.flag("restored");
}

/** What it may have spent. If a budget has no room for that, its next grant asks again. */
function presumedSpending(step: Step): Held | undefined {
  const { action, inputs, now } = step;
  if (reservationsOf(action).length > 0 || action.observed) return undefined;
  const { ruling } = assess(inputs, action, false);
  const draws = ruling.kind === "permitted" ? drawsAt(ruling, now) : [];
  return holding(
    action,
    draws.filter((draw) => !checkBudget(step, draw)),
  );
}

/** While the restore's halt stands, a new key may be a forgotten one, of a call that has run. */
export function doubtIfRestored(step: Step): void {
  const { action, facts } = step;
  const isRestored = facts.halts.some(({ restoredTo }) => restoredTo);
  if (isRestored && isWrite(action.envelope.impact) && !action.undoOf) step.flag("restored");
}
