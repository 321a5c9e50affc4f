// The top of an unexplained item's page: the record, when it was made and where it was read.
import { LongText } from "@/components/actions/values/portion";
import { Fields } from "@/components/actions/values/value";
import { usePerson } from "@/components/api/person";
import { HaltSwitch } from "@/components/shell/halt";
import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/empty";
import { ExportButton } from "@/components/ui/filters/export-button";
import { Fold } from "@/components/ui/fold";
import { Link } from "@/components/ui/link";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { Section } from "@/components/ui/page";
import { Pane } from "@/components/ui/pane";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { TitleText } from "@/components/ui/text/title-text";
import type { ActionView } from "@/lib/contract/actions/action";
import { Moment } from "./moment";
import { useCountedRecords } from "./queries";

const FIRST_FIELDS = 12;

export const FoundBy = ({ action }: { action: ActionView }) => (
  <p className="text-muted">
    Nobody proposed this. The watch{" "}
    <Link href="/watches" className="link font-mono">
      <SafeText text={action.envelope.tool} />
    </Link>{" "}
    found it <Time at={action.createdAt} />.
  </p>
);

export function FoundRecord({ action }: { action: ActionView }) {
  if (!action.unexplained || action.erased) return null;
  const { madeAt, source, records } = action.unexplained;
  const made = madeAt ? (
    <>
      made at <Moment at={madeAt} />
    </>
  ) : (
    "when it was made is not known"
  );
  return (
    <Pane title={records ? `One of ${plural(records, "record")}` : "The record"} note={made}>
      {action.state === "unverified" && (
        <p className="border-b bg-doubt-soft px-3 py-2 font-medium text-doubt">
          <LongText text={action.detail} />
        </p>
      )}
      <Fields value={action.envelope.args} first={FIRST_FIELDS} />
      <p className="border-t px-3 py-1.5 text-xs text-muted">
        Read from{" "}
        <span className="font-mono">
          <LongText text={source} first={300} />
        </span>
      </p>
    </Pane>
  );
}

/** What can be done about it besides resolving it. */
export function WaysOn({ action: { id, state, unexplained } }: { action: ActionView }) {
  const { role } = usePerson();
  if (!unexplained || state !== "unverified" || role === "viewer") return null;
  return (
    <div className="flex flex-wrap items-center gap-2">
      {role === "admin" &&
        (unexplained.records ? (
          <ButtonLink size="sm" href="/policy">
            Open the policy
          </ButtonLink>
        ) : (
          <ButtonLink size="sm" href={`/policy?expect=${id}`}>
            Expect records like this…
          </ButtonLink>
        ))}
      <HaltSwitch />
    </div>
  );
}

export function CountedRecords({ id, count }: { id: string; count: number }) {
  const pages = useCountedRecords(id);
  const save = <ExportButton list="actions/:id/records" params={{ id }} />;
  return (
    <Section title={plural(count, "record")} actions={save}>
      <Loaded query={pages}>
        {(records) => (
          <div className="card">
            <ul className="divide-y">
              {records.map(({ title, madeAt, names, record }, index) => (
                <li key={index} className="px-3 py-0.5">
                  <Fold
                    title={
                      <>
                        <span className="text-ink">
                          <TitleText text={title} />
                        </span>
                        {madeAt && (
                          <>
                            {" "}
                            · <Moment at={madeAt} />
                          </>
                        )}
                        {names && " · names a granted action"}
                      </>
                    }
                  >
                    <Fields value={record} first={FIRST_FIELDS} />
                    {names && (
                      <Link href={`/actions/${names}`} className="link">
                        The action that it names
                      </Link>
                    )}
                  </Fold>
                </li>
              ))}
            </ul>
            <MoreRows pages={pages} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}
