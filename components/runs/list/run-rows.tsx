import { clsx } from "clsx";
import { ObservedBadge } from "@/components/observing/marks";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { NewRows, useStableList } from "@/components/ui/lists/use-stable-list";
import { FINDINGS, type RunView } from "@/lib/contract/runs/runs";
import { formatTook } from "../duration";
import { runPath } from "../queries";
import { RunBadge } from "../run-status";

export function RunRows({ runs, grows }: { runs: RunView[]; grows?: boolean }) {
  const { rows, waiting, showNew } = useStableList(runs, (run) => run.traceId, { grows });
  return (
    <>
      <NewRows waiting={waiting} showNew={showNew} />
      <ul data-stable className="divide-y">
        {rows.map(({ id, item, gone }) => (
          <li key={id} className={clsx("hover:bg-sunken", gone && "bg-sunken")}>
            <RunRow run={item} />
          </li>
        ))}
      </ul>
    </>
  );
}

function RunRow({ run }: { run: RunView }) {
  const tokens = run.usage.inputTokens + run.usage.outputTokens;
  const facts = [
    run.agent ?? "imported",
    run.taskId && `task ${run.taskId}`,
    run.spanCount > 0 && plural(run.spanCount, "span"),
    run.errorCount > 0 && plural(run.errorCount, "error"),
    run.actionCount > 0 && plural(run.actionCount, "action"),
    tokens > 0 && plural(tokens, "token"),
  ];
  return (
    <Link
      data-row
      href={runPath(run.traceId)}
      className="flex flex-col gap-x-4 gap-y-1 px-3 py-2 -outline-offset-2 md:flex-row md:items-center"
    >
      <span className="min-w-0 flex-1">
        <SafeText className="block truncate font-medium" text={run.name} />
        <SafeText
          className="block truncate text-xs text-muted"
          text={facts.filter(Boolean).join(" · ")}
        />
      </span>
      <span className="flex flex-wrap items-center gap-2 text-xs text-muted">
        <ObservedBadge observed={Boolean(run.observedCount)} />
        {run.findings.map((kind) => (
          <Badge key={kind} tone="doubt">
            {FINDINGS[kind]}
          </Badge>
        ))}
        <span className="flex md:w-32">
          <RunBadge status={run.status} />
        </span>
        <span className="w-20 text-right max-md:hidden">{formatTook(run)}</span>
        <span className="md:w-16 md:text-right">
          <Time at={run.startedAt} />
        </span>
      </span>
    </Link>
  );
}
