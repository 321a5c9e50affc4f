import { hash } from "node:crypto";

export type Dice = ReturnType<typeof dice>;

/** Each roll depends only on the seed and its name, so the order in which they are made does not matter. */
export function dice(seed: number) {
  /** From 0 up to 1. */
  const roll = (name: string) =>
    hash("sha256", `${seed} ${name}`, "buffer").readUInt32BE() / 2 ** 32;
  return {
    roll,
    below: (name: string, limit: number) => Math.floor(roll(name) * limit),
    pick<Choice extends string>(name: string, weights: Record<Choice, number>): Choice {
      const choices = Object.entries<number>(weights);
      let left = roll(name) * choices.reduce((sum, [, weight]) => sum + weight, 0);
      return choices.find(([, weight]) => (left -= weight) < 0)?.[0] as Choice;
    },
  };
}

export type LoadedDice = ReturnType<typeof loadedDice>;

/** Nothing goes wrong with these: every pick is the first choice, and every roll is middling, unless it is loaded. */
export function loadedDice() {
  const loads: [string, unknown][] = [];
  const fall = <Result>(name: string, usual: Result) =>
    (loads.findLast(([start]) => name.startsWith(start))?.[1] as Result | undefined) ?? usual;
  return {
    roll: (name: string) => fall(name, 0.5),
    below: (name: string, limit: number) => fall(name, Math.floor(limit / 2)),
    pick: <Choice extends string>(name: string, weights: Record<Choice, number>) =>
      fall(name, Object.keys(weights)[0] as Choice),
    /** From now on, each throw whose name starts so has this result. */
    load: (start: string, result: string | number) => void loads.push([start, result]),
  };
}
