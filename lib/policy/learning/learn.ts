// Finds where people nearly always approve. It is given older decisions only, so that newer ones can test it.
import { groupBy } from "../../contract/values/group-by";
import { holds, type Condition, type Fields, type Value } from "./conditions";

export interface Example {
  fields: Fields;
  /** It was approved as proposed, and left no doubt for a person. */
  fine: boolean;
}

/** Letting one bad call through cancels the benefit of this many spared approvals. */
const COST = 15;
const MOST_PATHS = 50;
const MOST_CONDITIONS = 4;
const MOST_VALUES = 10;
/** A value that was seen fewer times than this is no basis for a rule. */
const FEWEST_OF_A_VALUE = 10;
/** If later calls often fall outside a learned range, the argument is a counter, a date or an id. */
const STEADY_SHARE = 0.8;

const MOST_BAD_SHARE = 0.04;
/** The rate of bad calls that the evidence has to rule out. */
const UNACCEPTABLE_RATE = 0.1;
/** The older decisions are searched in many ways, so luck there has to be far rarer. */
const LUCK = { older: 0.001, newer: 0.05 };

/** Whether so few of these went badly that luck cannot explain it: a one-sided binomial test. */
export function nearlyAllFine(
  examples: Pick<Example, "fine">[],
  which: keyof typeof LUCK,
): boolean {
  const { length } = examples;
  const bad = examples.filter(({ fine }) => !fine).length;
  if (bad > MOST_BAD_SHARE * length) return false;
  const odds = UNACCEPTABLE_RATE / (1 - UNACCEPTABLE_RATE);
  let term = (1 - UNACCEPTABLE_RATE) ** length;
  let chance = term;
  for (let count = 1; count <= bad; count++) {
    term *= (odds * (length - count + 1)) / count;
    chance += term;
  }
  return chance <= LUCK[which];
}

/**
 * The one condition that best parts the fine calls from the others, with fences that hold the other
 * arguments to what was approved. Null if no such place is nearly always fine. Oldest example first.
 */
export function learn(examples: Example[]): Condition[] | null {
  const paths = pathsIn(examples);
  const [parting] = paths
    .flatMap((path) => bestOn(path, examples) ?? [])
    .map((condition) => ({ condition, score: scoreOf(within([condition], examples)) }))
    .filter(({ score }) => score >= scoreOf(examples) + 2 * COST)
    .sort((a, b) => b.score - a.score);
  const first = parting ? [parting.condition] : [];

  const fine = within(first, examples).filter(({ fine }) => fine);
  const fences = paths
    .filter((path) => path !== parting?.condition.path)
    .flatMap((path) => steadyFence(path, fine) ?? [])
    .sort((a, b) => Number("among" in a) - Number("among" in b));
  const conditions = [...first, ...fences].slice(0, MOST_CONDITIONS);
  return conditions.length > 0 && nearlyAllFine(within(conditions, examples), "older")
    ? conditions
    : null;
}

const within = (conditions: Condition[], examples: Example[]) =>
  examples.filter(({ fields }) => conditions.every((condition) => holds(condition, fields)));

const scoreOf = (examples: Example[]) =>
  examples.reduce((score, { fine }) => score + (fine ? 1 : -COST), 0);

/** The commonest paths whose values are of one type. Policy cannot compare two. */
function pathsIn(examples: Example[]): string[] {
  const seen = examples.flatMap(({ fields }) => [...fields].filter(([, value]) => value !== null));
  return [...groupBy(seen, ([path]) => path)]
    .filter(([, all]) => new Set(all.map(([, value]) => typeof value)).size === 1)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_PATHS)
    .map(([path]) => path);
}

/** That one id lies between two others means nothing. */
const NAMES_AN_ID = /[._](?:id|ID|number|no)$|[a-z](?:Id|ID|Number)$/;

function bestOn(path: string, examples: Example[]): Condition | null {
  const groups = [...groupBy(examples, ({ fields }) => fields.get(path) ?? null)].flatMap(
    ([value, own]) => (value === null ? [] : { value, count: own.length, score: scoreOf(own) }),
  );
  if (typeof groups[0]?.value === "number" && !NAMES_AN_ID.test(path))
    return bestRange(path, groups);
  const among = groups
    .filter(({ count, score }) => count >= FEWEST_OF_A_VALUE && score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_VALUES)
    .map(({ value }) => value);
  return among.length > 0 ? { path, among: among.sort() } : null;
}

/** The run of neighbouring values with the highest score. Both its ends were approved. */
function bestRange(path: string, groups: { value: Value; score: number }[]): Condition | null {
  let best: Condition | null = null;
  let [highest, running, min] = [0, 0, 0];
  for (const { value, score } of groups.toSorted((a, b) => Number(a.value) - Number(b.value))) {
    if (running <= 0) [running, min] = [0, Number(value)];
    running += score;
    if (running > highest) [highest, best] = [running, { path, min, max: Number(value) }];
  }
  return best;
}

function steadyFence(path: string, fine: Example[]): Condition | null {
  const [earlier, later] = [fine.slice(0, fine.length / 2), fine.slice(fine.length / 2)];
  const trial = bestOn(path, earlier);
  const steady = trial && within([trial], later).length >= STEADY_SHARE * later.length;
  return steady ? bestOn(path, fine) : null;
}
