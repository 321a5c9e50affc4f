import { clsx } from "clsx";
import { Check, CircleHelp, Clock, X } from "lucide-react";
import type { ReactNode } from "react";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { ActionView } from "@/lib/contract/actions/action";
import type { ActionDetail, CheckView, Investigation } from "@/lib/contract/console/console";
import type { Expectation, Verdict } from "@/lib/contract/actions/evidence";
import type { Effect } from "@/lib/contract/actions/states";
import { ComparedRows, rowsFound } from "../rows/rows";
import { LongText, Portion } from "../values/portion";
import { Value, Words } from "../values/value";
import { VERDICTS } from "./checks";

const EFFECTS: Record<Effect, string> = {
  none: "Nothing was changed.",
  unknown: "The effect is unknown.",
  reported: "The effect is reported, but not proved.",
  confirmed: "The destination shows the promised effect.",
  differs: "The destination shows something else.",
  reverted: "The effect was reverted.",
};

const MARKS = {
  holds: { icon: Check, label: "Holds", colour: "text-good" },
  fails: { icon: X, label: "Does not hold", colour: "text-doubt" },
  awaited: { icon: Clock, label: "Not so yet", colour: "text-muted" },
  unknown: { icon: CircleHelp, label: "Not known", colour: "text-muted" },
};

interface Row {
  field: string;
  promised: ReactNode;
  found: ReactNode;
  mark: keyof typeof MARKS;
}

type Seen = Pick<Investigation, "source" | "expectations" | "latest" | "unprovable"> &
  Partial<Pick<Investigation, "proof" | "later">>;

/** Why nothing can be said of what the destination holds. Not seeing is not the same as seeing nothing. */
function whyUnknown({ latest, unprovable }: Seen): string | null {
  if (unprovable !== null) return "not known: no evidence counts";
  if (!latest) return "not known: nothing has been read";
  return latest.verdict === "error" ? "not known: the read failed" : null;
}

function foundOf({ observed, missing, holds }: Expectation, gone: boolean): ReactNode {
  if (gone && !holds) return <Words>no record</Words>;
  if (observed === null) return <Words>nothing</Words>;
  if (observed !== undefined) return <Value value={observed} first={300} />;
  return <Words>{missing ? "no such field" : holds ? "as promised" : "not as promised"}</Words>;
}

const saying = (promised: string, found: string, mark: Row["mark"]): Row => ({
  field: "the effect",
  promised,
  found,
  mark,
});

/** What the destination says of its own record, which no `expect` line need cover. */
const ITS_WORD: Partial<Record<Verdict, Row>> = {
  pending: saying("settled", "accepted", "awaited"),
  failed: saying("settled", "failed", "fails"),
  repeated: saying("one record", "more than one", "fails"),
};

function rowsOf(investigation: Seen): Row[] {
  const { expectations, latest } = investigation;
  const unknown = whyUnknown(investigation);
  const gone = latest?.status === 404 || latest?.status === 410;
  const present = latest?.verdict === "present";
  const itsWord = latest && !unknown ? ITS_WORD[latest.verdict] : undefined;
  if (itsWord && latest?.verdict === "repeated") return [itsWord];
  const rows = expectations.map((line): Row => ({
    field: line.field,
    promised: (
      <>
        {line.relation && `${line.relation} `}
        {line.promised !== undefined && <Value value={line.promised} first={300} />}
      </>
    ),
    found: foundOf(line, gone),
    mark: line.holds ? "holds" : latest?.verdict === "pending" ? "awaited" : "fails",
  }));
  const anyRecord: Row = {
    field: "the effect",
    promised: "a record of it",
    found: present ? "a record" : <Words>{gone ? "no record" : "no sign of it"}</Words>,
    mark: present ? "holds" : "fails",
  };
  const needsItsWord = itsWord && rows.every(({ mark }) => mark === "holds");
  return (needsItsWord ? [itsWord, ...rows] : rows.length > 0 ? rows : [anyRecord])
    .map((row): Row =>
      unknown ? { ...row, found: <Words>{unknown}</Words>, mark: "unknown" } : row,
    )
    .sort((a, b) => Number(b.mark === "fails") - Number(a.mark === "fails"));
}

/** An unverified action's own sentence, unless the table or the link to its undo says the same. */
function headlineOf({ state, reason, detail, effect, flags }: ActionView): string {
  if (reason === "undo_failed") return "Its undo did not show that it worked.";
  const saysMore =
    reason === "pending" ||
    state === "failed" ||
    flags.includes("already_so") ||
    (state === "unverified" && reason !== "effect_differs");
  return saysMore ? detail : EFFECTS[effect];
}

const SHOWED = "The destination showed the promised effect, and the latest read does not.";

/** Did that really happen? What was promised beside what the destination showed. */
export const PromisedAndFound = ({ detail }: { detail: ActionDetail }) => (
  <EvidenceCard
    headline={detail.investigation.later ? SHOWED : headlineOf(detail.action)}
    investigation={detail.investigation}
    found={rowsFound(detail)}
  />
);

export function EvidenceCard({
  headline,
  investigation,
  found,
}: {
  headline: string;
  investigation: Seen;
  found?: ReturnType<typeof rowsFound>;
}) {
  const hasSource = investigation.source !== null && investigation.source.kind !== "none";
  return (
    <section aria-label="What the destination shows" className="card overflow-hidden">
      <h2 className="px-3 py-2.5 text-base font-semibold">
        <LongText text={headline} first={400} />
      </h2>
      {investigation.later && <Later {...investigation.later} />}
      {hasSource && (
        <>
          {found ? (
            <ComparedRows {...found} />
          ) : (
            <Portion items={rowsOf(investigation)} noun="field" first={8}>
              {(rows) => <Comparison rows={rows} />}
            </Portion>
          )}
          <Source investigation={investigation} said={headline} />
        </>
      )}
    </section>
  );
}

const Later = ({ at, verdict, status, cause }: CheckView) => (
  <p role="status" className="border-t bg-waiting-soft px-3 py-2 wrap-anywhere">
    Read <Time at={at} />
    {status !== null && `, status ${status}`}: <SafeText text={VERDICTS[verdict].means} />{" "}
    {cause && <SafeText text={`(${cause}) `} />}
    It stays verified by the earlier read, shown below.
  </p>
);

function Comparison({ rows }: { rows: Row[] }) {
  return (
    <table aria-label="Promised and found" className="data-table table-fixed border-t">
      <thead className="bg-sunken/60">
        <tr>
          <th>Field</th>
          <th>Promised</th>
          <th>Found</th>
        </tr>
      </thead>
      <tbody className="align-top wrap-anywhere">
        {rows.map(({ field, promised, found, mark }, index) => {
          const { icon: Icon, label, colour } = MARKS[mark];
          return (
            <tr key={index} className={clsx(mark === "fails" && "bg-doubt-soft/60")}>
              <td className="font-medium">
                <Icon
                  role="img"
                  aria-label={label}
                  className={`mr-1.5 inline size-3.5 ${colour}`}
                />
                <SafeText text={field} />
              </td>
              <td>{promised}</td>
              <td>{found}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Source({ investigation, said }: { investigation: Seen; said: string }) {
  const { source, latest, proof, unprovable } = investigation;
  if (!source) return null;
  const failure = latest?.verdict === "error" ? latest.cause : null;
  const unsaid = [failure, unprovable].filter((cause) => cause !== null && !said.includes(cause));
  const read = !latest ? "To be read at" : failure ? "Could not read" : "Read at";
  const posted = latest ? "Posted by" : "To be posted by";
  return (
    <div className="border-t px-3 py-2 text-xs text-muted wrap-anywhere">
      <p>
        {source.kind === "observer" || source.kind === "executor" ? posted : read}{" "}
        <span className="font-mono text-ink">
          <LongText text={source.name} first={300} />
        </span>
        {latest && (
          <>
            {latest.status !== null && source.kind !== "rows" && ` · status ${latest.status}`} ·{" "}
            <Time at={latest.at} />
          </>
        )}
        {unsaid.length > 0 && <SafeText text={` · ${unsaid.join(" · ")}`} />}
      </p>
      <p>
        {proof} {source.independence}
      </p>
    </div>
  );
}
