import { Fields } from "@/components/actions/values/value";
import { TrialResult } from "@/components/policy/trial-result";
import { Badge } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/empty";
import { Fold } from "@/components/ui/fold";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Opener } from "@/components/ui/opener";
import { Section } from "@/components/ui/page";
import { formatCount, plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { RECORD_KINDS } from "@/lib/contract/actions/watches";
import type { TriedRecord, WatchTrial } from "@/lib/contract/console/watches";
import { KINDS } from "./kinds";
import { Moment } from "./moment";
import { useWatchTrial } from "./queries";

export function WatchTrials({ source, watches = [] }: { source: string; watches?: string[] }) {
  if (watches.length === 0) return null;
  const coverage = (
    <Link href="/watches" className="link text-xs">
      Coverage
    </Link>
  );
  return (
    <Section title="Watches" description="Tried on the last day's records." actions={coverage}>
      {watches.map((watch) => (
        <Opener
          key={watch}
          dialog={(close) => <TrialDialog source={source} watch={watch} onClose={close} />}
        >
          <SafeText className="truncate" text={`Try ${watch}`} />
        </Opener>
      ))}
    </Section>
  );
}

function TrialDialog({
  onClose,
  ...asked
}: {
  source: string;
  watch: string;
  onClose: () => void;
}) {
  const query = useWatchTrial(asked);
  return (
    <Dialog wide title={<SafeText text={`Try the watch ${asked.watch}`} />} onClose={onClose}>
      <Loaded query={query}>
        {(trial) => (
          <TrialResult query={query} summary={<Summary {...trial} />}>
            {trial.cause && (
              <Notice tone="waiting">
                <SafeText text={`The list was not read to its end: ${trial.cause}.`} />
              </Notice>
            )}
            {trial.alsoExpected > 0 && (
              <Notice tone="waiting">
                <code>expected</code> is also true of {plural(trial.alsoExpected, "record")} that an
                action made. If an agent made such a record round the gate, it would not be
                reported.
              </Notice>
            )}
            {trial.records.length > 0 && (
              <ul className="card divide-y">
                {trial.records.map((record, index) => (
                  <Tried key={index} {...record} />
                ))}
              </ul>
            )}
          </TrialResult>
        )}
      </Loaded>
    </Dialog>
  );
}

function Summary({ since, counts, older, again, records }: WatchTrial) {
  const total = RECORD_KINDS.reduce((sum, kind) => sum + counts[kind], 0);
  const sentences = [
    `${RECORD_KINDS.map((kind) => `${formatCount(counts[kind])} ${kind}`).join(", ")}.`,
    records.length < total && "The newest of each kind are shown.",
    older > 0 && `${plural(older, "older record")} did not count.`,
    again > 0 && `${plural(again, "record")} had the id of another, and did not count.`,
  ];
  return (
    <>
      Since <Moment at={since} />: {sentences.filter(Boolean).join(" ")}
    </>
  );
}

const Tried = ({ title, madeAt, is, why, actionId, record }: TriedRecord) => (
  <li className="px-3 py-2">
    <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <Badge tone={KINDS[is].tone}>{KINDS[is].label}</Badge>
      <span className="min-w-0 flex-1 basis-40 font-medium wrap-anywhere">
        <TitleText text={title} />
      </span>
      <span className="text-xs text-muted">{madeAt && <Moment at={madeAt} />}</span>
    </p>
    <p className="text-xs wrap-anywhere text-muted">
      {why && <SafeText text={`${why} `} />}
      {actionId && (
        <Link href={`/actions/${actionId}`} className="link font-mono">
          {actionId}
        </Link>
      )}
    </p>
    <Fold title="The record">
      <Fields value={record} first={12} />
    </Fold>
  </li>
);
