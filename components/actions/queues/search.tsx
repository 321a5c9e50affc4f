"use client";
import { WOULD_BE } from "@/components/observing/marks";
import { useObservedAgents } from "@/components/observing/queries";
import { Loaded, NoMatch } from "@/components/ui/empty";
import { Chips } from "@/components/ui/filters/chips";
import { ExportButton } from "@/components/ui/filters/export-button";
import { FilterBar, type Picker } from "@/components/ui/filters/filter-bar";
import { useFilters } from "@/components/ui/filters/use-filters";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { Page } from "@/components/ui/page";
import { useCursor } from "@/components/ui/lists/use-cursor";
import { IMPACTS } from "@/lib/contract/actions/impact";
import { FIGURES, type Figure } from "@/lib/contract/console/insights";
import { ALL_STATES, REASONS, STATES } from "@/lib/contract/actions/states";
import { useActionChoices, useActions, type ActionFilter } from "../queries";
import { EmptyQueue } from "./empty-queue";
import { FoundRows } from "./found-rows";
import { WhereInput, WhereResults } from "./where";

const NAMES = [
  "state",
  "reason",
  "agent",
  "tool",
  "case",
  "observed",
  "impact",
  "approver",
  "traceId",
  "counted",
  "noCase",
  "rule",
  "where",
] as const;

const OBSERVED: Picker = {
  name: "observed",
  label: "Mode",
  options: [["none", "Enforced"], ["any", "Observed"], ...Object.entries(WOULD_BE)],
};

export function ActionSearch() {
  const filters = useFilters(NAMES);
  const { values, query } = filters;
  const { data: choices } = useActionChoices();
  const { data: observing } = useObservedAgents();
  const reasons = Object.entries(REASONS).filter(
    ([, { state }]) => !values.state || state === values.state,
  );
  const picks: Picker[] = [
    {
      name: "state",
      label: "State",
      options: ALL_STATES.map((it) => [it, STATES[it].label]),
      resets: "reason",
    },
    { name: "reason", label: "Reason", options: reasons.map(([it, { label }]) => [it, label]) },
    { name: "agent", label: "Agent", options: choices?.agent },
    { name: "tool", label: "Tool", options: choices?.tool },
    ...(values.case || choices?.case.length
      ? [{ name: "case", label: "Case", options: choices?.case }]
      : []),
    ...(values.observed || observing?.length ? [OBSERVED] : []),
    { name: "impact", label: "Impact", options: IMPACTS },
    { name: "approver", label: "Approver", options: choices?.approver },
  ];
  const Found = query.where ? WhereResults : Results;
  useCursor();

  return (
    <Page
      title="Actions"
      description="Everything that agents have asked to do, the newest first."
      actions={<ExportButton list="actions" query={query} />}
    >
      <FilterBar
        filters={filters}
        search={{
          label: "Search",
          placeholder: 'Search titles, arguments and ids, or "exact words"',
        }}
        picks={picks}
      >
        <WhereInput
          key={values.where}
          where={values.where}
          onApply={(where) => filters.set({ where })}
        />
        <Chips
          filters={filters}
          labels={{
            traceId: "One run only",
            counted: FIGURES[values.counted as Figure] ?? values.counted,
            noCase: "No case",
            rule: `Rule: ${values.rule}`,
          }}
        />
      </FilterBar>
      <Found key={JSON.stringify(query)} filter={query as ActionFilter} onClear={filters.clear} />
    </Page>
  );
}

function Results({ filter, onClear }: { filter: ActionFilter; onClear: () => void }) {
  const pages = useActions(filter);
  const empty = pages.hasNextPage ? (
    <p className="p-3 text-muted">
      None of the newest actions matches. Show more looks further back.
    </p>
  ) : Object.values(filter).some(Boolean) ? (
    <NoMatch onClear={onClear} />
  ) : (
    <EmptyQueue>No action is stored.</EmptyQueue>
  );
  return (
    <div className="card">
      <Loaded query={pages}>
        {(actions) => (
          <FoundRows actions={actions} grows={!filter.state && !filter.reason} empty={empty} />
        )}
      </Loaded>
      <MoreRows pages={pages} />
    </div>
  );
}
