import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
  type InfiniteData,
} from "@tanstack/react-query";
import { api } from "@/components/api/api";
import type { QueryOf } from "@/components/api/calls";
import { paged } from "@/components/api/query-options";
import type { Page } from "@/lib/contract/actions/action";
import type { JsonObject } from "@/lib/contract/values/json";
import type { ActionPage } from "@/lib/contract/console/search";
import { isWaiting } from "@/lib/contract/actions/states";
import type { Change } from "@/lib/contract/console/stream";

export type ActionFilter = Omit<QueryOf<"get", "/api/v1/actions">, "cursor" | "limit">;

export function usePages<T>(
  key: unknown[],
  readPage: (cursor: string) => Promise<Page<T>>,
  {
    also = ["settings"],
    refetchInterval,
  }: { also?: Change["topic"][]; refetchInterval?: number } = {},
) {
  return useInfiniteQuery({
    ...paged(["actions", ...key], readPage),
    meta: { also },
    refetchInterval,
    // A list shown from the cache would hold back as "new" whatever arrived since the last visit.
    gcTime: 0,
  });
}

export const useActions = (filter: ActionFilter, limit = 50) =>
  usePages(["list", filter, limit], (cursor) =>
    api.get("/api/v1/actions", { query: { ...filter, limit, cursor } }),
  );

function tallied({ pages }: InfiniteData<ActionPage>) {
  const steps = pages.flatMap(({ searched }) => searched ?? []);
  return {
    actions: pages.flatMap((page) => page.items),
    count: steps.reduce((sum, { count }) => sum + count, 0),
    undecided: steps.reduce((sum, { undecided }) => sum + undecided, 0),
    backTo: steps.at(-1)?.backTo,
    cause: steps.find(({ cause }) => cause)?.cause,
  };
}

/** The steps of a search with `where`. Each is costly, so it is not live, and Back finds it as it was. */
export function useSiftedActions(filter: ActionFilter) {
  const client = useQueryClient();
  const queryKey = ["sifted", filter];
  const search = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor }) =>
      api.get("/api/v1/actions", { query: { ...filter, cursor } }),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextCursor,
    select: tallied,
    staleTime: Infinity,
  });
  return { search, restart: () => void client.resetQueries({ queryKey }) };
}

export const useActionChoices = () =>
  useQuery({
    queryKey: ["actions", "choices"],
    queryFn: () => api.get("/api/console/filters/actions"),
  });

export const useApprovals = (filter: { mine: boolean; tool?: string }) =>
  usePages(["approvals", filter], (cursor) =>
    api.get("/api/console/approvals", { query: { ...filter, limit: 100, cursor } }),
  );

export const useActionDetail = (id: string) =>
  useQuery({
    queryKey: ["actions", "detail", id],
    queryFn: () => api.get("/api/console/actions/:id", { params: { id } }),
    meta: { also: ["settings", "policy", "halts"] },
    // The stream does not announce that the agent is still there.
    refetchInterval: ({ state }) =>
      state.data && isWaiting(state.data.action.state) ? 10_000 : false,
    gcTime: 0,
  });

export const useOverview = () =>
  useQuery({
    queryKey: ["actions", "overview"],
    queryFn: () => api.get("/api/console/overview"),
    gcTime: 0,
  });

/** Thirty days of figures move slowly, so they are polled rather than refetched on every change. */
export const useAgreement = () =>
  useQuery({
    queryKey: ["agreement"],
    queryFn: async () => (await api.get("/api/console/agreement")).items,
    refetchInterval: 10_000,
  });

export const useAmendmentPreview = (id: string, argsJson: string) =>
  useQuery({
    queryKey: ["policy", "amendment", id, argsJson],
    queryFn: () =>
      api.ask("/api/console/actions/:id/amendments/preview", {
        params: { id },
        body: { args: JSON.parse(argsJson) as JsonObject },
      }),
    enabled: argsJson !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
