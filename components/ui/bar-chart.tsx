import { clsx } from "clsx";
import { Link } from "./link";
import { formatCount } from "./text/format";

export interface Bar {
  /** When it starts, for the axis. */
  tick: string;
  /** All that it shows, in words. */
  text: string;
  /** From the bottom up. */
  parts: { fill: string; count: number }[];
  href?: string;
}

const MOST_TICKS = 4;

const heightOf = ({ parts }: Bar) => parts.reduce((sum, { count }) => sum + count, 0);

/** Stacked bars over time. The keyboard skips their links, so a page offers them elsewhere too. */
export function BarChart({ bars, className }: { bars: Bar[]; className: string }) {
  const peak = Math.max(1, ...bars.map(heightOf));
  const every = Math.ceil(bars.length / MOST_TICKS);
  return (
    <div>
      <p aria-hidden className="border-b border-dashed text-xs text-muted">
        {formatCount(peak)}
      </p>
      <ol className={clsx("flex border-b", bars.length <= 100 && "gap-px", className)}>
        {bars.map((bar, index) => (
          <li key={index} title={bar.text} className="relative min-w-0 flex-1 hover:bg-sunken">
            <span className="mx-auto flex h-full w-4/5 max-w-14 flex-col-reverse">
              {bar.parts
                .filter(({ count }) => count > 0)
                .map(({ fill, count }) => (
                  <span
                    key={fill}
                    className={clsx("min-h-0.5 last:rounded-t-sm", fill)}
                    style={{ height: `${(100 * count) / peak}%` }}
                  />
                ))}
            </span>
            {bar.href && heightOf(bar) > 0 ? (
              <Link
                tabIndex={-1}
                href={bar.href}
                aria-label={bar.text}
                className="absolute inset-0"
              />
            ) : (
              <span className="sr-only">{bar.text}</span>
            )}
          </li>
        ))}
      </ol>
      <div aria-hidden className="relative mt-1 h-4 overflow-hidden text-xs text-muted">
        {bars.map(
          ({ tick }, index) =>
            index % every === 0 &&
            (bars.length - index) * (MOST_TICKS + 2) > bars.length && (
              <span
                key={index}
                className="absolute border-l pl-1 whitespace-nowrap"
                style={{ left: `${(100 * index) / bars.length}%` }}
              >
                {tick}
              </span>
            ),
        )}
      </div>
    </div>
  );
}
