import type { ReactNode } from "react";
import { withQuery } from "@/components/api/api";
import { Link } from "@/components/ui/link";
import { formatCount, roughDuration } from "@/components/ui/text/format";
import {
  FIGURES,
  type Figure,
  type Figures,
  type Insights,
  type Slice,
  type Stretch,
} from "@/lib/contract/console/insights";

/** Some figures, and which actions they are of. */
export interface Counted {
  figures: Figures;
  among: Slice & Stretch;
}

export const listOf = ({ among }: Counted, counted: Figure): string =>
  withQuery("/actions", { counted, ...among });

/** A figure, or `children` in its place, that leads to its actions. */
export function FigureLink(props: { of: Counted; figure: Figure; children?: ReactNode }) {
  const { of, figure, children } = props;
  const count = of.figures[figure] ?? 0;
  if (count === 0) return <span className="text-muted">{children ?? 0}</span>;
  return (
    <Link
      href={listOf(of, figure)}
      title={FIGURES[figure]}
      className="underline decoration-line-strong underline-offset-4 hover:text-accent hover:decoration-accent"
    >
      {children ?? formatCount(count)}
    </Link>
  );
}

/** Never 0% of something, nor 100% of less than all. */
export function percent(part = 0, whole = 0): string {
  if (whole === 0) return "–";
  const share = Math.round((100 * part) / whole);
  if (share === 0 && part > 0) return "<1%";
  return share === 100 && part < whole ? ">99%" : `${share}%`;
}

export function meanWait({ waited, waited_ms = 0 }: Figures): string {
  if (!waited) return "–";
  const mean = waited_ms / waited;
  if (mean < 1000) return "<1s";
  const smaller = mean % ([86_400_000, 3_600_000, 60_000].find((unit) => mean >= unit) ?? 1);
  return smaller >= Math.max(1000, mean / 60)
    ? `${roughDuration(mean)} ${roughDuration(smaller)}`
    : roughDuration(mean);
}

const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
const HOUR = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  hour: "numeric",
  minute: "2-digit",
});

export const stepName = (step: Insights["step"], from: string): string =>
  (step === "day" ? DAY : HOUR).format(new Date(from));
