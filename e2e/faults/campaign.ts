// Hands out the tasks, with the faults spread evenly among them.
import { setTimeout as sleep } from "node:timers/promises";
import { hasEvent } from "./archive";
import { collectRecord } from "./collect";
import { loadedDice, dice as seeded, type Dice } from "./dice";
import { faultsOn } from "./faults";
import type { Safeguard } from "./safeguards";
import { SCENE_TIMING, SCENES } from "./scenes";
import { setStage, STALLED_AFTER_MS, untilUnfinished, type Setting, type Stage } from "./stage";
import { gatewayTaskOf, plainTask, racingTasksOf, taskOf } from "./tasks";

const MAX_UNFINISHED = 200;
const MOST_LAST_DEPLOYS = 20;

export interface Plan extends Omit<Setting, "scene"> {
  seed: number;
  actions: number;
  faults: number;
  /** Tasks handed out each second, at most. */
  rate: number;
  /** Played in place of the random tasks and faults. */
  scene?: Safeguard;
  /** Hears how many tasks have been handed out. */
  progress?: (tasks: number) => void;
}

export type Campaign = Awaited<ReturnType<typeof runCampaign>>;

export const storeOf = ({ scene, store }: Plan) => (scene && SCENES[scene].store) ?? store;

/** In a short campaign the faults can end every allowance before it covers a call, which would leave them unchecked. */
async function deployUntilCovered(stage: Stage, from: number) {
  for (let order = from; order < from + MOST_LAST_DEPLOYS; order++) {
    if (await hasEvent(stage.databaseUrl, "covered")) return;
    const args = { order, account: "account-0", amount: 50, site: 0 };
    stage.agents[0]?.give(plainTask(`deploy-${order}`, "deploy", args));
    if (!(await untilUnfinished(0, stage))) return;
  }
}

/** Returns the faults that it has inflicted. */
async function play(plan: Plan, stage: Stage, dice: Dice, abort: AbortController) {
  const faults = faultsOn(stage, dice);
  const inflicted: Promise<void>[] = [];
  try {
    for (let n = 0, dueAt = 0; n < plan.actions; n++) {
      abort.signal.throwIfAborted();
      if (!(await untilUnfinished(MAX_UNFINISHED, stage))) return faults.done;
      for (const racing of racingTasksOf(n)) stage.agents[n % stage.agents.length]?.give(racing);
      const task = taskOf(dice, n);
      stage.destination.meetOutsiders(task);
      for (let copy = 0; copy < task.copies; copy++)
        stage.agents[(n + copy) % stage.agents.length]?.give(task);
      const call = gatewayTaskOf(dice, n);
      if (call) stage.gateways?.give(call);
      while (inflicted.length < Math.floor(((n + 1) * plan.faults) / plan.actions))
        inflicted.push(faults.inflict(inflicted.length).catch((error) => abort.abort(error)));
      plan.progress?.(n + 1);
      // A timer that comes late does not put off the next.
      dueAt = Math.max(dueAt + 1000 / plan.rate, performance.now());
      await sleep(dueAt - performance.now());
    }
    // A restore hands tasks out again.
    await Promise.all(inflicted);
    await stage.gateways?.killUnderLateWork(plan.actions);
    if (await untilUnfinished(0, stage)) await deployUntilCovered(stage, plan.actions);
  } finally {
    await Promise.race([Promise.all(inflicted), sleep(STALLED_AFTER_MS, null, { ref: false })]);
  }
  return faults.done;
}

/** It throws if a process crashes by itself. */
export async function runCampaign(plan: Plan, abort = new AbortController()) {
  const scene = plan.scene && { timing: SCENE_TIMING, dice: loadedDice(), ...SCENES[plan.scene] };
  const dice = scene?.dice ?? seeded(plan.seed);
  const deferred: (() => unknown)[] = [];
  try {
    const stage = await setStage(
      { ...plan, store: storeOf(plan), scene },
      { dice, defer: (undo) => deferred.unshift(undo), abort },
    );
    await scene?.play(stage, scene.dice);
    const faults = scene ? [] : await play(plan, stage, dice, abort);
    abort.signal.throwIfAborted();
    const record = await collectRecord(stage);
    abort.signal.throwIfAborted();
    const { calls = [], lateKills = [] } = stage.gateways ?? {};
    return { record, faults, messages: stage.balancer.fates, calls, lateKills };
  } finally {
    for (const undo of deferred) await undo();
  }
}
