import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { Tone } from "@/components/ui/tone";
import type { ActionView } from "@/lib/contract/actions/action";
import type { Duty, Overview } from "@/lib/contract/console/console";
import { REASONS, STATES } from "@/lib/contract/actions/states";
import { ActionRows } from "../queues/action-rows";

interface Card {
  queue: keyof Overview["yours"];
  title: string;
  href: string;
  tone: Tone;
  clear: string;
  when: (action: ActionView) => ReactNode;
}

const since = (action: ActionView) => <Time at={action.since} />;

const CARDS: Card[] = [
  {
    queue: "approvals",
    title: "Approvals for you",
    href: "/approvals?mine=true",
    tone: "waiting",
    clear: "Nothing needs your decision.",
    when: ({ envelope }) => <Time at={envelope.deadline} as="left" />,
  },
  {
    queue: "unverified",
    title: "Unverified for you",
    href: "/unverified",
    tone: "doubt",
    clear: "No unverified action waits for you.",
    when: since,
  },
  {
    queue: "blocked",
    title: "Blocked, to look at",
    href: "/blocked",
    tone: "stopped",
    clear: "Nothing blocked needs a look.",
    when: since,
  },
];

export function yoursInWords(yours: Overview["yours"]): string {
  const duties = Object.values(yours);
  if (duties.length === 0) return "As a viewer you can look, so nothing waits for you.";
  const count = duties.reduce((sum, duty) => sum + duty.count, 0);
  const partial = duties.some((duty) => duty.partial);
  if (count === 0)
    return partial ? "Nothing at the head of the queues needs you." : "Nothing needs you now.";
  const actions = count === 1 ? "action needs" : "actions need";
  return `${partial ? "At least " : ""}${formatCount(count)} ${actions} you now.`;
}

/** A card stays when it empties, so that nothing moves under the pointer. */
export function Yours({ yours }: Pick<Overview, "yours">) {
  const cards = CARDS.flatMap((card) => {
    const duty = yours[card.queue];
    return duty ? <DutyCard key={card.queue} {...card} {...duty} /> : [];
  });
  if (cards.length === 0) return null;
  return <div className="grid gap-3 lg:auto-cols-fr lg:grid-flow-col">{cards}</div>;
}

function DutyCard({ title, href, tone, clear, when, count, partial, items }: Card & Duty) {
  return (
    <section aria-label={title} className="card min-w-0">
      <Link
        href={href}
        className="flex items-center gap-2 rounded-t-lg border-b p-3 hover:bg-sunken/60"
      >
        <h2 className="font-semibold">{title}</h2>
        {count > 0 && (
          <Badge tone={tone}>
            {formatCount(count)}
            {partial && " or more"}
          </Badge>
        )}
        <ChevronRight className="ml-auto size-4 text-muted" />
      </Link>
      <ActionRows
        actions={items}
        whole={!partial && items.length === count}
        note={(action) => (
          <>
            <SafeText text={action.envelope.agent} /> ·{" "}
            {action.reason ? REASONS[action.reason].label : STATES[action.state].label} ·{" "}
            {when(action)}
          </>
        )}
        empty={
          <p className="px-3 py-4 text-muted">
            {partial ? "None at the head of this queue is yours. Open it to look further." : clear}
          </p>
        }
      />
    </section>
  );
}
