import { Badge } from "@/components/ui/badge";
import { Facts } from "@/components/ui/facts";
import { CopyButton } from "@/components/ui/text/code";
import { formatCount, plural } from "@/components/ui/text/format";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { RUN_STATUSES, type RunOverview } from "@/lib/contract/runs/runs";
import { formatTook } from "./duration";
import { OtherRuns } from "./other-runs";
import { RUN_TONES, RunBadge } from "./run-status";
import { TaskRuns } from "./task-runs";
import { formatUsage } from "./tokens";
import { useRunHalt } from "./undo/queries";
import { RunControls } from "./undo/run-controls";

const NO_SPANS = "It has no spans, so only its actions are known, and not how it ended.";

export function RunHeader({ overview }: { overview: RunOverview }) {
  const { run, decisions, session } = overview;
  const isHalted = useRunHalt(run.traceId) !== undefined;
  const facts = {
    Task: run.taskId,
    Agent: run.agent,
    Started: <Time at={run.startedAt} />,
    Took: formatTook(run),
    Model: run.models.join(", "),
    "Prompt version": run.promptVersion,
    Tokens: run.usage.inputTokens + run.usage.outputTokens > 0 && formatUsage(run.usage),
    Spans: formatCount(run.spanCount),
    "Human decisions": !session && formatCount(decisions),
    "Only observed": run.observedCount && plural(run.observedCount, "action"),
    Effects: !session && effectsOf(overview),
  };
  const title = (
    <span className="flex flex-wrap items-center gap-x-2">
      <SafeText text={run.name} />{" "}
      {!(isHalted && run.status === "running") && <RunBadge status={run.status} />}
      {isHalted && <Badge tone="stopped">Halted</Badge>}
    </span>
  );
  const traceId = (
    <span className="flex items-center font-mono text-xs wrap-anywhere text-muted">
      <SafeText text={run.traceId} />
      <CopyButton text={run.traceId} label="the trace id" />
    </span>
  );
  return (
    <>
      <PageHeader title={title} actions={traceId} />
      <Facts facts={facts} className="flex flex-wrap gap-x-6 gap-y-2" />
      {run.status !== "ok" && run.status !== "error" && !isHalted && (
        <Notice tone={RUN_TONES[run.status]}>
          {run.status === "quiet" && run.spanCount === 0 ? NO_SPANS : RUN_STATUSES[run.status].text}{" "}
          {run.agent === null ? "Imported" : "Last heard from"} <Time at={run.lastSeenAt} />.
        </Notice>
      )}
      <RunControls traceId={run.traceId} />
      <OtherRuns overview={overview} />
      <TaskRuns run={run} />
    </>
  );
}

/** As in "2 confirmed, 1 unknown". */
const effectsOf = ({ effects }: RunOverview): string =>
  Object.entries(effects)
    .map(([effect, count]) => `${formatCount(count)} ${effect}`)
    .join(", ") || "None through the gate";
