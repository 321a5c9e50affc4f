"use client";
import { useCounts } from "@/components/shell/queries";
import { Dot } from "@/components/ui/badge";
import { Loaded } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import { Page, Section } from "@/components/ui/page";
import { Time } from "@/components/ui/text/time";
import type { Tone } from "@/components/ui/tone";
import { useCursor } from "@/components/ui/lists/use-cursor";
import { CoverageLine } from "@/components/watches/coverage-line";
import type { Overview, WorkQueue } from "@/lib/contract/console/console";
import { useOverview } from "../queries";
import { FirstCall } from "./first-call/first-call";
import { OutcomeChart } from "./outcome-chart";
import { Yours, yoursInWords } from "./yours";

const QUEUES: { queue: WorkQueue; title: string; tone: Tone }[] = [
  { queue: "approvals", title: "Approvals", tone: "waiting" },
  { queue: "running", title: "Running", tone: "active" },
  { queue: "blocked", title: "Blocked", tone: "stopped" },
  { queue: "unverified", title: "Unverified", tone: "doubt" },
];

function Queues({ queues }: Pick<Overview, "queues">) {
  return (
    <ul aria-label="Queues" className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      {QUEUES.map(({ queue, title, tone }) => {
        const { count, oldestSince } = queues[queue];
        return (
          <li key={queue}>
            <Link href={`/${queue}`} className="card block p-3 hover:bg-sunken/60">
              <span className="flex items-center gap-2 font-medium">
                <Dot tone={tone} />
                {title}
              </span>
              <span className="flex flex-wrap items-baseline justify-between gap-x-2">
                <span className="text-2xl font-semibold tracking-tight">{formatCount(count)}</span>
                {oldestSince && (
                  <span className="text-xs text-muted">
                    oldest <Time at={oldestSince} as="elapsed" />
                  </span>
                )}
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

export function OverviewPage() {
  const overview = useOverview();
  const isNew = useCounts().data?.total === 0;
  useCursor();
  if (isNew) {
    return (
      <Page title="Gate your first call" description="No agent has asked for anything yet.">
        <CoverageLine />
        <FirstCall />
      </Page>
    );
  }
  return (
    <Page title="Overview" description={overview.data && yoursInWords(overview.data.yours)}>
      <Loaded query={overview}>
        {({ yours, queues, outcomes, days }) => (
          <>
            <CoverageLine />
            <Yours yours={yours} />
            <Section title="The whole team">
              <Queues queues={queues} />
            </Section>
            {outcomes ? (
              <div className="grid gap-3 lg:auto-cols-fr lg:grid-flow-col">
                {days && <OutcomeChart {...days} />}
                <OutcomeChart {...outcomes} />
              </div>
            ) : (
              <p className="card p-3 text-muted">No action was proposed in the last 30 days.</p>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
