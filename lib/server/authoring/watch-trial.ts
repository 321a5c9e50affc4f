// Reads the last day's records through a draft's watch, and says what each would be. It stores nothing.
import { RECORD_KINDS } from "../../contract/actions/watches";
import type { ExpectedDraft, TriedRecord, WatchTrial } from "../../contract/console/watches";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import { masked } from "../../gate/masking/mask";
import { expectedLines } from "../../gate/watches/likeness";
import {
  isOwnRecord,
  keysVerifying,
  readRecord,
  withoutValues,
  wordsFor,
  type ReadRecord,
} from "../../gate/watches/records";
import { iso } from "../../gate/wording";
import type { Watch } from "../../policy/policy";
import { watchScope } from "../../policy/watches/watch";
import { Unread } from "../actions/evidence/visit";
import { DAY_MS } from "../actions/projections/tallies.store";
import type { Sight } from "../db/sight";
import { compileDraft, onSource } from "../policy/sources";
import { compileOrRefuse } from "../policy/versions";
import { giveWay } from "../runtime/turns";
import { grantedWithoutRecord } from "../watches/actions.store";
import { countsIn } from "../watches/coverage";
import { findItem } from "../watches/item";
import { judgeAll, type Judged } from "../watches/judge";
import { readWholeList } from "../watches/list";
import { BROKEN_DRAFT } from "./advice";
import type { TrialServices } from "./trial";

const MOST = { records: 2000, pages: 30, shown: 20 };
/** The id that a draft's watch goes by, which no stored record has. */
const UNPUBLISHED = "";

export async function tryWatch(
  services: TrialServices,
  { source, watch: name }: { source: string; watch: string },
): Promise<WatchTrial | Refusal> {
  const { store, clock, inForceCache, trialReaders: readers } = services;
  const draft = await compileOrRefuse(source);
  if (isRefusal(draft)) return draft;
  const watch = draft.policy.watches.get(name);
  if (!watch) return refuse("not_found", `The draft has no watch ${name}.`);
  const now = clock.now();
  const since = now - DAY_MS;
  const inForce = [...(await inForceCache.activePolicy(store.db)).watches.values()];
  // A draft could test a value or put it in a title, so it gets only what people get of the same destination.
  const hidden = inForce
    .filter((it) => it.name === name || it.read.connection?.name === watch.read.connection?.name)
    .flatMap(({ sensitive }) => sensitive);

  const reads = new Map<string, ReadRecord>();
  const passed = { pages: 0, older: 0, again: 0 };
  const list = await readWholeList({
    readers,
    watch,
    scope: watchScope(name, since, now),
    async take(records) {
      if (reads.size >= MOST.records || ++passed.pages > MOST.pages)
        throw new Unread("a trial reads only the first pages");
      for (const record of records) {
        const read = readRecord(watch, withoutValues(record, hidden), now);
        if ((read.at ?? Infinity) < since) passed.older++;
        else if (reads.has(read.key)) passed.again++;
        else reads.set(read.key, read);
        await giveWay();
      }
    },
  });

  const all = await judgeAll(store, { watch, watchId: UNPUBLISHED }, [...reads.values()]);
  const tied = await tie(services, watch, all, since);
  let alsoExpected = 0;
  for (const { read } of all.filter((it) => it.verdict.is === "explained" || tied.has(it))) {
    const expected = watch.expected(read.record);
    if (expected.ok && expected.value) alsoExpected++;
    await giveWay();
  }
  return {
    source: watch.read.source,
    since: iso(since),
    cause: "cause" in list ? list.cause : null,
    counts: countsIn(all.map(({ verdict }) => ({ kind: verdict.is, count: 1 }))),
    older: passed.older,
    again: passed.again,
    alsoExpected,
    records: RECORD_KINDS.toReversed().flatMap((kind) =>
      all
        .filter(({ verdict }) => verdict.is === kind)
        .slice(-MOST.shown)
        .reverse()
        .map((it) => shown(watch, it)),
    ),
  };
}

/** Finds the records that verified an action. One that is expected stays so, as it does for a published watch. */
async function tie({ store }: TrialServices, watch: Watch, judged: Judged[], since: number) {
  const named = new Set(
    judged.flatMap(({ verdict }) => (verdict.is === "explained" ? verdict.by : [])),
  );
  const left = new Map(
    judged.flatMap((it) =>
      it.verdict.is !== "explained" && !it.read.fault ? [[it.read.key, it]] : [],
    ),
  );
  const tied = new Set<Judged>();
  for await (const actions of grantedWithoutRecord(store, watch, UNPUBLISHED, since)) {
    if (left.size === 0) break;
    for (const action of actions.filter(({ id }) => !named.has(id))) {
      for (const key of keysVerifying(watch, action)) {
        const it = left.get(key);
        if (!it || !isOwnRecord(watch, action, it.read.at)) continue;
        if (it.verdict.is === "unexplained") it.verdict = { is: "explained", by: action.id };
        tied.add(it);
        left.delete(key);
      }
    }
    await giveWay();
  }
  return tied;
}

function shown(watch: Watch, { read, verdict, named }: Judged): TriedRecord {
  return {
    title: wordsFor(watch, read).title,
    madeAt: read.at === null ? null : iso(read.at),
    is: verdict.is,
    why: verdict.is === "unexplained" ? verdict.why : null,
    actionId: verdict.is === "explained" ? verdict.by : (named?.id ?? null),
    record: withoutValues(read.record, watch.sensitive),
  };
}

/** The draft, with a line that passes over records like an unexplained one. */
export async function draftExpected(
  { store }: TrialServices,
  sight: Sight,
  { source, actionId, line }: { source: string; actionId: string; line?: string },
): Promise<ExpectedDraft | Refusal> {
  const item = await findItem(store, sight, actionId);
  if (isRefusal(item)) return item;
  const { draft } = await compileDraft(source);
  if (!draft) return BROKEN_DRAFT;
  const { tool: watch, args } = masked(item).envelope;
  if (!draft.policy.watches.has(watch))
    return refuse("conflict", `The policy in the editor has no watch ${watch}.`);

  const lines = expectedLines(args);
  if (line === undefined || !lines.includes(line)) return { watch, lines, source: null };
  const edited = await onSource("withExpected", source, watch, line);
  if (edited !== null && (await compileDraft(edited)).draft)
    return { watch, lines, source: edited };
  return refuse("conflict", `Add ${line} to the expected of ${watch} by hand, in the editor.`);
}
