import { Fold } from "@/components/ui/fold";
import { Section } from "@/components/ui/page";
import { Pane } from "@/components/ui/pane";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { ActionView } from "@/lib/contract/actions/action";
import type { ActionDetail, Investigation } from "@/lib/contract/console/console";
import { rowsFound } from "../rows/rows";
import { contentOf, Fields } from "../values/value";
import { Checks } from "./checks";

const OUTCOMES = {
  succeeded: "The tool says it succeeded",
  failed: "The tool says nothing happened",
  ambiguous: "The tool could not tell",
  paused: "The tool paused partway",
  lost: "No report came in time",
};

const FIRST_FIELDS = 8;

/** What the top of the page rests on: the tool's reply, the destination's answer, and every check. */
export function InvestigationSection({ detail }: { detail: ActionDetail }) {
  const { action, investigation } = detail;
  const expressions = [...new Set(investigation.expectations.map(({ source }) => source))];
  return (
    <Section title="Evidence">
      <div className="grid grid-cols-1 items-start gap-3 @2xl:grid-cols-2">
        <Reported action={action} />
        {!rowsFound(detail) && <ReadBack investigation={investigation} />}
      </div>
      <div>
        <Fold title="Attempts and checks">
          <Checks attempts={detail.attempts} checks={investigation.checks} />
        </Fold>
        {expressions.length > 0 && (
          <Fold title="The policy's expressions">
            <ul className="card divide-y">
              {expressions.map((source) => (
                <li key={source} className="px-3 py-1.5 font-mono text-xs wrap-anywhere">
                  <SafeText text={source} />
                </li>
              ))}
            </ul>
          </Fold>
        )}
      </div>
    </Section>
  );
}

function Reported({ action: { lastAttempt, result } }: { action: ActionView }) {
  if (!lastAttempt) return null;
  const { n, outcome, endedAt, error, presumed } = lastAttempt;
  const reply = error ?? result;
  const said = outcome ? OUTCOMES[outcome] : "The tool is still running";
  return (
    <Pane title="Reported" note={endedAt && <Time at={endedAt} />}>
      <div className="px-3 py-2 not-last:border-b">
        <p className="font-medium">
          {presumed && outcome === "lost" ? "Any report was lost in the restore" : said}
        </p>
        <p className="text-xs text-muted">Attempt {n}. A reply is never proof.</p>
      </div>
      {reply !== null && <Fields value={reply} first={FIRST_FIELDS} />}
    </Pane>
  );
}

function ReadBack({
  investigation: { observed, latest, later, unprovable },
}: {
  investigation: Investigation;
}) {
  if (!observed) return null;
  const outdated = unprovable !== null || later !== null || latest?.verdict === "error";
  return (
    <Pane
      title={outdated ? "Read back earlier" : "Read back"}
      note={
        <>
          status {observed.status}, <Time at={observed.observedAt} />
        </>
      }
    >
      {outdated && (
        <p className="px-3 py-2 text-muted not-last:border-b">
          The destination may have changed since.
        </p>
      )}
      <Fields value={contentOf(observed)} first={FIRST_FIELDS} />
    </Pane>
  );
}
