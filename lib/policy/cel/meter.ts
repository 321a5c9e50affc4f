// Bounds the work of one evaluation. It counts work, not time, so a ruling never depends on load.
// Evaluation is synchronous, which makes one counter enough.
import type { CelFunc, CelValue } from "@bufbuild/cel";

const MOST_WORK = 1_000_000;
const CHARACTERS_PER_UNIT = 32;

export const TOO_MUCH = "it takes too much work to evaluate";

let left = MOST_WORK;

const made = new Map<string, unknown>();

export function resetMeter(share: number): void {
  left = MOST_WORK * share;
  if (made.size > 0) made.clear();
}

/** It is kept for this evaluation only, so that what one costs never depends on another. */
export function once<T>(text: string, make: (text: string) => T): T {
  if (!made.has(text)) made.set(text, make(text));
  return made.get(text) as T;
}

export function charge(units: number): void {
  left -= units;
  if (left < 0) throw new Error(TOO_MUCH);
}

export const weightOf = (value: unknown): number =>
  typeof value === "string" || value instanceof Uint8Array ? value.length / CHARACTERS_PER_UNIT : 0;

/** The same function, charging for each call and for the text it is given. */
export function metered(func: CelFunc): CelFunc {
  const call = (id: number, target: CelValue | undefined, args: CelValue[]) => {
    const result = func.call(id, target, args);
    if (result === undefined) return result;
    charge(args.reduce<number>((units, arg) => units + weightOf(arg), 1 + weightOf(target)));
    return result;
  };
  return Object.assign(Object.create(func) as CelFunc, { call });
}
