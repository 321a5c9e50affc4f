// What a run's spans may show of its actions' sensitive values.
import type { JsonObject } from "../../contract/values/json";
import { MASKED } from "../../contract/actions/masked";
import { Echoes, scrubJson, type Scrub } from "../../gate/masking/echoes";
import { hide } from "../../gate/masking/hide";
import { maskedPaths, maskOf } from "../../gate/masking/mask";
import { pathsIn } from "../../policy/sensitive/sensitive";
import { endingOf } from "../../traces/ending";
import type { Heading, Span } from "../../traces/span";
import { buildTree } from "../../traces/tree";
import type { StoredAction } from "../actions/records/action-row";
import type { InForceCache } from "../policy/in-force";
import { listPublished } from "../policy/later-masks.store";
import type { Context } from "../runtime/context";
import { inTurns, mapInTurns } from "../runtime/turns";

/** The texts of a span or a heading that its sender may have made from a call's values. */
const LABELS = ["name", "errorType", "taskId", "promptVersion"] as const;

/** How long after its latest span a run may still make a call: before its end has arrived, and after. */
const MAY_CALL_MS = { unended: 3_600_000, ended: 60_000 };
const WITHHELD = "(masked while the run may yet make a sensitive call)";

export function scrubbedTexts<T extends Partial<Record<(typeof LABELS)[number], string>>>(
  record: T,
  scrub: Scrub,
): T {
  const scrubbed = LABELS.flatMap((key) =>
    record[key] ? [[key, scrub(record[key])] as const] : [],
  );
  return { ...record, ...Object.fromEntries(scrubbed) };
}

interface MaskedRun {
  agent: string | null;
  /** When its latest span arrived. */
  seenAt: number | null;
  actions: StoredAction[];
  spans(): Span[] | Promise<Span[]>;
}

type Masking = Context & { inForceCache: InForceCache };

/** Looks for the sensitive values of all the run's actions. Null if there are none, or no spans to look in. */
async function scrubOf({ actions, seenAt }: MaskedRun): Promise<Scrub | null> {
  const sensitive = actions.filter(({ action }) => maskedPaths(action));
  if (seenAt === null || sensitive.length === 0) return null;
  const echoes = new Echoes();
  for (const { action } of sensitive) await inTurns(echoes.adding(maskOf(action)?.values ?? []));
  return echoes.scrub;
}

/** The heading and those of the run's spans that are to be shown, as people get them. */
export async function maskedSpans(
  context: Masking,
  run: MaskedRun,
  { heading = {}, spans }: { heading?: Heading; spans: Span[] },
): Promise<{ heading: Heading; spans: Span[] }> {
  const scrub = await scrubOf(run);
  const withoutValues =
    spans.some(({ attributes }) => attributes) &&
    (await attributeMaskOf(context, run, scrub ?? ((text) => text)));
  if (!scrub && !withoutValues) return { heading, spans };
  const shown = await mapInTurns(spans, (span) => {
    const kept = withoutValues ? withoutValues(span) : span;
    return scrub ? scrubbedTexts(kept, scrub) : kept;
  });
  return { heading: scrub ? scrubbedTexts(heading, scrub) : heading, spans: shown };
}

/** The sensitive paths of each call that the run's agents may make. */
export async function pathsToCome(
  { store: { db }, inForceCache }: Pick<Masking, "store" | "inForceCache">,
  run: Pick<MaskedRun, "agent" | "actions">,
) {
  const tools = new Set((await listPublished(db)).map(({ tool }) => tool));
  const agents = new Set([run.agent, ...run.actions.map(({ action }) => action.envelope.agent)]);
  const paths: string[] = [];
  for (const agent of agents) {
    const { policy } = await inForceCache.of(db, { agent: agent ?? "" });
    const mayCall = (tool: string) =>
      !agent || tool.endsWith("*") || policy.allows(agent, tool) || policy.observed.includes(agent);
    for (const tool of [...tools].filter(mayCall))
      paths.push(...policy.entries(tool).flatMap(({ sensitive }) => sensitive));
  }
  return paths;
}

/** A model's span holds a call's values before the call is proposed, and only the call tells which they are. */
async function mayYetCall(run: MaskedRun, hasCalled: boolean, now: number): Promise<boolean> {
  const silence = now - (run.seenAt ?? 0);
  if (run.agent === null || silence >= MAY_CALL_MS.unended) return false;
  return (!hasCalled && silence < MAY_CALL_MS.ended) || !endingOf(buildTree(await run.spans()));
}

/**
 * Each library records a call in a form of its own, so all that is kept of a sensitive call's span
 * is masked. In the run's other spans, such as the model's, the values and their fields are looked for.
 */
async function attributeMaskOf(context: Masking, run: MaskedRun, scrub: Scrub) {
  const sensitive = run.actions.map(({ action }) => action).filter(maskedPaths);
  const tools = new Set(sensitive.map(({ envelope }) => envelope.tool));
  const spanIds = new Set(sensitive.map((action) => action.run?.spanId));
  const policy = await context.inForceCache.activePolicy(context.store.db);
  const isSensitiveCall = ({ kind, id, name }: Span) =>
    kind === "tool" &&
    (spanIds.has(id) ||
      tools.has(name) ||
      policy.entries(name).some((entry) => entry.sensitive.length > 0));

  const toCome = await pathsToCome(context, run);
  const paths = pathsIn([
    ...new Set([...toCome, ...sensitive.flatMap((it) => maskedPaths(it) ?? [])]),
  ]);
  const withheld =
    toCome.length > 0 && (await mayYetCall(run, sensitive.length > 0, context.clock.now()));

  return (span: Span): Span => {
    if (!span.attributes) return span;
    const marker = isSensitiveCall(span) ? MASKED : withheld && WITHHELD;
    const attributes = marker
      ? Object.fromEntries(Object.keys(span.attributes).map((name) => [name, marker]))
      : (scrubJson(hide(span.attributes, "span", paths), scrub) as JsonObject);
    return { ...span, attributes };
  };
}
