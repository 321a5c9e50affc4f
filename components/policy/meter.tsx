import { TONES, type Tone } from "@/components/ui/tone";

interface MeterProps {
  role?: "meter" | "progressbar";
  label: string;
  value: number;
  max: number;
  tone?: Tone;
}

export function Meter({ role = "meter", label, value, max, tone = "accent" }: MeterProps) {
  const share = max > 0 ? Math.min(1, value / max) : 0;
  return (
    <div
      role={role}
      aria-label={label}
      aria-valuenow={Math.min(value, max)}
      aria-valuemax={max}
      className="h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <div
        className={`h-full rounded-full ${TONES[tone].fill}`}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  );
}
