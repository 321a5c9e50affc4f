// For each way that a control stops an action: where the fault lies, and what a person can do about it.
import { withQuery } from "@/components/api/api";
import { ButtonLink } from "@/components/ui/button";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionView } from "@/lib/contract/actions/action";
import { STATES, type ReasonOf } from "@/lib/contract/actions/states";

interface WayOn {
  fault: string;
  advice: string;
  link?: { label: string; href: string; forAdmins?: boolean };
}

const POLICY = { label: "Open the policy", href: "/policy" };
const LATER = "This call stays stopped; the agent can make a new one.";

export const isStopped = ({ state }: ActionView): boolean => STATES[state].queue === "blocked";

export function wayOn({ reason, flags, envelope: { agent, tool } }: ActionView): WayOn {
  switch (reason as ReasonOf<"blocked" | "policy_unknown" | "exhausted">) {
    case "tool_not_allowed":
      return {
        fault: "The call is outside the policy",
        advice: `If ${agent} should have this tool, an admin adds it to its list. ${LATER}`,
        link: {
          label: `Add to the tools of ${agent}`,
          href: withQuery("/policy", { allow: tool, agent }),
          forAdmins: true,
        },
      };
    case "policy_denied":
      return {
        fault: "The call breaks a rule",
        advice: `If the rule is too strict, an admin changes it. ${LATER}`,
        link: POLICY,
      };
    case "scope_missing":
      return {
        fault: "The call needs more than the agent holds",
        advice: `If ${agent} should hold it, an admin adds it to its scopes. ${LATER}`,
        link: POLICY,
      };
    case "person_not_allowed":
      return {
        fault: "The agent may no longer act for this person",
        advice: `If it should, an admin adds them to a group in the usableBy of ${agent}. ${LATER}`,
        link: POLICY,
      };
    case "rejected":
      return {
        fault: "A reviewer said no",
        advice: "The agent is told, and nothing is left to do.",
      };
    case "tool_unclassified":
      return {
        fault: "The policy has a gap",
        advice: "Once an admin classifies the tool, its waiting calls move on by themselves.",
        link: {
          label: "Classify this tool",
          href: withQuery("/policy", { classify: tool }),
          forAdmins: true,
        },
      };
    case "undecidable":
      return {
        fault: "The gate is at fault",
        advice:
          "The server's log names the fault, under this action's id. It is tried again at each change to the policy, or it can be cancelled.",
      };
    case "input_missing":
      return flags.includes("bad_arguments")
        ? {
            fault: "The call is at fault",
            advice:
              "The agent is told to call again with corrected arguments, so this one can be cancelled. If the policy should accept it as it is, an admin changes that.",
            link: POLICY,
          }
        : {
            fault: "The policy is at fault",
            advice: "Once an admin fixes the expression, this call moves on by itself.",
            link: POLICY,
          };
    case "target_unreadable":
      return {
        fault: "The destination cannot be read",
        advice:
          "The gate keeps trying until the deadline. If the destination is up, check the target's address and secret in the policy.",
        link: POLICY,
      };
    case "budget":
      return {
        fault: "The call is over its budget",
        advice: `Either the call was too large, or the budget was spent and must reset or be raised by an admin. ${LATER}`,
        link: { label: "See the budgets", href: "/insights#budgets" },
      };
    case "attempts":
      return {
        fault: "The tool kept failing",
        advice: `Fix the error that its attempts reported. ${LATER}`,
      };
    case "deadline":
      return {
        fault: "It did not run in time",
        advice: `Its history shows what it waited for. If it needs longer, an admin raises the tool's deadline. ${LATER}`,
        link: POLICY,
      };
    case "unanswered":
      return {
        fault: "Nobody decided in time",
        advice: `An admin can see that reviewers get notices, or raise the tool's deadline. ${LATER}`,
        link: { label: "Check the notices", href: "/settings?tab=notices", forAdmins: true },
      };
  }
}

export function WayOnLink({ action }: { action: ActionView }) {
  const { link } = wayOn(action);
  const isAdmin = usePerson().role === "admin";
  if (!link || (link.forAdmins && !isAdmin)) return null;
  return (
    <ButtonLink size="sm" className="max-w-full self-start" href={link.href}>
      <SafeText className="truncate" text={link.label} />
    </ButtonLink>
  );
}
