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
      const choices = Object.entries<number>(weights).flatMap(([choice, weight]) =>
        Array<Choice>(weight).fill(choice as Choice),
      );
      return choices[Math.floor(roll(name) * choices.length)] as Choice;
    },
  };
}
