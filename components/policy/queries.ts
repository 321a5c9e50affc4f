import {
  keepPreviousData,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { api } from "@/components/ui/api";
import type { Page } from "@/lib/contract/action";
import type {
  CanaryEnd,
  DraftEntry,
  PolicyCheck,
  PolicyState,
  PolicyUse,
  PolicyVersion,
  Publication,
  Published,
  RollBack,
} from "@/lib/contract/policy";
import { readReplay } from "./read-replay";

const CONSOLE = "/api/console/policy";
const USE_REFRESH_MS = 5000;

export const usePolicyState = () =>
  useQuery({ queryKey: ["policy", "state"], queryFn: () => api.get<PolicyState>(CONSOLE) });

export const useVersions = () =>
  useInfiniteQuery({
    queryKey: ["policy", "versions"],
    queryFn: ({ pageParam: cursor }) =>
      api.get<Page<PolicyVersion>>(`${CONSOLE}/versions`, { cursor }),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextCursor,
  });

/** Version 0 is the empty policy that came before the first. */
export const useSource = (version: number) =>
  useQuery({
    queryKey: ["policy-source", version],
    queryFn: async () =>
      version === 0 ? "" : (await api.get<Published>(`${CONSOLE}/version`, { version })).source,
    staleTime: Infinity,
  });

export const useCheck = (source: string, enabled: boolean) =>
  useQuery({
    queryKey: ["policy-check", source],
    queryFn: async () => ({
      source,
      ...(await api.post<PolicyCheck>(`${CONSOLE}/checks`, { source })),
    }),
    placeholderData: keepPreviousData,
    meta: { also: ["settings"] },
    gcTime: 0,
    enabled,
  });

export const useDraftEntry = (tool: string) =>
  useQuery({
    queryKey: ["policy-entry", tool],
    queryFn: () => api.get<DraftEntry>(`${CONSOLE}/draft-entry`, { tool }),
    staleTime: Infinity,
    gcTime: 0,
  });

export const usePolicyUse = () =>
  useQuery({
    queryKey: ["policy", "use"],
    queryFn: () => api.get<PolicyUse>(`${CONSOLE}/use`),
    refetchInterval: USE_REFRESH_MS,
  });

/** Replays a draft, or with none the canary. Its data is the latest message, and leaving stops it. */
export function useReplay(source: string | null) {
  const client = useQueryClient();
  const path = source === null ? `${CONSOLE}/canary/comparisons` : `${CONSOLE}/replays`;
  return useQuery({
    queryKey: ["policy-replay", source],
    queryFn: ({ queryKey, signal }) =>
      readReplay(path, { source, signal }, (progress) => client.setQueryData(queryKey, progress)),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
}

function useChange<Input, Answer>(mutationFn: (input: Input) => Promise<Answer>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn,
    onSettled: () => client.invalidateQueries({ queryKey: ["policy"] }),
  });
}

export const usePublish = () =>
  useChange((body: Publication) =>
    api.put<Published>(body.agents ? `${CONSOLE}/canary` : "/api/v1/policy", body),
  );

export const useRollBack = () =>
  useChange((body: RollBack) => api.post<Published>(`${CONSOLE}/roll-backs`, body));

export const useEndCanary = () =>
  useChange((body: CanaryEnd) => api.post(`${CONSOLE}/canary/end`, body));
