import { setImmediate } from "node:timers/promises";
import type { Publication, ReplayMessage } from "../../contract/policy/policy";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { Action } from "../../gate/action";
import type { InForce } from "../../gate/facts";
import { Replay } from "../../gate/replay/replay";
import type { Sides } from "../../gate/replay/sides";
import type { Policy } from "../../policy/policy";
import { listPeople } from "../access/people.store";
import type { ActionServices } from "../actions/action-services";
import type { StoredAction } from "../actions/records/action-row";
import type { Sight } from "../db/sight";
import { readActiveVersions } from "../policy/active-versions.store";
import { compileOrRefuse, readPolicyState } from "../policy/versions";
import { takingTurns } from "../runtime/turns";
import { pastRuns, type RecordsOf } from "./runs-on-record";
import { extentOfActions, readActionsAfter } from "./use.store";

/** How long a replay may keep the gate's requests waiting. */
const SLICE_MS = 4;
const PROGRESS_EVERY_MS = 100;

type Messages = AsyncGenerator<ReplayMessage>;

/** What would change if the draft were published to everyone. It executes and stores nothing. */
export async function replayDraft(
  services: ActionServices,
  sight: Sight,
  source: string,
): Promise<Messages | Refusal> {
  const sides = await sidesOfDraft(services, { source });
  return isRefusal(sides) ? sides : run(services, sight, sides);
}

/** Publishing ends a canary, so whoever the draft is not for is then under the active version. */
export async function sidesOfDraft(
  services: ActionServices,
  { source, agents }: Pick<Publication, "source" | "agents">,
): Promise<Sides | Refusal> {
  const draft = await compileOrRefuse(source);
  if (isRefusal(draft)) return draft;
  const { active, inForce, inForceUnder } = await sidesOf(services);
  const drafted = inForceUnder(draft.policy, (active.policyVersion ?? 0) + 1);
  return {
    before: inForce,
    after: (agent) => (!agents || agents.includes(agent) ? drafted : active),
  };
}

/** What the canary has changed for its agents since it began. */
export async function compareCanary(
  services: ActionServices,
  sight: Sight,
): Promise<Messages | Refusal> {
  const { canary } = await readPolicyState(services);
  if (!canary) return refuse("not_found", "No canary is running.");
  const { active, inForce } = await sidesOf(services);
  const began = Date.parse(canary.createdAt);
  return run(
    services,
    sight,
    { before: () => active, after: inForce },
    ({ envelope, createdAt }) => createdAt >= began && canary.agents.includes(envelope.agent),
  );
}

async function sidesOf({ store: { db }, inForceCache }: ActionServices) {
  const { policyVersion, canary } = await readActiveVersions(db);
  const people = await listPeople(db);
  const inForceUnder = (policy: Policy, version: number | null): InForce => ({
    policy,
    policyVersion: version,
    policyAt: () => policy,
    halts: [],
    people,
  });
  const stored = async (version: number | null) =>
    inForceUnder(await inForceCache.policyAt(db, version), version);

  const active = await stored(policyVersion);
  const tried = canary ? await stored(canary.version) : active;
  const inForce = (agent: string) => (canary?.agents.includes(agent) ? tried : active);
  return { active, inForce, inForceUnder };
}

async function* run(
  services: ActionServices,
  sight: Sight,
  sides: Sides,
  counted?: (action: Action) => boolean,
): Messages {
  const { stopping, clock } = services;
  const { db } = services.store;
  const replay = new Replay(sides, clock.now(), counted);
  const recordsOf = pastRuns(services, sight, sides);
  const { count: total, lastSeq } = await extentOfActions(db, sight);
  const pageAfter = (after: number) => readActionsAfter(db, sight, after, lastSeq);
  let [done, reportedAt] = [0, -Infinity];
  for (let rows = await pageAfter(0); rows.length > 0;) {
    if (stopping.signal.aborted) return;
    if (performance.now() - reportedAt >= PROGRESS_EVERY_MS) {
      yield { done, total };
      reportedAt = performance.now();
    }
    done += rows.length;
    // The store reads the next page while this one is played.
    [rows] = await Promise.all([
      pageAfter(rows.at(-1)?.seq ?? lastSeq),
      play(replay, rows, recordsOf),
    ]);
  }
  yield { report: replay.finish() };
}

export async function play(
  replay: Pick<Replay, "play">,
  rows: StoredAction[],
  recordsOf: RecordsOf,
): Promise<void> {
  await setImmediate();
  const turn = takingTurns(SLICE_MS);
  const actions = rows.map(({ action }) => action);
  const records = await recordsOf(actions);
  for (const action of actions) {
    replay.play(action, records.get(action.id));
    await turn();
  }
}
