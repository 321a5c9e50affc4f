// What tells a reader that an action, or an agent, is only observed.
import { Eye } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionView } from "@/lib/contract/actions/action";
import { decidingControl, type Admitted, type Observed } from "@/lib/contract/actions/observing";
import { observingPath, useObservedAgents } from "./queries";

export const WOULD_BE: Record<Admitted, string> = {
  ready: "Would run",
  awaiting_approval: "Would ask",
  blocked: "Would block",
  policy_unknown: "Would be unknown",
  exhausted: "Would hit a limit",
};

/** A run gives a boolean, since admission would have said something else of each of its actions. */
export function ObservedBadge({ observed }: { observed: Observed | boolean | null }) {
  if (!observed) return null;
  return (
    <Badge>
      <Eye />
      Observed
      {observed !== true &&
        observed.state !== "ready" &&
        ` · ${WOULD_BE[observed.state].toLowerCase()}`}
    </Badge>
  );
}

/** For a row with no room for words. */
export const ObservedIcon = () => (
  <Eye role="img" aria-label="Observed" className="size-3.5 shrink-0 text-muted" />
);

export function ObservedNotice({ action }: { action: ActionView }) {
  const { observed, controls, envelope } = action;
  if (!observed) return null;
  const link = (
    <Link href={observingPath(envelope.agent)} className="link">
      All its observed calls
    </Link>
  );
  return (
    <Notice action={link}>
      <strong className="text-ink">Observed, not enforced.</strong>{" "}
      <SafeText text={controls[decidingControl(observed)].text} />
    </Notice>
  );
}

const MOST_NAMED = 3;

/** Not an alert: it stands for as long as the policy says so. */
export function ObservingBanner() {
  const agents = useObservedAgents().data ?? [];
  if (agents.length === 0) return null;
  const [names, one] = [agents.slice(0, MOST_NAMED).join(", "), agents.length === 1];
  const more = agents.length > MOST_NAMED ? ` and ${agents.length - MOST_NAMED} more` : "";
  return (
    <div className="flex min-h-10 items-center gap-2.5 border-b bg-sunken px-4 py-1.5 md:px-6">
      <Eye className="size-4 shrink-0 text-muted" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        <strong>
          <SafeText text={names + more} /> {one ? "is" : "are"} only observed.
        </strong>{" "}
        <span className="text-muted max-md:hidden">
          Nothing but a halt stops {one ? "its" : "their"} calls.
        </span>
      </p>
      <ButtonLink size="sm" href="/observing">
        See the report
      </ButtonLink>
    </div>
  );
}
