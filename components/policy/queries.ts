import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useId } from "react";
import { api, ApiError } from "@/components/api/api";
import { paged, workedOut } from "@/components/api/query-options";
import { isRefused } from "@/components/api/request";
import { useSend } from "@/components/api/use-send";
import {
  mostReleasedBy,
  type CanaryEnd,
  type Publication,
  type ReplayMessage,
  type RollBack,
} from "@/lib/contract/policy/policy";
import type { StarterName } from "@/lib/contract/policy/starters";
import type { SuggestedFor } from "@/lib/contract/policy/suggestions";

const CONSOLE = "/api/console/policy";
/** A longer replay is too costly to repeat for each new call. */
const MOST_REPLAYED_LIVE = 1000;
const RETRY_MS = 3000;

export const usePolicyState = () =>
  useQuery({ queryKey: ["policy", "state"], queryFn: () => api.get(CONSOLE) });

export const useVersions = () =>
  useInfiniteQuery(
    paged(["policy", "versions"], (cursor) =>
      api.get(`${CONSOLE}/versions`, { query: { cursor } }),
    ),
  );

export const useVersion = (version: number | null) =>
  useQuery({
    queryKey: ["policy-version", version],
    queryFn: async () =>
      version === null ? null : api.get(`${CONSOLE}/version`, { query: { version } }),
    staleTime: Infinity,
  });

export const useCheck = (source: string, enabled: boolean) =>
  useQuery({
    queryKey: ["policy-check", source],
    queryFn: async () => ({
      source,
      ...(await api.ask(`${CONSOLE}/checks`, { body: { source } })),
    }),
    placeholderData: keepPreviousData,
    meta: { also: ["settings"] },
    refetchInterval: ({ state }) => state.status === "error" && !isRefused(state.error) && RETRY_MS,
    gcTime: 0,
    enabled,
  });

export const useDraftEntry = (body: { source: string; tool: string }, enabled: boolean) =>
  useQuery({
    ...workedOut("entry", body, () => api.ask(`${CONSOLE}/draft-entry`, { body })),
    enabled,
  });

export const useDraftListing = (body: { source: string; agent: string; tool: string }) =>
  useQuery(workedOut("listing", body, () => api.ask(`${CONSOLE}/draft-listing`, { body })));

export const useDraftSuggestion = (body: SuggestedFor & { source: string }) =>
  useQuery(workedOut("suggestion", body, () => api.ask(`${CONSOLE}/draft-suggestion`, { body })));

export const useDraftStarter = (body: { source: string; starter: StarterName; agent: string }) =>
  useQuery({
    ...workedOut("starter", body, () => api.ask(`${CONSOLE}/draft-starter`, { body })),
    enabled: body.agent !== "",
  });

/** It reads a real destination, so only when it is asked to. */
export const useTrial = (body: { source: string; actionId: string }) =>
  useQuery({
    ...workedOut("trial", body, () => api.ask(`${CONSOLE}/trials`, { body })),
    retry: false,
  });

/**
 * Replays a draft, or with none the canary. Its data is the latest message, and leaving stops it.
 * No two views share a replay, since one made earlier would miss the calls that have come since.
 */
export function useReplay(source: string | null) {
  const queryKey = ["policy-replay", source, useId()];
  const last = useQueryClient().getQueryData<ReplayMessage>(queryKey);
  const isLive =
    last !== undefined && "report" in last && last.report.replayed <= MOST_REPLAYED_LIVE;
  const query = useQuery({
    queryKey,
    meta: { also: isLive ? ["actions", "policy", "settings"] : [] },
    async queryFn({ client, signal }): Promise<ReplayMessage> {
      const messages =
        source === null
          ? api.lines(`${CONSOLE}/canary/comparisons`, { signal })
          : api.lines(`${CONSOLE}/replays`, { body: { source }, signal });
      for await (const message of messages) {
        if ("report" in message) return message;
        if (!isLive) client.setQueryData(queryKey, message);
      }
      throw new ApiError("The replay was cut short.", 0);
    },
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  return { ...query, isLive };
}

/** It follows new calls, however many are recorded. `mostReleased` is undefined until it is known. */
export function useWaiting(body: Pick<Publication, "source" | "agents">, enabled = true) {
  const { data, error, refetch } = useQuery({
    queryKey: ["policy", "waiting", body],
    queryFn: () => api.ask(`${CONSOLE}/waiting`, { body }),
    meta: { also: ["actions", "settings"] },
    gcTime: 0,
    enabled,
  });
  return { data, error, refetch, mostReleased: data && !error ? mostReleasedBy(data) : undefined };
}

const useChange = <Input, Answer>(what: string, send: (input: Input) => Promise<Answer>) =>
  useSend({ what, send, topic: "policy" });

export const usePublish = () =>
  useChange("Publishing the policy", ({ agents, ...body }: Publication) =>
    agents
      ? api.put(`${CONSOLE}/canary`, { body: { ...body, agents } })
      : api.put("/api/v1/policy", { body }),
  );

export const useRollBack = () =>
  useChange("Rolling back", (body: RollBack) => api.post(`${CONSOLE}/roll-backs`, { body }));

export const useEndCanary = () =>
  useChange("Ending the canary", (body: CanaryEnd) => api.post(`${CONSOLE}/canary/end`, { body }));
