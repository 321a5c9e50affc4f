import { Button } from "@/components/ui/button";
import { CouldNotLoad } from "@/components/ui/empty";
import { Meter } from "@/components/ui/meter";
import { formatCount, plural } from "@/components/ui/text/format";
import { Table } from "@/components/ui/lists/table";
import { Time } from "@/components/ui/text/time";
import {
  describeChange,
  FATES,
  replayedMasked,
  type Fate,
  type ReplayReport,
} from "@/lib/contract/policy/policy";
import { useReplay } from "./queries";
import { Group } from "./replay-group";

/** Runs for as long as it is shown. With no source it compares the canary with the active version. */
export function Replay({ source }: { source: string | null }) {
  const { data, error, refetch, isLive, dataUpdatedAt } = useReplay(source);
  if (error) return <CouldNotLoad error={error} onRetry={() => void refetch()} />;
  if (data && "report" in data) {
    return (
      <>
        <Report report={data.report} tried={source === null ? "Canary" : "Draft"} />
        <p className="flex flex-wrap items-center gap-2 text-xs text-muted">
          <span>
            Both sides are simulated from the recorded calls
            {isLive ? (
              "."
            ) : (
              <>
                , up to <Time at={new Date(dataUpdatedAt).toISOString()} />.
              </>
            )}
          </span>
          {!isLive && (
            <Button size="sm" onClick={() => void refetch()}>
              Replay again
            </Button>
          )}
        </p>
      </>
    );
  }
  const { done = 0, total = 0 } = data ?? {};
  return (
    <div className="flex flex-col gap-1.5 text-muted">
      Replaying {total > 0 && `${formatCount(done)} of ${formatCount(total)}`}
      <Meter role="progressbar" label="Replay" value={done} max={total} />
    </div>
  );
}

function Report({ report, tried }: { report: ReplayReport; tried: string }) {
  const { replayed, totals, changes } = report;
  if (replayed === 0) return <p className="text-muted">There are no actions to replay yet.</p>;
  const changed = changes.reduce((sum, { count }) => sum + count, 0);
  const fates = (Object.keys(FATES) as Fate[]).filter(
    (fate) => totals.before[fate] + totals.after[fate] > 0,
  );
  return (
    <div className="flex flex-col gap-2">
      <p role="status">
        Of {plural(replayed, "recorded action")},{" "}
        <strong>{changed ? formatCount(changed) : "none"}</strong> would change.
      </p>
      {report.masked > 0 && <p className="text-muted">{replayedMasked(report.masked)}</p>}
      {changes.map((change) => (
        <Group
          key={change.from + change.to}
          group={change}
          heading={describeChange(change)}
          loosens={change.to === "runs"}
        />
      ))}
      <Table label="Totals">
        <thead>
          <tr>
            <th>Outcome</th>
            <th className="text-right">In force</th>
            <th className="text-right">{tried}</th>
          </tr>
        </thead>
        <tbody>
          {fates.map((fate) => (
            <tr key={fate}>
              <td>{FATES[fate].label}</td>
              <td className="text-right">{formatCount(totals.before[fate])}</td>
              <td className="text-right">{formatCount(totals.after[fate])}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}
