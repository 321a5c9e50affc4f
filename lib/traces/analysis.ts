import { labelOf } from "../contract/runs/kept-fields";
import type { Finding, RunView } from "../contract/runs/runs";
import { endingOf } from "./ending";
import { findingsOf, type RunFacts } from "./findings";
import { linkActions, type Links, type RunActions } from "./links";
import type { Heading, Span } from "./span";
import { lastHeardOf, outcomeOf, quietAtOf, statusOf } from "./status";
import { buildTree, isRoot, type Tree } from "./tree";
import { totalUsage } from "./usage";

const MAX_MODELS = 10;

/** Everything stored under one trace id. */
export interface RunRecord extends RunActions {
  agent: string | null;
  heading: Heading;
  /** When its latest span arrived. */
  seenAt: number | null;
  spans: Span[];
  /** The run that holds the actions of its coding session, if its hook has proposed any. */
  session?: string;
}

export interface Analysis {
  /** Its status is never `quiet`, which depends on when it is read: see `asOf`. */
  run: RunView;
  /** The run's start, finer than its ISO form. */
  start: number;
  tree: Tree;
  links: Links;
  findings: Finding[];
  session?: string;
}

export type WritePolicy = Pick<RunFacts, "writes" | "actionsKeptSince">;

export function analyse(record: RunRecord, policy: WritePolicy): Analysis {
  const { traceId, heading, spans, actions, session } = record;
  const tree = buildTree(spans);
  const links = linkActions(tree, record);
  if (session) links.unaccounted = links.unaccounted.filter(({ hooked }) => !hooked);
  const ending = endingOf(tree);
  const heard = { ...record, ending, links };
  const outcome = outcomeOf(heard);
  const status = statusOf(heard, outcome);
  const endedWell = outcome === "ok" || outcome === "ended_on_tool";
  const findings = findingsOf({ tree, actions, links, endedWell, ...policy });

  const first = (field: "taskId" | "promptVersion") =>
    heading[field] ?? tree.nodes.find(({ span }) => span[field])?.span[field];
  const lastSeen = lastHeardOf(heard);
  const lastSpan = spans.reduce((latest, span) => Math.max(latest, span.end ?? span.start), 0);
  const start =
    spans.length > 0
      ? spans.reduce((earliest, span) => Math.min(earliest, span.start), Infinity)
      : actions.reduce(
          (earliest, it) => Math.min(earliest, links.of(it).sendings[0]?.at ?? earliest),
          lastSeen,
        );

  const quietAt = status === "running" ? quietAtOf(heard, lastSeen, lastSpan) : null;

  const top = tree.nodes.find(isRoot) ?? tree.nodes[0];
  const run: RunView = {
    traceId,
    name: heading.name ?? top?.span.name ?? labelOf(actions[0]?.title) ?? traceId,
    status,
    agent: record.agent ?? actions[0]?.envelope.agent ?? null,
    taskId: first("taskId") ?? labelOf(actions.find((it) => it.run?.taskId)?.run?.taskId) ?? null,
    promptVersion: first("promptVersion") ?? null,
    models: modelsOf(spans),
    startedAt: iso(start),
    endedAt: ending && status !== "waiting" && status !== "running" ? iso(ending.at) : null,
    durationMs: Math.round((spans.length > 0 ? lastSpan : lastSeen) - start),
    lastSeenAt: iso(lastSeen),
    quietAt: quietAt === null ? null : iso(quietAt),
    spanCount: spans.length,
    errorCount: tree.nodes.filter(isSourceOfError).length,
    actionCount: actions.length,
    observedCount: actions.filter(({ observed }) => observed).length || undefined,
    usage: totalUsage(tree),
    findings: [...new Set(findings.map(({ kind }) => kind))],
  };
  return { run, start, tree, links, findings, session };
}

/**
 * Whether an error began in this span. Errors are also recorded on each span that they pass
 * through.
 */
export const isSourceOfError = ({ span, children }: Tree["nodes"][number]) =>
  span.status === "error" && !children.some((child) => child.span.status === "error");

function modelsOf(spans: Span[]): string[] {
  const models = new Set<string>();
  for (const { model } of spans) if (model && models.size < MAX_MODELS) models.add(model);
  return [...models].sort();
}

const iso = (time: number) => new Date(time).toISOString();
