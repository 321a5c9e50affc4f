// A run's requests and results, as people get them.
import type { KeptRequest, KeptResult } from "../../contract/runs/kept";
import { normalTraceId } from "../../contract/values/names";
import type { Action } from "../../gate/action";
import { Echoes } from "../../gate/masking/echoes";
import { hiddenInKept, masksResult } from "../../gate/masking/kept";
import { maskedPaths, maskOf } from "../../gate/masking/mask";
import { withoutKnownSecrets } from "../../policy/sensitive/known-secrets";
import { pathsIn } from "../../policy/sensitive/sensitive";
import { findMaskingOfRun } from "../actions/queries/actions.store";
import { readRequests, type StoredRequest } from "../actions/records/run-requests.store";
import type { Sight } from "../db/sight";
import { listPublished } from "../policy/later-masks.store";
import { inTurns, mapInTurns } from "../runtime/turns";
import { readResults, type ResultsWanted } from "./kept.store";
import { pathsToCome } from "./masked-spans";
import type { RunContext } from "./reader";
import { runsOutOfSight } from "./summaries.store";

type Keeping = Pick<RunContext, "store" | "inForceCache">;
type Show = (text: string, actionId?: string) => string;

const RESULTS_A_READ = 50;

/** Looks for the sensitive values of all the run's actions, and for the fields of those that its agents may yet propose. */
async function maskOfRun(
  context: Keeping,
  sight: Sight,
  traceId: string,
  agent: string | null,
): Promise<Show> {
  const { store } = context;
  if ((await listPublished(store.db)).length === 0) return withoutKnownSecrets;
  const actions = await findMaskingOfRun(store, sight, traceId);
  const sensitive = new Map<string, Action>(
    actions.flatMap(({ action }) => (maskedPaths(action) ? [[action.id, action]] : [])),
  );
  const own = (actionId = "") => {
    const action = sensitive.get(actionId);
    return pathsIn((action && maskedPaths(action)) ?? []);
  };
  const toCome = await pathsToCome(context, {
    agent: agent ?? actions[0]?.action.envelope.agent ?? null,
    actions,
  });
  const ofRun = pathsIn([
    ...new Set([...toCome, ...[...sensitive.values()].flatMap((it) => maskedPaths(it) ?? [])]),
  ]);

  const echoes = new Echoes();
  for (const it of sensitive.values()) await inTurns(echoes.adding(maskOf(it)?.values ?? []));
  // A read's result is stored nowhere else.
  const withResults = [...sensitive.keys()].filter((id) => masksResult(own(id)));
  for (let from = 0; from < withResults.length; from += RESULTS_A_READ) {
    const actionIds = withResults.slice(from, from + RESULTS_A_READ);
    await mapInTurns(await readResults(store, traceId, { actionIds }), ({ actionId, text }) =>
      echoes.add(hiddenInKept(text, own(actionId), []).values),
    );
  }
  return (text, actionId) =>
    withoutKnownSecrets(hiddenInKept(text, own(actionId), ofRun, echoes.scrub).shown);
}

const isOutOfSight = async ({ store }: Keeping, sight: Sight, traceId: string) =>
  (await runsOutOfSight(store, sight, [traceId])).size > 0;

const shown = <T extends { text: string; actionId?: string }>(texts: T[], show: Show) =>
  mapInTurns(texts, (one): T => ({ ...one, text: show(one.text, one.actionId) }));

/** All of a run's requests, even those that are stored only for rules to read. Null if the run, or a part of its request, is out of sight. */
export async function maskedRequests(context: Keeping, sight: Sight, run: string) {
  const traceId = normalTraceId(run);
  const { requests, isClosed } = await readRequests(context.store.db, traceId);
  const said = requests.filter(({ at }) => at !== null);
  if (said.some(({ agent }) => !sight.sees(agent))) return null;
  const show = said[0] && (await maskOfRun(context, sight, traceId, said[0].agent));
  if (await isOutOfSight(context, sight, traceId)) return null;
  return { requests: show ? await shown<StoredRequest>(requests, show) : requests, isClosed };
}

/** Oldest first. */
export async function keptRequests(
  context: Keeping,
  sight: Sight,
  run: string,
): Promise<KeptRequest[]> {
  const { requests = [] } = (await maskedRequests(context, sight, run)) ?? {};
  return requests.flatMap(({ kept, at, agent, text, cut }) =>
    kept && at !== null ? { at: new Date(at).toISOString(), agent, text, cut } : [],
  );
}

/** Oldest first. */
export async function keptResults(
  context: Keeping,
  sight: Sight,
  run: string,
  wanted: ResultsWanted = {},
): Promise<KeptResult[]> {
  const traceId = normalTraceId(run);
  const results = await readResults(context.store, traceId, wanted);
  if (results.length === 0) return [];
  const show = await maskOfRun(context, sight, traceId, null);
  // Asked last, so that it covers whatever joined the run while it was read.
  return (await isOutOfSight(context, sight, traceId)) ? [] : shown(results, show);
}
