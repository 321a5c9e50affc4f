import { skipToken, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, withQuery } from "@/components/api/api";
import type { QueryOf } from "@/components/api/calls";
import { paged } from "@/components/api/query-options";
import { isRefused } from "@/components/api/request";
import type { ActionView } from "@/lib/contract/actions/action";
import { LIMITS } from "@/lib/contract/http/limits";
import type { Receipt, RunTimeline } from "@/lib/contract/runs/runs";
import type { RunStory } from "@/lib/contract/runs/story";

/** A run goes quiet with no event to say so. */
const QUIET_CHECK_MS = 30_000;
/** A long run is costly to read, so it follows its changes less eagerly. */
const PAUSE_MS = { span: 0.03, action: 0.1 };

export type RunFilter = Omit<QueryOf<"get", "/api/v1/runs">, "cursor" | "limit">;

export const runPath = (traceId: string) => `/runs/${encodeURIComponent(traceId)}`;

/** A call's place in the story of its run. */
export const callPath = (traceId: string, call: string) => withQuery(runPath(traceId), { call });

export const useRuns = (filter: RunFilter, limit = 50) =>
  useInfiniteQuery({
    ...paged(["runs", "list", filter, limit], (cursor) =>
      api.get("/api/v1/runs", { query: { ...filter, limit, cursor } }),
    ),
    refetchInterval: QUIET_CHECK_MS,
    gcTime: 0,
  });

export const useRunChoices = () =>
  useQuery({ queryKey: ["runs", "choices"], queryFn: () => api.get("/api/console/filters/runs") });

export type RunPageAsked = QueryOf<"get", "/api/console/runs/:traceId">;

/** While another page or view of the run loads, the last one stays. */
export const useRunPage = (traceId: string, asked: RunPageAsked) =>
  useQuery({
    queryKey: ["runs", "page", traceId, asked],
    async queryFn({ client, queryKey }) {
      const known = client.getQueryData<RunTimeline | RunStory>(queryKey);
      const { spanCount = 0, actionCount = 0 } = known?.run ?? {};
      const pause = spanCount * PAUSE_MS.span + actionCount * PAUSE_MS.action;
      await new Promise((resolve) => setTimeout(resolve, pause));
      // The view that opened stays, though the run's first action may have arrived since.
      const query = { ...asked, view: known?.view ?? asked.view };
      return api.get("/api/console/runs/:traceId", { params: { traceId }, query });
    },
    meta: { id: traceId, also: ["policy"] },
    refetchInterval: ({ state }) => state.data?.run.status === "running" && QUIET_CHECK_MS,
    placeholderData: (last) => (last?.run.traceId === traceId ? last : undefined),
    structuralSharing: false,
    gcTime: 0,
  });

export const useSpan = (traceId: string, spanId: string) =>
  useQuery({
    queryKey: ["runs", "span", traceId, spanId],
    queryFn: () =>
      api.get("/api/console/runs/:traceId/spans/:spanId", { params: { traceId, spanId } }),
    meta: { id: traceId },
  });

export const useLeadUp = ({ id: actionId, run }: ActionView) =>
  useQuery({
    queryKey: ["runs", "lead-up", actionId],
    queryFn: run
      ? () =>
          api.get("/api/console/runs/:traceId/actions/:actionId/lead-up", {
            params: { traceId: run.traceId, actionId },
          })
      : skipToken,
    meta: { id: run?.traceId },
  });

export const useKeptResult = (traceId: string, actionId: string) =>
  useQuery({
    queryKey: ["actions", "result", actionId],
    queryFn: () =>
      api.get("/api/console/runs/:traceId/actions/:actionId/result", {
        params: { traceId, actionId },
      }),
    meta: { id: actionId },
    gcTime: 0,
  });

/** What came before a call stays as it is, so this does not follow the run. */
export const useOrigins = (id: string) =>
  useQuery({
    queryKey: ["actions", "origins", id],
    queryFn: () => api.get("/api/console/actions/:id/origins", { params: { id } }),
    meta: { id },
    gcTime: 0,
  });

/** What became of one file. If `answered` is false, its spans may have been stored all the same. */
export type Imported = { file: string } & (Receipt | { refusal: string; answered: boolean });

async function upload(file: File): Promise<Imported> {
  const refused = (refusal: string, answered = true) => ({ file: file.name, refusal, answered });
  const most = LIMITS.traceBatchBytes;
  if (file.size > most) {
    return refused(`It is over ${most / 2 ** 20} MiB. Send it with “countersign import”.`);
  }
  try {
    return { file: file.name, ...(await api.post("/api/console/runs/import", { file })) };
  } catch (error) {
    return refused((error as Error).message, isRefused(error));
  }
}

export const useImport = () =>
  useMutation({
    async mutationFn(files: File[]) {
      const results: Imported[] = [];
      for (const file of files) results.push(await upload(file));
      return results;
    },
  });
