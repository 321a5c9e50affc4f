import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

interface TrialResultProps {
  query: UseQueryResult;
  summary: ReactNode;
  children: ReactNode;
}

/** What a draft read from a real destination, which is read again only on request. */
export const TrialResult = ({ query, summary, children }: TrialResultProps) => (
  <div className="flex flex-col gap-3">
    <div className="flex items-start justify-between gap-3">
      <p role="status">
        {summary}
        {query.error && " The last read got no answer, so this is the one before."}
      </p>
      <Button size="sm" busy={query.isFetching} onClick={() => void query.refetch()}>
        Read again
      </Button>
    </div>
    {children}
  </div>
);
