import { clsx } from "clsx";
import { TONES, type Tone } from "./tone";

interface MeterProps {
  role?: "meter" | "progressbar";
  /** Without it, the figure is given in words beside it, and screen readers skip the bar. */
  label?: string;
  value: number;
  max: number;
  tone?: Tone;
}

export function Meter({ role = "meter", label, value, max, tone = "accent" }: MeterProps) {
  const share = max > 0 ? Math.min(1, value / max) : 0;
  return (
    <div
      aria-hidden={!label}
      role={role}
      aria-label={label}
      aria-valuenow={Math.min(value, max)}
      aria-valuemax={max}
      className="h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <div
        className={clsx("h-full rounded-full", share > 0 && "min-w-1", TONES[tone].fill)}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  );
}
