import { withQuery } from "@/components/api/api";
import { Dot } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { ERASED, MASKED } from "@/lib/contract/actions/masked";
import { RUN_STATUSES, type RunView } from "@/lib/contract/runs/runs";
import { runPath, useRuns } from "./queries";
import { RUN_TONES } from "./run-status";

const MOST = 4;

/** A task's id that is masked or erased is the same for many tasks. */
export function TaskRuns({ run: { taskId, traceId } }: { run: RunView }) {
  if (!taskId || taskId.includes(MASKED) || taskId === ERASED) return null;
  return <Others taskId={taskId} traceId={traceId} />;
}

function Others({ taskId, traceId }: { taskId: string; traceId: string }) {
  const { data = [], hasNextPage } = useRuns({ taskId }, MOST);
  const others = data.filter((run) => run.traceId !== traceId);
  if (others.length === 0) return null;
  return (
    <nav
      aria-label="Other runs of this task"
      className="flex flex-wrap items-center gap-x-4 gap-y-1"
    >
      <span className="text-xs text-muted">Other runs of this task</span>
      {others.map(({ traceId: id, name, status, startedAt }) => (
        <span key={id} className="flex max-w-full items-center gap-1.5">
          <Dot tone={RUN_TONES[status]} />
          <Link href={runPath(id)} className="link max-w-64 truncate">
            <SafeText text={name} />
          </Link>
          <span className="text-xs whitespace-nowrap text-muted">
            {RUN_STATUSES[status].label} · <Time at={startedAt} />
          </span>
        </span>
      ))}
      {hasNextPage && (
        <Link href={withQuery("/runs", { q: taskId })} className="link">
          See all
        </Link>
      )}
    </nav>
  );
}
