// The faults that a campaign counts. Lost and repeated messages come on top of these.
import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "./dice";
import { restoreStore } from "./restores";
import type { Stage } from "./stage";
import { ATTEMPT_TIMEOUT_MS, CLOCK_STEP_MS, EDITIONS, WITHIN_MS } from "./terms";

const SERVER_PAUSE_MS = 2000;
const PUBLISH_AGAIN_MS = 250;
const FORGOTTEN_MS = 2000;

/** A restore ends the admin's session. */
const PASSING = [401, 503];
const COMMITTED = ["approved", "resolved", "granted", "reported"];
const TRAP_PATIENCE_MS = 5000;

type Fault = (stage: Stage, choose: <T>(choices: readonly T[]) => T) => Promise<unknown>;

const FAULTS: Record<string, Fault> = {
  "server killed": ({ servers }, choose) => choose(servers).restart(),
  "server paused": ({ servers }, choose) => choose(servers).pause(SERVER_PAUSE_MS),
  "agent killed": ({ agents }, choose) => choose(agents).process.restart(),
  "agent paused": ({ agents }, choose) =>
    choose(agents).process.pause(ATTEMPT_TIMEOUT_MS + 2 * WITHIN_MS),
  "gateway killed": async ({ gateways }, choose) =>
    gateways && choose(gateways.processes).restart(),
  "clock stepped back": async ({ clock }) => clock.step(-CLOCK_STEP_MS),
  "clock stepped forward": async ({ clock }) => clock.step(CLOCK_STEP_MS),
  async "policy published"({ admin, policyOf }, choose) {
    const source = policyOf(choose(EDITIONS));
    for (;;) {
      const [sent] = await Promise.allSettled([admin.put("policy", { source })]);
      if (sent.status === "fulfilled" && sent.value.status < 300) return;
      if (sent.status === "fulfilled" && !PASSING.includes(sent.value.status))
        throw new Error(sent.value.text);
      await sleep(PUBLISH_AGAIN_MS);
    }
  },
  async "PostgreSQL crashed"({ cluster }) {
    await cluster?.crash();
    await cluster?.start();
  },
  "PostgreSQL's replies to commits lost": ({ relay }, choose) =>
    Promise.race([
      Promise.all([
        ...COMMITTED.map((type) => relay?.trap(`"type":"${type}"`, "reply lost")),
        relay?.trap(`"type":"${choose(COMMITTED)}"`, "lost"),
      ]),
      sleep(TRAP_PATIENCE_MS),
    ]),
  "store restored": (stage) => restoreStore(stage, () => sleep(FORGOTTEN_MS)),
};

/** A server cannot start without its database, so these never overlap. */
const EXCLUSIVE = ["server killed", "PostgreSQL crashed", "store restored"];

export function faultsOn(stage: Stage, dice: Dice) {
  const kinds = Object.keys(FAULTS).filter((kind) => stage.cluster || !kind.startsWith("Post"));
  const done: string[] = [];
  let exclusive: Promise<unknown> = Promise.resolve();

  /** The kinds are dealt like cards, so even a short campaign meets them all. */
  function kindOf(n: number): string {
    const rank = (kind: string) => dice.roll(`deal ${Math.floor(n / kinds.length)} ${kind}`);
    return kinds.toSorted((a, b) => rank(a) - rank(b))[n % kinds.length] as string;
  }

  return {
    done,
    async inflict(n: number): Promise<void> {
      const kind = kindOf(n);
      const choose = <T>(choices: readonly T[]) =>
        choices[dice.below(`fault ${n}`, choices.length)] as T;
      const strike = () => FAULTS[kind]?.(stage, choose);
      await (EXCLUSIVE.includes(kind) ? (exclusive = exclusive.then(strike)) : strike());
      done.push(kind);
    },
  };
}
