"use client";
import { Button } from "@/components/ui/button";
import { Loaded, NoMatch } from "@/components/ui/empty";
import { ExportButton } from "@/components/ui/filters/export-button";
import { FilterBar, type Picker } from "@/components/ui/filters/filter-bar";
import { useFilters } from "@/components/ui/filters/use-filters";
import { MoreButton } from "@/components/ui/lists/more-rows";
import { Page, Section } from "@/components/ui/page";
import { useCursor } from "@/components/ui/lists/use-cursor";
import { FINDINGS, RUN_STATUSES } from "@/lib/contract/runs/runs";
import { useImport, useRunChoices, useRuns, type RunFilter } from "../queries";
import { DropZone, ImportButton, ImportOutcome } from "./import";
import { NoRuns } from "./no-runs";
import { RunRows } from "./run-rows";

const NAMES = ["status", "agent", "finding"] as const;
const STATUSES = Object.entries(RUN_STATUSES).map(([it, { label }]) => [it, label] as const);
const FLAGGED_SHOWN = 5;

export function RunList() {
  const filters = useFilters(NAMES);
  const { query } = filters;
  const importing = useImport();
  const picks: Picker[] = [
    { name: "status", label: "Status", options: STATUSES },
    { name: "agent", label: "Agent", options: useRunChoices().data?.agent },
    {
      name: "finding",
      label: "Findings",
      unset: "Findings or not",
      options: [["any", "With any finding"], ...Object.entries(FINDINGS)],
    },
  ];
  useCursor();

  const buttons = (
    <>
      <ExportButton list="runs" query={query} />
      <ImportButton importing={importing} />
    </>
  );
  return (
    <DropZone importing={importing}>
      <Page
        title="Runs"
        description="What each agent says it did, beside what the gate knows."
        actions={buttons}
      >
        <ImportOutcome importing={importing} />
        <FilterBar
          filters={filters}
          search={{ label: "Search runs", placeholder: "Task, name or trace id" }}
          picks={picks}
        />
        {!filters.isFiltered && <Flagged onShowAll={() => filters.set({ finding: "any" })} />}
        <Results
          key={JSON.stringify([query, importing.data])}
          filter={query as RunFilter}
          onClear={filters.clear}
        />
      </Page>
    </DropZone>
  );
}

function Flagged({ onShowAll }: { onShowAll: () => void }) {
  const { data: runs, hasNextPage } = useRuns({ finding: "any" }, FLAGGED_SHOWN);
  if (!runs?.length) return null;
  const showAll = hasNextPage && (
    <Button variant="ghost" size="sm" onClick={onShowAll}>
      Show all with findings
    </Button>
  );
  return (
    <Section title="With findings" actions={showAll}>
      <div className="card">
        <RunRows runs={runs} />
      </div>
    </Section>
  );
}

function Results({ filter, onClear }: { filter: RunFilter; onClear: () => void }) {
  const pages = useRuns(filter);
  const isFiltered = Object.values(filter).some(Boolean);
  const empty = isFiltered ? <NoMatch onClear={onClear} /> : <NoRuns />;
  return (
    <Section title={isFiltered ? "Matching runs" : "All runs"} description="Latest to arrive first">
      <div className="card">
        <Loaded query={pages}>
          {(runs) =>
            runs.length > 0 ? (
              <RunRows runs={runs} grows={!filter.finding && !filter.status} />
            ) : (
              empty
            )
          }
        </Loaded>
      </div>
      <MoreButton pages={pages} className="self-center">
        Show more
      </MoreButton>
    </Section>
  );
}
