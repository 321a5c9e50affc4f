// What the store holds of recorded actions' runs, for a draft to rule on. A draft gets only what people may.
import { isWaiting } from "../../contract/actions/states";
import { groupBy } from "../../contract/values/group-by";
import type { Action } from "../../gate/action";
import { masked } from "../../gate/masking/mask";
import {
  addAtGrant,
  addAtReport,
  needsKept,
  termsFor,
  type OnRecord,
} from "../../gate/replay/runs";
import type { Sides } from "../../gate/replay/sides";
import { additionsOf } from "../../gate/run/remembering";
import type { Policy } from "../../policy/policy";
import { REQUEST } from "../../policy/run/reader";
import { RunInMemory } from "../../policy/run/run-in-memory";
import type { ActionServices } from "../actions/action-services";
import { answerAboutRun } from "../actions/records/run-lists.store";
import { asOneRequest } from "../actions/records/run-requests.store";
import type { Sight } from "../db/sight";
import type { Db } from "../db/store";
import { listPublished } from "../policy/later-masks.store";
import { keptResults, maskedRequests } from "../runs/kept";
import { runsOutOfSight } from "../runs/summaries.store";
import { giveWay } from "../runtime/turns";

const RESULTS_A_READ = 100;

export type RecordsOf = (actions: Action[]) => Promise<Map<string, OnRecord>>;

/** The policy in force comes first. */
type PoliciesFor = (agent: string) => Policy[];

const policiesOf =
  ({ before, after }: Sides): PoliciesFor =>
  (agent) => [before(agent).policy, after(agent).policy];

/** By run, those whose policies read one. */
function byRun(actions: Action[], policies: PoliciesFor) {
  const readsOf = ({ envelope }: Action) => policies(envelope.agent).flatMap((it) => it.readsOfRun);
  const reading = actions.filter((action) => action.run && readsOf(action).length > 0);
  return Array.from(
    groupBy(reading, ({ run }) => run?.traceId ?? ""),
    ([traceId, ofRun]) => ({ traceId, ofRun, reads: [...new Set(ofRun.flatMap(readsOf))] }),
  );
}

async function readPast(
  services: ActionServices,
  sight: Sight,
  policies: PoliciesFor,
  actions: Action[],
) {
  const records = new Map<string, OnRecord>();
  for (const { traceId, ofRun, reads } of byRun(actions, policies)) {
    const said = reads.includes(REQUEST) ? await maskedRequests(services, sight, traceId) : null;
    const actionIds = ofRun
      .filter((it) =>
        policies(it.envelope.agent).some((policy) => needsKept(it, termsFor(policy, it))),
      )
      .map(({ id }) => id);
    const kept =
      actionIds.length > 0 ? await keptResults(services, sight, traceId, { actionIds }) : [];
    for (const { id, createdAt, envelope } of ofRun) {
      const wasWanted = policies(envelope.agent)[0]?.wantsRequest(envelope.agent);
      const earlier = said?.requests.filter(({ at }) => (at ?? 0) <= createdAt) ?? [];
      const isKnown = said && (earlier.length > 0 || wasWanted);
      records.set(id, {
        request: isKnown ? asOneRequest(earlier, said.isClosed) : undefined,
        kept: kept.find(({ actionId, cut }) => actionId === id && !cut)?.text,
      });
    }
  }
  return records;
}

/** The lists as they are, which a publish does not change. Where any could hold what is hidden, none is read. */
export const presentRuns =
  ({ store }: ActionServices, sight: Sight, sides: Sides, db: Db = store.db): RecordsOf =>
  async (actions) => {
    const records = new Map<string, OnRecord>();
    const runs = byRun(
      actions.filter(({ state }) => isWaiting(state)),
      policiesOf(sides),
    );
    if (runs.length === 0 || !sight.isWhole || (await listPublished(db)).length > 0) return records;
    for (const { traceId, ofRun, reads } of runs) {
      const names = reads.filter((name) => name !== REQUEST);
      const lists = names.map((list) => ({ list, sought: "all" as const }));
      const answer = await answerAboutRun(db, store.dialect, traceId, { lists, request: true });
      const present = RunInMemory.from(names, answer);
      for (const { id } of ofRun) records.set(id, { present });
    }
    return records;
  };

export const pastRuns =
  (services: ActionServices, sight: Sight, sides: Sides): RecordsOf =>
  async (actions) => {
    const records = await readPast(services, sight, policiesOf(sides), actions);
    for (const [id, present] of await presentRuns(services, sight, sides)(actions))
      records.set(id, { ...records.get(id), ...present });
    return records;
  };

/** The run as one action found it, had the draft been in force for the calls that came before. */
export async function runUnder(
  services: ActionServices,
  sight: Sight,
  draft: Policy,
  action: Action,
) {
  const traceId = action.run?.traceId;
  if (traceId === undefined || draft.readsOfRun.length === 0) return undefined;
  const { store, inForceCache, actions } = services;
  const inForce = await inForceCache.policyAt(store.db, action.ruled.policyVersion);
  const past = (some: Action[]) => readPast(services, sight, () => [inForce, draft], some);
  const run = new RunInMemory();
  const until = action.attempts[0]?.grantedAt ?? action.since;
  const inRun = (await actions.ofRuns(sight, [traceId])).filter(
    (it) => it.action.run?.traceId === traceId,
  );
  const own = inRun.find((it) => it.action.id === action.id)?.seq ?? Infinity;
  const earlier = inRun.flatMap(({ action: other, seq }) => {
    const grantedAt = other.attempts[0]?.grantedAt ?? Infinity;
    return grantedAt < until || (grantedAt === until && seq < own) ? other : [];
  });
  for (let from = 0; from < earlier.length; from += RESULTS_A_READ) {
    const some = earlier.slice(from, from + RESULTS_A_READ);
    const records = await past(some);
    for (const other of some) {
      const terms = other.erased ? [] : termsFor(draft, other);
      if (other.erased) run.add(additionsOf(other));
      addAtGrant(run, masked(other), terms, other.attempts[0]?.grantedAt ?? until);
      if ((other.attempts.at(-1)?.endedAt ?? Infinity) <= until)
        addAtReport(run, masked(other), terms, records.get(other.id)?.kept);
      await giveWay();
    }
  }
  if ((await runsOutOfSight(store, sight, [traceId])).size > 0)
    for (const list of draft.readsOfRun) run.unknown.add(list);
  return { run, onRecord: (await past([action])).get(action.id) ?? {} };
}
