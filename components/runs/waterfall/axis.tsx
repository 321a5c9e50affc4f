import { clsx } from "clsx";
import { useState, type PointerEvent } from "react";
import { formatDuration } from "../duration";
import { COLUMNS } from "./looks";
import type { Place } from "./row-view";
import type { Scale } from "./scale";
import { boxOf, framing, fromScreen, type View } from "./view";

/** Each tick's place, and the shift that keeps its label inside the track. */
const TICKS = [
  [0, 0],
  [0.25, -50],
  [0.5, -50],
  [0.75, -50],
  [1, -100],
] as const;
const SHORTEST_DRAG = 0.01;

function fractionOf({ clientX, currentTarget }: PointerEvent): number {
  const { left, width } = currentTarget.getBoundingClientRect();
  return Math.min(1, Math.max(0, (clientX - left) / width));
}

interface AxisProps {
  scale: Scale;
  view: View;
  onView: (view: View) => void;
}

/** The times across the top. Dragging over them zooms in. */
export function Axis({ scale, view, onView }: AxisProps) {
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const [left, right] = drag
    ? [Math.min(drag.from, drag.to), Math.max(drag.from, drag.to)]
    : [0, 0];

  /** Zoomed in, times from the run's start would all round to the same figure. */
  function labelAt(tick: number): string {
    const time = scale.timeAt(fromScreen(view, tick));
    if (tick === 0 || view.from === 0) return formatDuration(time);
    return `+${formatDuration(time - scale.timeAt(view.from))}`;
  }

  function onPointerDown(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ from: fractionOf(event), to: fractionOf(event) });
  }

  function onPointerUp() {
    if (right - left > SHORTEST_DRAG)
      onView(framing(fromScreen(view, left), fromScreen(view, right)));
    setDrag(null);
  }

  return (
    <div
      aria-hidden
      className={clsx(
        COLUMNS,
        "h-7 shrink-0 overflow-hidden border-b text-xs leading-7 text-muted [scrollbar-gutter:stable]",
      )}
    >
      <span className="border-r px-2">Spans and actions</span>
      <div
        title="Drag to zoom in"
        className="relative mx-2 cursor-col-resize touch-none select-none"
        onPointerDown={onPointerDown}
        onPointerMove={(event) => drag && setDrag({ ...drag, to: fractionOf(event) })}
        onPointerUp={onPointerUp}
      >
        {drag && (
          <span className="absolute inset-y-0 bg-accent-soft" style={boxOf(left, right) ?? {}} />
        )}
        {TICKS.map(([tick, shift]) => (
          <span
            key={tick}
            style={{ left: `${tick * 100}%`, translate: `${shift}%` }}
            className={clsx("absolute whitespace-nowrap", tick % 1 !== 0 && "max-md:hidden")}
          >
            {labelAt(tick)}
          </span>
        ))}
      </div>
    </div>
  );
}

/** Shades the stretches that are drawn shorter than they were. */
export function Folds({ scale, place }: { scale: Scale; place: Place }) {
  return (
    <div
      aria-hidden
      className={clsx(
        COLUMNS,
        "pointer-events-none absolute inset-0 overflow-hidden [scrollbar-gutter:stable]",
      )}
    >
      <div className="relative col-start-2 mx-2">
        {scale.folds.map(({ start, end }) => {
          const box = boxOf(place(start), place(end));
          return (
            box && (
              <div
                key={start}
                style={box}
                className="@container absolute inset-y-0 flex items-end justify-center border-x border-dashed border-line-strong bg-sunken pb-1 text-center text-xs text-muted"
              >
                <span className="hidden @min-[3rem]:block">
                  {formatDuration(end - start)}, folded
                </span>
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
