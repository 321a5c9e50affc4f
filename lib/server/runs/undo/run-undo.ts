// What undoing a run would do, and starting it.
import { digestOf } from "../../../contract/actions/digest";
import { isWaiting } from "../../../contract/actions/states";
import { isRefusal, refuse, type Refusal } from "../../../contract/http/problem";
import type { Person } from "../../../contract/people/roles";
import type { RunEffect, RunUndo, RunUndoRequest } from "../../../contract/runs/undo";
import { normalTraceId } from "../../../contract/values/names";
import type { Action } from "../../../gate/action";
import { undoingGateway } from "../../../gate/late-work";
import { personActor } from "../../../gate/events";
import type { InForce } from "../../../gate/facts";
import { masked } from "../../../gate/masking/mask";
import {
  effectsAmong,
  isToBeCancelled,
  standingOf,
  stepFor,
  type Standing,
} from "../../../gate/run-undo";
import type { ActionServices } from "../../actions/action-services";
import { readResumptions } from "../../actions/records/resumptions.store";
import type { Sight } from "../../db/sight";
import { activeHalts, halt } from "../../policy/halts";
import type { Readmitting } from "../../runtime/readmit";
import { giveWay } from "../../runtime/turns";
import { readRunHeads, runsOutOfSight } from "../summaries.store";
import { followRunUndos } from "./follow";
import { insertPlan, listPlans } from "./run-undos.store";

const CANCELLED_AT_ONCE = 100;

export type RunUndoServices = ActionServices & Readmitting;

interface Asker {
  sight: Sight;
  person: Person;
}

interface Survey {
  actions: Action[];
  effects: (Standing & { action: Action })[];
}

/** An action that another run proposed is this one's too if it was resumed here before it was done. */
async function actionsOf({ store, actions }: ActionServices, sight: Sight, traceId: string) {
  const all = (await actions.ofRuns(sight, [traceId])).map(({ action }) => action);
  const isOwn = ({ run }: Action) => run?.traceId === traceId;
  const resumptions = await readResumptions(
    store,
    all.flatMap((it) => (isOwn(it) ? [] : it.id)),
  );
  const isCarriedOn = ({ id, state, attempts }: Action) =>
    isWaiting(state) ||
    resumptions.get(id)?.some((it) => it.traceId === traceId && it.attempts < attempts.length);
  return all.filter((action) => isOwn(action) || isCarriedOn(action));
}

async function survey(
  services: ActionServices,
  { sight, person }: Asker,
  traceId: string,
): Promise<Survey | Refusal> {
  const { store, inForceCache, clock } = services;
  const actions = await actionsOf(services, sight, traceId);
  const exists = actions.length > 0 || (await readRunHeads(store, [traceId])).size > 0;
  if (!exists || (await runsOutOfSight(store, sight, [traceId])).size > 0)
    return refuse("not_found", `There is no run ${traceId} that you can see.`);

  const inForce = new Map<string, InForce>();
  const effects: Survey["effects"] = [];
  for (const action of effectsAmong(actions)) {
    const { agent } = action.envelope;
    const facts = inForce.get(agent) ?? (await inForceCache.of(store.db, { agent }));
    inForce.set(agent, facts);
    effects.push({ action, ...standingOf(action, facts, person, clock.now()) });
    await giveWay();
  }
  return { actions, effects };
}

export async function runUndoOf(
  services: ActionServices,
  asker: Asker,
  id: string,
): Promise<RunUndo | Refusal> {
  const traceId = normalTraceId(id);
  const halt = (await activeHalts(services)).find(({ run }) => run === traceId) ?? null;
  // Read first, so that an undo is never said to be over beside effects from before its end.
  const [plan] = halt ? await listPlans(services.store.db, halt.id) : [];
  const surveyed = await survey(services, asker, traceId);
  if (isRefusal(surveyed)) return surveyed;

  const queued = new Set(plan?.steps.slice(plan.passed).map((step) => step.id));
  const byId = new Map(surveyed.actions.map((action) => [action.id, action]));
  const needed = new Map<string, [agent: string, tool: string, gateway?: string]>();
  const effects: RunEffect[] = [];
  for (const { action, ...standing } of surveyed.effects) {
    const { agent } = action.envelope;
    const { undoTool, status } = standing;
    const gateway = undoingGateway(action);
    if (undoTool) needed.set(`${agent}\n${undoTool}\n${gateway}`, [agent, undoTool, gateway]);
    const undo = byId.get(action.undo?.id ?? "");
    effects.push({
      id: action.id,
      title: masked(action).title,
      ...standing,
      status: status === "undoable" && queued.has(action.id) ? "queued" : status,
      undo: undo ? { id: undo.id, state: undo.state, reason: undo.reason } : null,
    });
    await giveWay();
  }
  return {
    halt,
    underWay: plan !== undefined,
    waiting: surveyed.actions.filter((it) => isToBeCancelled(it) && isWaiting(it.state)).length,
    effects,
    workers: await Promise.all([...needed.values()].map((it) => services.workers.presence(...it))),
    digest: digestOf(effects.map((effect) => [effect.id, effect.undoTool])),
  };
}

/** Sent again while it is under way, it changes nothing. */
export async function undoRun(
  services: RunUndoServices,
  asker: Asker,
  id: string,
  { comment, digest }: RunUndoRequest,
) {
  const shown = await runUndoOf(services, asker, id);
  if (isRefusal(shown)) return shown;
  if (shown.underWay) return { ...shown, cancelled: [] };
  if (digest !== undefined && digest !== shown.digest) {
    return refuse(
      "digest_mismatch",
      "The run's effects are no longer those that you saw, so nothing was done. Look again, or halt the run first.",
    );
  }

  const traceId = normalTraceId(id);
  const { person } = asker;
  const halted = await halt(services, person.email, { run: traceId, comment });
  if (isRefusal(halted)) return halted;
  const stopped = await survey(services, asker, traceId);
  if (isRefusal(stopped)) return stopped;
  const cancelled = await cancelAll(services, asker, stopped.actions, comment);

  // What was granted between the person's look and the halt is not what they decided on.
  const seen = new Set(shown.effects.flatMap((effect) => (effect.undoTool ? effect.id : [])));
  const steps = stopped.effects
    .filter(({ action, undoTool }) => undoTool && (digest === undefined || seen.has(action.id)))
    .map(({ action }) => stepFor(action));
  const haltId = halted.halt.id;
  const at = services.clock.now();
  await insertPlan(services.store.db, { haltId, personId: person.id, comment, at, steps });
  services.changes.publish({ topic: "runs", ids: [traceId] });
  await followRunUndos(services, haltId).catch((err: unknown) =>
    services.log.error({ err }, "the undo of a run is stored, and has yet to begin"),
  );
  const started = await runUndoOf(services, asker, id);
  return isRefusal(started) ? started : { ...started, cancelled };
}

/** Resolves to those that ended by it. */
async function cancelAll(
  { gate }: ActionServices,
  { sight, person }: Asker,
  actions: Action[],
  comment: string,
): Promise<string[]> {
  const open = actions.filter(isToBeCancelled);
  const command = { type: "cancel", actor: personActor(person), comment } as const;
  const cancelled: string[] = [];
  while (open.length > 0) {
    const some = open.splice(0, CANCELLED_AT_ONCE);
    for (const result of await Promise.all(some.map(({ id }) => gate.execute(sight, id, command))))
      if (!isRefusal(result) && result.action.state === "cancelled")
        cancelled.push(result.action.id);
  }
  return cancelled;
}
