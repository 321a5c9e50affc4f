// Where each of the four controls stands, in a sentence.
import type { ActionView, Control } from "../../contract/actions/action";
import { isWrite } from "../../contract/actions/impact";
import { isWaiting } from "../../contract/actions/states";
import { decidingControl } from "../../contract/actions/observing";
import { plural } from "../../contract/values/plural";
import { attemptsUsed, latestAttempt, type Action, type Observation } from "../action";
import { personNeeded, reviewerGroups, stillNeeded } from "../controls/authority";
import { wouldHave } from "../observation";
import { anyOf } from "../wording";

const control = (status: Control["status"], text: string): Control => ({ status, text });

export function controlsOf(action: Action): ActionView["controls"] {
  if (action.unexplained) {
    const passedBy = control("not_reached", "It did not come through the gate.");
    const evidence = control(action.state === "resolved" ? "waived" : "stopped", action.detail);
    return { policy: passedBy, authority: passedBy, limits: passedBy, evidence };
  }
  if (action.observed) return observedControls(action, action.observed);
  const policy = policyControl(action);
  const authority =
    policy.status === "passed"
      ? authorityControl(action)
      : control("not_reached", "Policy comes first.");
  return { policy, authority, limits: limitsControl(action), evidence: evidenceControl(action) };
}

/** The control that would have decided says what enforcing would have done. */
function observedControls(action: Action, observed: Observation): ActionView["controls"] {
  const deciding = decidingControl(observed);
  const waived = (name: typeof deciding) =>
    control("waived", name === deciding ? wouldHave(observed) : "Observed, and not enforced.");
  return {
    policy: waived("policy"),
    authority: waived("authority"),
    limits: action.reason === "halted" ? control("waiting", action.detail) : waived("limits"),
    evidence: evidenceControl(action),
  };
}

function policyControl({ state, reason, detail, ruled, attempts }: Action): Control {
  if (reason === "tool_not_allowed" || reason === "policy_denied")
    return control("stopped", detail);
  if (state === "policy_unknown") return control("waiting", detail);
  const version = ruled.permitted
    ? ruled.policyVersion
    : attempts.findLast(({ presumed }) => !presumed)?.policyVersion;
  if (!version) return control("stopped", "Policy never permitted it.");
  const rule = ruled.allowedBy === null ? "" : ` under the rule "${ruled.allowedBy}"`;
  return control("passed", `Policy version ${version} permits it${rule}.`);
}

function authorityControl(action: Action): Control {
  const { state, reason, detail, ruled } = action;
  const { approvals } = action.review;
  if (reason === "scope_missing" || reason === "person_not_allowed" || reason === "rejected")
    return control("stopped", detail);
  if (state === "awaiting_approval") {
    if (ruled.approval.requester)
      return control("waiting", `${detail} It needs ${stillNeeded(action)}.`);
    const count = `${approvals.length} of ${plural(ruled.approval.quorum, "approval")}`;
    return control("waiting", `${detail} It has ${count} from ${anyOf(reviewerGroups(action))}.`);
  }
  if (action.review.approvedAt !== null) {
    return control(
      "passed",
      `${approvals.map(({ by }) => by).join(" and ")} approved this envelope.`,
    );
  }
  if (latestAttempt(action)?.presumed && !isWaiting(state))
    return control("not_reached", "Who approved it after the backup, if anyone, is not known.");
  if (action.allowance && !action.review.everApproved)
    return control("passed", `An allowance from ${action.allowance.givenBy} covered it.`);
  if (action.flags.includes("terminal") && !action.review.everApproved)
    return control("waived", "It was left to the person at the agent's own prompt.");
  if (personNeeded(action) === null) {
    return control("passed", "The agent holds the scopes, and no person is needed.");
  }
  if (action.attempts.length > 0) return control("passed", "It was approved when it was granted.");
  return control(
    "stopped",
    action.review.everApproved ? "Its approval lapsed." : "Nobody approved it.",
  );
}

function limitsControl(action: Action): Control {
  const { state, reason, detail, attempts, ruled } = action;
  if (state === "exhausted") return control("stopped", detail);
  if (state === "ready" && reason !== null) return control("waiting", detail);
  if (attempts.at(-1)?.presumed && state !== "ready")
    return control("not_reached", "Whether it was granted after the backup is not known.");
  if (attemptsUsed(action) > 0 || attempts.some(({ outcome }) => outcome === "paused")) {
    const used = attemptsUsed(action) + (attempts.at(-1)?.outcome === "paused" ? 1 : 0);
    return control("passed", `Attempt ${used} of ${ruled.maxAttempts} was within its limits.`);
  }
  return state === "ready"
    ? control("passed", "It is within its deadline, attempts and budget.")
    : control("not_reached", "Limits are checked once it has authority.");
}

function evidenceControl(action: Action): Control {
  const { state, detail } = action;
  const attempt = latestAttempt(action);
  if (!attempt) return control("not_reached", "Nothing has run.");
  switch (state) {
    case "running":
      return control("waiting", "Evidence is judged when the attempt ends.");
    case "verifying":
      return control(
        "waiting",
        action.reason === "pending"
          ? "Waiting for the effect to settle."
          : "Waiting for the destination to show the effect.",
      );
    case "verified":
      return control("passed", detail);
    case "completed":
      return control(
        "waived",
        isWrite(action.envelope.impact) ? detail : "A read needs no evidence.",
      );
    case "unverified":
      return control("stopped", detail);
    case "resolved":
      return attempt.effect === "confirmed"
        ? control("passed", `The destination showed the effect. ${detail}`)
        : control("waived", `It was closed without evidence of the promised effect. ${detail}`);
    default:
      if (state === "failed" && attempt.check?.verdict === "failed")
        return control("stopped", detail);
      return attempt.effect === "none"
        ? control("not_reached", "No attempt took effect.")
        : control("waiting", "An earlier attempt may have taken effect.");
  }
}
