import { clsx } from "clsx";
import { ListFilter, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "../button";
import { Input, Select } from "../forms/field";
import { exactPeriod, presetsOn } from "./period";
import type { Filters } from "./use-filters";

export interface Picker {
  name: string;
  label: string;
  options: readonly (string | readonly [value: string, label: string])[] | undefined;
  /** What it says while nothing is chosen, if not "Any" and its label. */
  unset?: string;
  /** Another filter that choosing this one empties. */
  resets?: string;
}

interface FilterBarProps {
  filters: Filters;
  search: { label: string; placeholder: string };
  picks: Picker[];
  /** The list's own further filters. */
  children?: ReactNode;
}

const CHOSEN = "border-accent! bg-accent-soft!";
const OTHER_DATES = "Between dates";

const focusIfAsked = (box: HTMLInputElement | null) => {
  if (location.hash === "#search") box?.focus();
};

/** On a phone all but the search box folds away. */
export function FilterBar({ filters, search, picks, children }: FilterBarProps) {
  const [unfolded, setUnfolded] = useState(false);
  const { q, from, to, ...others } = filters.values;
  const chosen = [from || to, ...Object.values(others)].filter(Boolean).length;
  return (
    <div role="search" className="flex flex-col gap-2">
      <div className="flex gap-2">
        <Input
          ref={focusIfAsked}
          type="search"
          aria-label={search.label}
          placeholder={search.placeholder}
          maxLength={200}
          className="flex-1"
          value={q}
          onChange={(event) => filters.set({ q: event.target.value })}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
        />
        <Button
          className={clsx("md:hidden", chosen > 0 && CHOSEN)}
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          <ListFilter />
          Filters{chosen > 0 && ` (${chosen})`}
        </Button>
      </div>
      <div
        className={clsx("flex-wrap gap-2 max-md:grid-cols-2 md:flex", unfolded ? "grid" : "hidden")}
      >
        {picks.map((pick) => (
          <PickFilter key={pick.name} filters={filters} {...pick} />
        ))}
        <PeriodFilter filters={filters} />
        {children}
        {chosen > 0 && (
          <Button variant="ghost" onClick={filters.clear}>
            <X />
            Clear all
          </Button>
        )}
      </div>
    </div>
  );
}

export function PickFilter({
  filters,
  name,
  label,
  options = [],
  unset,
  resets,
}: Picker & { filters: Filters }) {
  const value = (filters.values as Record<string, string>)[name] ?? "";
  const labels = new Map(options.map((it) => (typeof it === "string" ? [it, it] : it)));
  // A link may name what the list lacks, and a filter that applies must show.
  if (value && !labels.has(value)) labels.set(value, value);
  return (
    <Select
      aria-label={label}
      className={clsx("md:w-36", value && CHOSEN)}
      value={value}
      onChange={({ target }) =>
        filters.set({ [name]: target.value, ...(resets && { [resets]: "" }) })
      }
    >
      <option value="">{unset ?? `Any ${label.toLowerCase()}`}</option>
      {[...labels].map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}

function PeriodFilter({ filters }: { filters: Filters }) {
  const { from, to } = filters.values;
  const [presets] = useState(() => presetsOn(new Date()));
  const preset = Object.entries(presets).find(([, it]) => it.from === from && it.to === to);
  const isSet = Boolean(from || to);
  const isExact = [from, to].every((time) => time.includes("T") && Date.parse(time) >= 0);
  return (
    <>
      <Select
        aria-label="Period"
        className={clsx("md:w-36", isSet && CHOSEN)}
        value={preset?.[0] ?? OTHER_DATES}
        onChange={({ target }) =>
          filters.set({
            ...(presets[target.value] ?? { from: from || presets["This month"]?.from, to: "" }),
          })
        }
      >
        {[...Object.keys(presets), OTHER_DATES].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      {isExact && (
        <p className="col-span-2 flex items-center text-muted">{exactPeriod({ from, to })}</p>
      )}
      {isSet && !isExact && <Days filters={filters} />}
    </>
  );
}

export function Days({ filters: { values, set } }: { filters: Filters }) {
  return (
    <div className="col-span-2 flex min-w-0 items-center gap-2 text-muted">
      <DayInput label="From" day={values.from} onDay={(from) => set({ from })} />
      to
      <DayInput label="To" day={values.to} onDay={(to) => set({ to })} />
    </div>
  );
}

function DayInput({
  label,
  day,
  onDay,
}: {
  label: string;
  day: string;
  onDay: (day: string) => void;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <Input
      type="date"
      aria-label={label}
      max="9998-12-31"
      className="flex-1"
      value={typed ?? day.slice(0, 10)}
      onChange={({ target: { value } }) => {
        // A date that is half typed is empty, or in the year 20.
        const whole = value >= "1970";
        setTyped(whole ? null : value);
        if (whole) onDay(value);
      }}
      onBlur={() => {
        if (typed === "") onDay("");
        setTyped(null);
      }}
    />
  );
}
