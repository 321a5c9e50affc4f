"use client";
import { Badge, Dot } from "@/components/ui/badge";
import { BarChart } from "@/components/ui/bar-chart";
import { ButtonLink } from "@/components/ui/button";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { formatCount, plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { TONES } from "@/components/ui/tone";
import { RECORD_KINDS, type Coverage } from "@/lib/contract/actions/watches";
import { isTroubled } from "./coverage-line";
import { KINDS } from "./kinds";
import { Moment } from "./moment";
import { useCoverage } from "./queries";

const HOUR_MS = 3_600_000;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function Watches() {
  const query = useCoverage();
  return (
    <Page
      title="Watches"
      description="Each lists a destination's records, and finds those that no action explains."
    >
      <Loaded query={query}>
        {(watches) =>
          watches.length === 0 ? (
            <NothingYet title="No destination is watched">
              <p>Until one is, a write that goes round the gate shows nowhere.</p>
              <ButtonLink href="/policy">Add a watch to the policy</ButtonLink>
            </NothingYet>
          ) : (
            <div className="grid gap-4 xl:grid-cols-[repeat(auto-fit,minmax(32rem,1fr))]">
              {watches.map((watch) => (
                <WatchCard key={watch.name} watch={watch} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function WatchCard({ watch }: { watch: Coverage }) {
  const { name, source, tools, from, upTo, readAt, cause, behind, counts, waiting, open } = watch;
  return (
    <section aria-label={name} className="card flex min-w-0 flex-col gap-3 p-4">
      <header className="flex flex-col gap-0.5">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="text-base font-semibold wrap-anywhere">
            <SafeText text={name} />
          </h2>
          {behind && <Badge tone="waiting">Behind</Badge>}
          {open > 0 && (
            <Link href="/unverified" className="link ml-auto">
              {plural(open, "item")} in Unverified
            </Link>
          )}
        </div>
        <p className="line-clamp-2 font-mono text-xs wrap-anywhere text-muted">
          <SafeText text={source} />
        </p>
      </header>
      <p>
        {upTo ? (
          <>
            Read up to{" "}
            <strong>
              <Moment at={upTo} />
            </strong>
            , from <Moment at={from} />.
          </>
        ) : (
          <>
            It began at <Moment at={from} />, and no stretch of time is accounted for yet.
          </>
        )}{" "}
        <span className="text-muted">
          {readAt && (
            <>
              The last whole read was <Time at={readAt} />.{" "}
            </>
          )}
          {waiting > 0 && `${plural(waiting, "newer record")} may yet be explained.`}
        </span>
      </p>
      {isTroubled(watch) && (
        <Notice tone="waiting" role="status">
          {cause ? (
            <SafeText text={`The latest read failed: ${cause}. `} />
          ) : (
            "It has fallen behind. "
          )}
          Nothing is known of later records. The gate keeps trying, and goes on from where it was.
        </Notice>
      )}
      <ul className="flex flex-wrap gap-x-8 gap-y-1">
        {RECORD_KINDS.map((kind) => (
          <li key={kind}>
            <span className="flex items-center gap-1.5 text-xs text-muted">
              <Dot tone={KINDS[kind].tone} />
              {KINDS[kind].label}
            </span>
            <span className="text-2xl font-semibold tracking-tight">
              {formatCount(counts[kind])}
            </span>
          </li>
        ))}
      </ul>
      <BarChart className="h-28" bars={watch.hours.map((hour) => barOf(hour, watch))} />
      <p className="text-xs wrap-anywhere text-muted">
        <SafeText
          text={`The chart has the last 24 hours, by when each record was made. Records are explained by ${tools.join(", ") || "no tool"}.`}
        />
      </p>
    </section>
  );
}

function barOf(hour: Coverage["hours"][number], { from, upTo }: Coverage) {
  const isRead =
    upTo !== null && hour.start < upTo && Date.parse(hour.start) + HOUR_MS > Date.parse(from);
  const tick = CLOCK.format(new Date(hour.start));
  const told = RECORD_KINDS.filter((kind) => hour[kind] > 0).map((kind) => `${hour[kind]} ${kind}`);
  return {
    tick,
    text: `${tick}: ${told.join(", ") || (isRead ? "no records" : "not read")}`,
    parts: RECORD_KINDS.map((kind) => ({ fill: TONES[KINDS[kind].tone].fill, count: hour[kind] })),
  };
}
