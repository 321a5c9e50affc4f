// What the agents are asked to do.
import type { Dice } from "./dice";
import { ATTEMPT_TIMEOUT_MS, GOODWILL_BUDGET, WITHIN_MS } from "./terms";

const TOOLS = { refund: 1, credit: 1, reserve: 1, email: 1, withdraw: 1, label: 1, payout: 1 };
const DEPLOYS = 0.05;
const TASKS_PER_ACCOUNT = 100;
const TASKS_PER_POOL = 30;
const TASKS_PER_RUN = 10;
const TASKS_PER_GATEWAY_TASK = 11;
const TASKS_PER_RACE = 20;

/** An agent follows a `label` that is left unverified with a `relabel` of the same shelf, and a `deploy` with more. */
export type Tool =
  | keyof typeof TOOLS
  | "relabel"
  | "deploy"
  | "ship"
  | "wire"
  | "coupon"
  | "voucher"
  | "browse"
  | "post";
export type Args = {
  order: number;
  account: string;
  amount: number;
  pool?: number;
  shelf?: number;
  site?: number;
  step?: number;
};

export interface Task {
  key: string;
  tool: Tool;
  args: Args;
  run: { traceId: string };
  /** How long the first attempt dawdles before it sends anything. It ignores its time-out. */
  delayMs: number;
  /** How many agents are given it at once. */
  copies: number;
}

export function taskOf(dice: Dice, n: number): Task {
  // Now and then a task repeats the call before it under a new key, which makes them twins.
  const order = n > 0 && dice.roll(`twin ${n}`) < 0.02 ? n - 1 : n;
  const account = `account-${Math.floor(order / TASKS_PER_ACCOUNT)}`;
  const stalls = dice.roll(`stall ${n}`) < 0.03;
  const deploys = dice.roll(`deploy ${order}`) < DEPLOYS;
  const tool = deploys ? "deploy" : dice.pick(`tool ${order}`, TOOLS);
  const amount = 1 + dice.below(`amount ${order}`, 100);
  return {
    key: `task-${n}`,
    tool,
    args: {
      ...{ order, account, amount },
      ...(tool === "withdraw" && { pool: Math.floor(order / TASKS_PER_POOL) }),
      ...(tool === "label" && { shelf: n }),
      ...(tool === "deploy" && { site: dice.below(`site ${order}`, 2) }),
    },
    run: { traceId: `run-${Math.floor(n / TASKS_PER_RUN)}` },
    delayMs: stalls ? 2 * (ATTEMPT_TIMEOUT_MS + WITHIN_MS) : dice.below(`delay ${n}`, 200),
    copies: dice.roll(`copies ${n}`) < 0.1 ? 2 : 1,
  };
}

/** Two tools of one run that may not both go: a shared budget has room for one, or each list rules out the other. */
export const RACES = { sharing: ["coupon", "voucher"], lists: ["browse", "post"] } as const;

/** These come on top of the others. */
export const racingTasksOf = (n: number): Task[] =>
  n % TASKS_PER_RACE === 0 ? raceOf(n, Object.values(RACES).flat()) : [];

/** They are handed out at once. */
export function raceOf(n: number, tools: readonly Tool[]): Task[] {
  const args = { order: n, account: `race-${n}`, amount: 0.6 * GOODWILL_BUDGET };
  return tools.map((tool) => plainTask(`${tool}-${n}`, tool, args, `race-${n}`));
}

/** These come on top of the others. */
export function gatewayTaskOf(dice: Dice, n: number): Task | null {
  if (n % TASKS_PER_GATEWAY_TASK > 0) return null;
  return callOf(n, dice.pick(`gateway tool ${n}`, { ship: 2, wire: 1 }), taskOf(dice, n).args);
}

export const callOf = (order: number, tool: Tool, { account, amount }: Omit<Args, "order">) =>
  plainTask(`call-${order}`, tool, { order, account, amount });

export const plainTask = (key: string, tool: Tool, args: Args, traceId = key): Task => ({
  ...{ key, tool, args },
  ...{ run: { traceId }, delayMs: 0, copies: 1 },
});
