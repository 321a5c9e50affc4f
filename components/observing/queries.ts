import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, withQuery } from "@/components/api/api";
import { workedOut } from "@/components/api/query-options";
import type { ObservedDraft } from "@/lib/contract/actions/observing";

export const observingPath = (agent: string) => withQuery("/observing", { agent });

export const useObservedAgents = () =>
  useQuery({
    queryKey: ["policy", "observed"],
    queryFn: async () => (await api.get("/api/console/observing")).agents,
  });

export const useObservedReport = (agent: string) =>
  useQuery({
    queryKey: ["actions", "observed", agent],
    queryFn: () => api.get("/api/console/observing/report", { query: { agent } }),
    meta: { also: ["policy"] },
  });

export const useObservedDraft = (body: ObservedDraft) =>
  useQuery({
    ...workedOut("observed", body, () => api.ask("/api/console/observing/draft", { body })),
    placeholderData: keepPreviousData,
  });
