// Reading or editing a policy's text cannot be done in slices, so a long one goes to a thread of its own.
import { once } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { warningsOf, type GroupSizes } from "../../policy/advice/warnings";
import { assembling, compilePolicy, loadParsersFor, readAccepted } from "../../policy/compile";
import { enforced } from "../../policy/drafts/enforced";
import { withAllowRule } from "../../policy/drafts/with-allow-rule";
import { withEntry } from "../../policy/drafts/with-entry";
import { withExpected } from "../../policy/drafts/with-expected";
import { withTools } from "../../policy/drafts/with-tool";
import { withStarter } from "../../policy/starters/starters";
import { atMost } from "../db/turns";
import { packagePath } from "../package-path";
import { Recent } from "../runtime/recent";
import { giveWay } from "../runtime/turns";

export const isLong = (source: string): boolean => source.length > 32 * 1024;
const resourceLimits = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 16 };
const IS_BUILT = import.meta.url.endsWith(".js");

function check(source: string, groups?: GroupSizes) {
  const compiled = compilePolicy(source);
  if (!compiled.ok) return { problems: compiled.problems, warnings: [], document: null };
  return {
    problems: [],
    warnings: groups ? warningsOf(compiled, groups) : [],
    document: compiled.document,
  };
}

const JOBS = {
  check,
  enforced,
  readAccepted,
  withAllowRule,
  withEntry,
  withExpected,
  withStarter,
  withTools,
};
type Jobs = typeof JOBS;
type Job = [name: keyof Jobs, ...args: unknown[]];

const run = ([name, ...args]: Job) => (JOBS[name] as (...args: unknown[]) => unknown)(...args);
const inTurn = atMost(1);

export async function onSource<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
) {
  const job: Job = [name, ...args];
  const isApart = IS_BUILT && (name === "withStarter" || isLong(args[0]));
  const start = () =>
    new Worker(packagePath("dist", "policy-sources.js"), {
      workerData: { policyJob: job },
      resourceLimits,
    });
  const result: unknown = isApart ? (await inTurn(() => once(start(), "message")))[0] : run(job);
  return result as ReturnType<Jobs[Name]>;
}

const { policyJob } = Object(workerData) as { policyJob?: Job };
if (policyJob) parentPort?.postMessage(run(policyJob));

/** Caches `make` for the latest sources. Those who ask while a result is being made share the work. */
function keeping<T>(most: number, make: (source: string) => Promise<T>) {
  const [recent, underWay] = [new Recent<string, T>(most), new Map<string, Promise<T>>()];
  return (source: string, known?: T): Promise<T> => {
    const find = () => recent.get(source, async () => known ?? make(source));
    const found = underWay.get(source) ?? find().finally(() => underWay.delete(source));
    underWay.set(source, found);
    return found;
  };
}

const checked = keeping(8, (source) => onSource("check", source));

/** A stored version, which the checks added since do not bind. */
export const documentOf = keeping(8, (source) => onSource("readAccepted", source));

export const policyOf = keeping(2, async (source) => {
  const document = await documentOf(source);
  await loadParsersFor(document);
  for (const steps = assembling(document); ; await giveWay()) {
    const step = steps.next();
    if (step.done) return step.value;
  }
});

/** The policy that a draft would be, unless it has `problems`. */
export async function compileDraft(source: string) {
  const { problems, document } = await checked(source);
  if (document) await documentOf(source, document);
  return { problems, draft: document && { document, policy: await policyOf(source) } };
}
