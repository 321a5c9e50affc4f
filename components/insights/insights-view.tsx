"use client";
import { useActionChoices } from "@/components/actions/queries";
import { Loaded, NoMatch, NothingYet } from "@/components/ui/empty";
import { Select } from "@/components/ui/forms/field";
import { Chips } from "@/components/ui/filters/chips";
import { Days, PickFilter } from "@/components/ui/filters/filter-bar";
import { useFilters, type Filters } from "@/components/ui/filters/use-filters";
import { Page } from "@/components/ui/page";
import { usePerson } from "@/components/api/person";
import { PERIODS, type Slice } from "@/lib/contract/console/insights";
import { Breakdown } from "./breakdown";
import { Budgets } from "./budgets";
import { Charts } from "./charts";
import { useInsights, type InsightsFilter } from "./queries";
import { Suggestions } from "./suggestions";

const NAMES = ["period", "agent", "tool", "case", "noCase", "rule"] as const;
const DATES = "dates";
const WEEK_MS = 7 * 86_400_000;

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

export function InsightsView() {
  const filters = useFilters(NAMES);
  const { q: _q, period, from, to, ...names } = filters.values;
  const slice: Slice = Object.fromEntries(Object.entries(names).filter(([, value]) => value));
  const insights = useInsights({ period, from, to, ...names } as InsightsFilter);
  const { data: choices } = useActionChoices();
  const isAdmin = usePerson().role === "admin";
  const narrow = ({ noCase, ...row }: Slice) =>
    filters.set({ ...row, ...(noCase && { noCase: "true" }) });

  return (
    <Page
      title="Insights"
      description="The actions proposed in a period, as they stand now. Days are in UTC."
      actions={
        <>
          <PeriodPicker filters={filters} />
          <PickFilter filters={filters} name="agent" label="Agent" options={choices?.agent} />
          <PickFilter filters={filters} name="tool" label="Tool" options={choices?.tool} />
          <Chips
            filters={filters}
            labels={{ case: `Case: ${names.case}`, noCase: "No case", rule: `Rule: ${names.rule}` }}
          />
        </>
      }
    >
      <Loaded query={insights}>
        {(data) =>
          data.totals.calls ? (
            <>
              <Charts insights={data} slice={slice} />
              <Breakdown insights={data} slice={slice} onNarrow={narrow} />
              {isAdmin && <Suggestions slice={slice} />}
            </>
          ) : filters.isFiltered ? (
            <NoMatch onClear={filters.clear} />
          ) : (
            <NothingYet title="No calls in the last 30 days">
              Once agents call their tools, this shows how often they ask, wait and are verified.
            </NothingYet>
          )
        }
      </Loaded>
      {!insights.isPending && <Budgets tool={names.tool} />}
    </Page>
  );
}

function PeriodPicker({ filters }: { filters: Filters<"period"> }) {
  const { period, from, to } = filters.values;
  const choose = (chosen: string) =>
    filters.set(
      chosen === DATES
        ? { period: "", from: dayOf(Date.now() - WEEK_MS), to: dayOf(Date.now()) }
        : { period: chosen, from: "", to: "" },
    );
  return (
    <>
      <Select
        aria-label="Period"
        value={from || to ? DATES : period || "30d"}
        onChange={({ target }) => choose(target.value)}
      >
        {Object.entries({ ...PERIODS, [DATES]: "Between dates" }).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
      {(from || to) && <Days filters={filters} />}
    </>
  );
}
