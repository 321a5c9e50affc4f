import type { Evidence, Expectation } from "../../contract/actions/evidence";
import type { Trial } from "../../contract/policy/trial";
import { excerpt } from "../../gate/wording";
import { printable, readPolicyFile } from "./files";
import { withKeeper } from "./keeper";

const LONGEST_ANSWER = 2000;

export async function tryOn(file: string, actionId: string): Promise<void> {
  const { source } = await readPolicyFile(file);
  await withKeeper(async (keeper) => {
    const trial = await keeper.try(source, actionId);
    for (const line of describe(trial)) console.log(printable(line));
  });
}

function* describe({ ruling, target, evidence, outcome, notes }: Trial): Iterable<string> {
  yield* [ruling, ...notes];
  if (target) {
    yield* ["", `Target: ${target.address}`, ...answerOf(target.observed)];
    for (const [name, value] of Object.entries(target.watched ?? {}))
      yield `  watched ${name}: ${excerpt(value)}`;
    if (target.cause) yield `  It cannot be used: ${target.cause}.`;
  }
  if (evidence && (evidence.latest ?? evidence.observed))
    yield* ["", `Evidence: ${evidence.source?.name}`, ...answerOf(evidence.observed)];
  yield* evidence?.untried.map((line) => `  not tried  ${line}`) ?? [];
  if (evidence?.latest) {
    const { verdict, cause } = evidence.latest;
    if (verdict !== "error" && verdict !== "repeated") yield* evidence.expectations.map(lineOf);
    yield `Verdict: ${verdict}${cause && verdict !== "differs" ? ` (${cause})` : ""}`;
  }
  if (outcome) yield outcome;
}

function answerOf(observed: Evidence | null): string[] {
  if (!observed) return [];
  const text = observed.body === null ? observed.text : JSON.stringify(observed.body);
  const cut = text.length > LONGEST_ANSWER ? "…" : "";
  return [`  ${observed.status} ${text.slice(0, LONGEST_ANSWER).replace(/\s+/g, " ")}${cut}`];
}

function lineOf({ holds, source, promised, observed, cause }: Expectation): string {
  const values = [
    ...(promised === undefined ? [] : [`promised ${excerpt(promised)}`]),
    ...(observed === undefined ? [] : [`found ${excerpt(observed)}`]),
    ...(cause ? [cause] : []),
  ];
  return `  ${holds ? "holds" : "fails"}  ${source}${values.length > 0 ? `: ${values.join(", ")}` : ""}`;
}
