import type { ReactNode } from "react";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/safe-text";
import { Time } from "@/components/ui/time";
import type { ActionView, EvidenceSource } from "@/lib/contract/action";
import type { ActionDetail, Investigation } from "@/lib/contract/console";
import type { Effect } from "@/lib/contract/states";
import { LongText } from "../values/portion";
import { contentOf, Fields } from "../values/value";
import { Checks } from "./checks";
import { Expectations } from "./expectations";
import { Pane } from "./pane";

const EFFECTS: Record<Effect, string> = {
  none: "Nothing was changed",
  unknown: "The effect is unknown",
  reported: "The effect is reported, but not proved",
  confirmed: "The effect is confirmed",
  differs: "The effect differs from the promise",
  reverted: "The effect was reverted",
};

const OUTCOMES = {
  succeeded: "The tool says it succeeded",
  failed: "The tool says nothing happened",
  ambiguous: "The tool could not tell",
  lost: "No report came in time",
};

const SOURCES: Record<EvidenceSource, string> = {
  http: "Read by the gate",
  observer: "Posted by an observer",
  executor: "Read by the agent itself",
  none: "Evidence is waived",
};

const FIRST_FIELDS = 8;

function Statement({ says, children }: { says: ReactNode; children?: ReactNode }) {
  return (
    <div className="px-3 py-2 wrap-anywhere not-last:border-b">
      <p className="font-medium">{says}</p>
      {children && <p className="text-xs text-muted">{children}</p>}
    </div>
  );
}

export function InvestigationSection({ detail }: { detail: ActionDetail }) {
  const { action, investigation } = detail;
  const { expectations, observed } = investigation;
  const holding = expectations.filter(({ holds }) => holds).length;
  return (
    <Section title="Evidence" description={EFFECTS[action.effect]}>
      <div className="grid grid-cols-1 gap-3 @2xl:grid-cols-3">
        <Pane title="Promised" note="by the envelope">
          <Statement says={<LongText text={action.title} first={200} />}>
            {observed &&
              expectations.length > 0 &&
              `${holding} of ${expectations.length} expectations hold`}
          </Statement>
          <Fields value={action.envelope.args} first={FIRST_FIELDS} />
        </Pane>
        <Reported action={action} />
        <Observed investigation={investigation} />
      </div>
      {expectations.length > 0 && (
        <Expectations expectations={expectations} judged={observed !== null} />
      )}
      <Checks attempts={detail.attempts} checks={investigation.checks} />
    </Section>
  );
}

function Reported({ action: { lastAttempt, result } }: { action: ActionView }) {
  if (!lastAttempt) return null;
  const { n, outcome, endedAt, error } = lastAttempt;
  const reply = error ?? result;
  return (
    <Pane title="Reported" note={endedAt && <Time at={endedAt} />}>
      <Statement says={outcome ? OUTCOMES[outcome] : "The tool is still running"}>
        Attempt {n}. A reply is never proof.
      </Statement>
      {reply !== null && <Fields value={reply} first={FIRST_FIELDS} />}
    </Pane>
  );
}

function Observed({ investigation: { source, observed } }: { investigation: Investigation }) {
  return (
    <Pane
      title="Observed"
      note={
        observed ? (
          <>
            status {observed.status}, <Time at={observed.observedAt} />
          </>
        ) : (
          "nothing yet"
        )
      }
    >
      {source ? (
        <Statement says={SOURCES[source.kind]}>
          {source.kind !== "none" && (
            <span className="block font-mono">
              <SafeText text={source.name} />
            </span>
          )}
          <SafeText text={source.independence} />
        </Statement>
      ) : (
        <Statement says="No source of evidence">
          The policy gives this tool no way to be verified.
        </Statement>
      )}
      {observed && observed.text !== "" && (
        <Fields value={contentOf(observed)} first={FIRST_FIELDS} />
      )}
    </Pane>
  );
}
