import { clsx } from "clsx";
import { ChevronDown, ChevronRight, Stamp } from "lucide-react";
import { ObservedIcon } from "@/components/observing/marks";
import { Badge, Dot, StateBadge } from "@/components/ui/badge";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { STATE_TONES } from "@/components/ui/tone";
import type { PlacedAction, SpanLine } from "@/lib/contract/runs/runs";
import { formatDuration } from "../duration";
import { COLUMNS, KINDS, PHASES, PROVISIONAL } from "./looks";
import type { Row } from "./rows";
import { boxOf } from "./view";

export const ROW_HEIGHT = 28;
const INDENT = 12;
const DEEPEST_INDENT = 12;

/** Where a moment is, as a fraction of the track. Null stands for the latest moment. */
export type Place = (time: number | null) => number;

export const elementIdOf = (row: Row) => `row-${encodeURIComponent(row.id)}`;

interface RowProps {
  row: Row;
  top: number;
  place: Place;
  selected: boolean;
  collapsed: boolean;
  /** Shown only as the ancestor of a match. */
  faint: boolean;
  onSelect: () => void;
  onToggle: () => void;
}

export function RowView({ row, top, place, selected, collapsed, faint, ...on }: RowProps) {
  const Chevron = collapsed ? ChevronRight : ChevronDown;
  return (
    <div
      id={elementIdOf(row)}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-selected={selected}
      aria-expanded={row.descendants > 0 ? !collapsed : undefined}
      onClick={on.onSelect}
      style={{ top, height: ROW_HEIGHT }}
      className={clsx(
        COLUMNS,
        "absolute inset-x-0 cursor-pointer",
        selected ? "bg-accent-soft" : "hover:bg-sunken",
        faint && "text-muted",
      )}
    >
      <div
        className="flex items-center gap-1.5 overflow-hidden border-r pr-2 [&>svg]:size-3.5 [&>svg]:shrink-0"
        style={{ paddingLeft: `min(${Math.min(row.depth, DEEPEST_INDENT) * INDENT}px, 6vw + 5%)` }}
      >
        <span
          className="-mr-1.5 flex h-full w-6 shrink-0 items-center justify-center text-muted"
          onClick={(event) => {
            if (row.descendants === 0) return;
            event.stopPropagation();
            on.onToggle();
          }}
        >
          {row.descendants > 0 && <Chevron className="size-3.5" />}
        </span>
        {"line" in row ? <SpanLabel line={row.line} /> : <ActionLabel placed={row.placed} />}
      </div>
      <div aria-hidden className="relative mx-2">
        {"line" in row ? (
          <SpanBar line={row.line} place={place} />
        ) : (
          <Phases placed={row.placed} place={place} />
        )}
      </div>
    </div>
  );
}

function SpanLabel({ line: [, , name, kind, status, start, end] }: { line: SpanLine }) {
  const Icon = KINDS[kind].icon;
  return (
    <>
      <Icon role="img" aria-label={kind} className="text-muted" />
      <SafeText className="min-w-8 truncate" text={name} />
      {(status === "error" || status === "tripped") && <Badge tone="stopped">{status}</Badge>}
      {status === "paused" && <Badge tone="waiting">paused</Badge>}
      {end === null ? (
        <span className="ml-auto text-xs text-active italic">open</span>
      ) : (
        <span className="ml-auto text-xs whitespace-nowrap text-muted max-md:sr-only">
          {formatDuration(end - start)}
        </span>
      )}
    </>
  );
}

const ActionLabel = ({ placed: { action } }: { placed: PlacedAction }) => (
  <>
    {action.observed ? (
      <ObservedIcon />
    ) : (
      <Stamp role="img" aria-label="action" className="text-accent" />
    )}
    <span className="min-w-8 truncate font-medium">
      <TitleText text={action.title} />
    </span>
    <span className="ml-auto flex max-md:sr-only">
      <StateBadge state={action.state} />
    </span>
    <span className="ml-auto flex md:hidden">
      <Dot tone={STATE_TONES[action.state]} />
    </span>
  </>
);

interface BarProps {
  start: number;
  end: number | null;
  place: Place;
  className: string;
  title?: string;
}

function Bar({ start, end, place, className, title }: BarProps) {
  const box = boxOf(place(start), place(end));
  if (!box) return null;
  return (
    <span
      title={title}
      style={box}
      className={clsx("absolute min-w-0.5", className, end === null && PROVISIONAL)}
    />
  );
}

function SpanBar({
  line: [, , , kind, status, start, end],
  place,
}: {
  line: SpanLine;
  place: Place;
}) {
  const fill = status === "error" || status === "tripped" ? "bg-stopped" : KINDS[kind].fill;
  return <Bar {...{ start, end, place }} className={clsx("inset-y-2.5 rounded-xs", fill)} />;
}

function Phases({ placed, place }: { placed: PlacedAction; place: Place }) {
  const { start, phases, decisions } = placed;
  return (
    <>
      <Bar start={start} end={start} place={place} className="inset-y-2 bg-muted" />
      {phases.map(({ kind, ...extent }, index) => (
        <Bar
          key={index}
          {...extent}
          place={place}
          title={PHASES[kind].label}
          className={clsx("inset-y-2", PHASES[kind].fill)}
        />
      ))}
      {decisions.map(({ at, text }, index) => (
        <Bar
          key={index}
          start={at}
          end={at}
          place={place}
          title={text}
          className="inset-y-2.5 -ml-1 min-w-2! rotate-45 bg-ink ring-2 ring-surface"
        />
      ))}
    </>
  );
}
