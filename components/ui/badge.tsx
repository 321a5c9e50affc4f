import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isHigh, type Impact } from "@/lib/contract/impact";
import { REASONS, STATES, type Reason, type State } from "@/lib/contract/states";
import { STATE_TONES, TONES, type Tone } from "./tone";

const BADGE =
  "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap [&_svg]:size-3";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={clsx(BADGE, TONES[tone].soft)}>{children}</span>;
}

export function Dot({ tone }: { tone: Tone }) {
  return <span className={clsx("inline-block size-1.5 shrink-0 rounded-full", TONES[tone].fill)} />;
}

export function StateBadge({ state, reason }: { state: State; reason?: Reason | null }) {
  const tone = STATE_TONES[state];
  return (
    <Badge tone={tone}>
      <Dot tone={tone} />
      {STATES[state].label}
      {reason && reason !== "approval_required" && ` · ${REASONS[reason].label}`}
    </Badge>
  );
}

export function ImpactBadge({ impact }: { impact: Impact | null }) {
  return (
    <span
      className={clsx(
        BADGE,
        "border capitalize",
        isHigh(impact) ? "border-line-strong text-ink" : "text-muted",
      )}
    >
      {isHigh(impact) && <TriangleAlert role="img" aria-label="High impact:" />}
      {impact ?? "unclassified"}
    </span>
  );
}
