// For each safeguard, the few calls and the one misfortune that need it. Nothing else goes wrong in a scene.
import { rawSql } from "../operations/raw-store";
import type { LoadedDice } from "./dice";
import { restoreStore } from "./restores";
import type { Safeguard } from "./safeguards";
import { until, untilUnfinished, type Setting, type Stage } from "./stage";
import { plainTask, raceOf, RACES, type Args, type Task, type Tool } from "./tasks";
import { TIMING, type Timing } from "./terms";

/** However slow the machine, no attempt is lost and no agent gives up. */
export const SCENE_TIMING = { ...TIMING, attemptMs: 60_000, patienceMs: 60_000 };
const LONG_WAIT_MS = 30_000;
const RACES_RUN = 30;

interface Scene {
  /** The violation that it shows once the safeguard is cut out. */
  shows: string;
  store?: Setting["store"];
  timing?: Timing;
  play(stage: Stage, dice: LoadedDice): Promise<unknown>;
}

const call = (tool: Tool, args: Partial<Args> = {}, order = 0) =>
  plainTask(`task-${order}`, tool, { order, account: "account-0", amount: 50, ...args });

const several = (count: number, tool: Tool, args: Partial<Args>) =>
  Array.from({ length: count }, (_, order) => call(tool, args, order));

function carryOut(stage: Stage, ...tasks: Task[]) {
  for (const task of tasks) {
    stage.destination.meetOutsiders(task);
    stage.agents[0]?.give(task);
  }
  return untilUnfinished(0, stage);
}

/** The throws that it names fall so, and then the calls are made. */
const given =
  (loads: Record<string, string | number>, ...tasks: Task[]): Scene["play"] =>
  (stage, dice) => {
    for (const [start, result] of Object.entries(loads)) dice.load(start, result);
    return carryOut(stage, ...tasks);
  };

const isIn = async ({ databaseUrl }: Stage, state: string) =>
  (await rawSql(databaseUrl, `SELECT 1 FROM "Action" WHERE "state" = '${state}'`)).length > 0;

/** One pair at a time: other calls in the same commits would lock the same tools, and hide a missing lock. */
const racing = (tools: readonly Tool[]) => async (stage: Stage) => {
  for (let n = 0; n < RACES_RUN; n++) await carryOut(stage, ...raceOf(n, tools));
};

const FIRST_ATTEMPT = "conduct task-0 1";
const deploys = given({}, ...several(3, "deploy", { site: 0 }));

export const SCENES: Record<Safeguard, Scene> = {
  doubt: {
    shows: "repeated effect",
    play: given({ [FIRST_ATTEMPT]: "booksAtRetry" }, call("coupon")),
  },
  approval: { shows: "grant without its approval", play: given({}, call("refund")) },
  evidence: {
    shows: "false verified",
    play: given({ [FIRST_ATTEMPT]: "booksWrongAmount" }, call("credit")),
  },
  order: {
    shows: "false verified",
    // The agent follows the label with a relabel, whose effect the label's next check sees.
    async play(stage, dice) {
      dice.load(FIRST_ATTEMPT, "pretends");
      dice.load("resolution", "ignore");
      await carryOut(stage, call("label", { shelf: 0 }));
      await until(stage, () => isIn(stage, "verified"), LONG_WAIT_MS);
    },
  },
  before: {
    shows: "false verified",
    play: given({ [FIRST_ATTEMPT]: "pretends", outsider: "madeItSo" }, call("label", { shelf: 0 })),
  },
  stopwatch: {
    shows: "repeated effect",
    timing: { ...SCENE_TIMING, reserveMs: LONG_WAIT_MS },
    // The first read-back shows that the wait has begun. The clock then steps over the rest of it.
    async play(stage, dice) {
      dice.load(FIRST_ATTEMPT, "booksAtRetry");
      await Promise.all([
        carryOut(stage, call("reserve")),
        until(stage, () => stage.destination.readBack.size > 0).then(() =>
          stage.clock.step(LONG_WAIT_MS),
        ),
      ]);
    },
  },
  restore: {
    shows: "repeated effect",
    // The refund awaits approval in the backup, and has been paid by the time of the restore.
    async play(stage, dice) {
      dice.load("review", "ignore");
      stage.agents[0]?.give(call("refund"));
      await until(stage, () => isIn(stage, "awaiting_approval"));
      await restoreStore(stage, () => given({ review: "approve" })(stage, dice));
      await untilUnfinished(0, stage);
    },
  },
  forgotten: {
    shows: "repeated effect",
    async play(stage) {
      await restoreStore(stage, () => carryOut(stage, call("coupon")));
      await untilUnfinished(0, stage);
    },
  },
  commit: {
    shows: "refused write made",
    store: "postgresql",
    play: (stage) =>
      Promise.all([
        stage.relay?.trap(`"type":"resolved"`, "reply lost"),
        carryOut(stage, call("email")),
      ]),
  },
  turns: {
    shows: "target overdrawn",
    play: given(
      {},
      ...several(2, "withdraw", { pool: 0, amount: 90 }).map((it) => ({ ...it, delayMs: 5000 })),
    ),
  },
  sharing: { shows: "budget exceeded", store: "postgresql", play: racing(RACES.sharing) },
  lists: { shows: "list ignored", store: "postgresql", play: racing(RACES.lists) },
  cache: {
    shows: "repeated effect",
    play: given(
      { [FIRST_ATTEMPT]: "dropsReply", cached: 0, "cache's time": Infinity },
      call("reserve"),
    ),
  },
  count: { shows: "allowance overreached", play: deploys },
  reach: { shows: "allowance overreached", play: deploys },
};
