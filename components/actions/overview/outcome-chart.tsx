import { clsx } from "clsx";
import { Dot } from "@/components/ui/badge";
import { formatCount, plural } from "@/components/ui/format";
import { Section } from "@/components/ui/page";
import { STATE_TONES, TONES, type Tone } from "@/components/ui/tone";
import type { Overview } from "@/lib/contract/console";
import { ALL_STATES, STATES } from "@/lib/contract/states";

type Hour = Overview["hours"][number];

/** From the bottom of a bar to its top. */
const SERIES: { tone: Tone; label: string }[] = [
  { tone: "good", label: "Verified" },
  { tone: "neutral", label: "Completed, resolved or cancelled" },
  { tone: "active", label: "Running" },
  { tone: "waiting", label: "Awaiting approval" },
  { tone: "unknown", label: "Policy unknown" },
  { tone: "stopped", label: "Blocked, exhausted or failed" },
  { tone: "doubt", label: "Unverified" },
];

const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "numeric" });
const sum = (numbers: number[]) => numbers.reduce((total, n) => total + n, 0);

const countOf = (hour: Hour, tone?: Tone) =>
  sum(
    ALL_STATES.filter((state) => !tone || STATE_TONES[state] === tone).map(
      (state) => hour.counts[state] ?? 0,
    ),
  );

function describe({ start, counts }: Hour): string {
  const parts = ALL_STATES.filter((state) => counts[state]).map(
    (state) => `${counts[state]} ${STATES[state].label.toLowerCase()}`,
  );
  return `${CLOCK.format(new Date(start))}: ${parts.join(", ") || "no actions"}`;
}

export function OutcomeChart({ hours }: { hours: Hour[] }) {
  const totals = hours.map((hour) => countOf(hour));
  const peak = Math.max(1, ...totals);
  return (
    <div className="card p-4">
      <Section
        title="Last 24 hours"
        description={`${plural(sum(totals), "action")}, by the hour proposed and the outcome so far`}
      >
        <p aria-hidden className="border-b border-dashed text-xs text-muted">
          {formatCount(peak)}
        </p>
        <ol className="-mt-2 flex h-40 gap-0.5 border-b md:gap-1.5">
          {hours.map((hour) => (
            <li
              key={hour.start}
              title={describe(hour)}
              className="relative flex flex-1 flex-col-reverse gap-px hover:bg-sunken"
            >
              <span className="sr-only">{describe(hour)}</span>
              {SERIES.filter(({ tone }) => countOf(hour, tone) > 0).map(({ tone }) => (
                <span
                  key={tone}
                  className={clsx("min-h-0.5 last:rounded-t-sm", TONES[tone].fill)}
                  style={{ height: `${(100 * countOf(hour, tone)) / peak}%` }}
                />
              ))}
            </li>
          ))}
        </ol>
        <div aria-hidden className="-mt-1 grid grid-cols-6 text-xs text-muted">
          {hours
            .filter((_, index) => index % 4 === 0)
            .map(({ start }) => (
              <span key={start}>{CLOCK.format(new Date(start))}</span>
            ))}
        </div>
        <ul className="mt-1 flex flex-wrap gap-x-5 gap-y-1 text-xs text-muted">
          {SERIES.map(({ tone, label }) => (
            <li key={tone} className="flex items-center gap-1.5">
              <Dot tone={tone} />
              {label}
              <span className="font-medium text-ink">
                {formatCount(sum(hours.map((hour) => countOf(hour, tone))))}
              </span>
            </li>
          ))}
        </ul>
      </Section>
    </div>
  );
}
