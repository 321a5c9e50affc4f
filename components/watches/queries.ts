import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/api";
import { paged, workedOut } from "@/components/api/query-options";

const POLL_MS = 5000;

/** The stream does not announce a read that finds nothing, so this is polled while there is a watch. */
export const useCoverage = () =>
  useQuery({
    queryKey: ["policy", "watches"],
    queryFn: async () => (await api.get("/api/v1/watches")).items,
    refetchInterval: ({ state }) => (state.data?.length === 0 ? false : POLL_MS),
    meta: { also: ["settings"] },
    gcTime: 0,
  });

/** `version` is whatever changes with the item. */
export const useLeads = (id: string, version: string) =>
  useQuery({
    queryKey: ["leads", id, version],
    queryFn: () => api.get("/api/console/actions/:id/leads", { params: { id } }),
    gcTime: 0,
  });

export const useCountedRecords = (id: string) =>
  useInfiniteQuery({
    ...paged(["counted-records", id], (cursor) =>
      api.get("/api/v1/actions/:id/records", { params: { id }, query: { cursor, limit: 20 } }),
    ),
    gcTime: 0,
  });

/** It reads a real destination, so only when it is asked to. */
export const useWatchTrial = (body: { source: string; watch: string }) =>
  useQuery({
    ...workedOut("watch-trial", body, () => api.ask("/api/console/policy/watch-trials", { body })),
    retry: false,
  });

export const useDraftExpected = (body: { source: string; actionId: string; line?: string }) =>
  useQuery(
    workedOut("expected", body, () => api.ask("/api/console/policy/draft-expected", { body })),
  );
