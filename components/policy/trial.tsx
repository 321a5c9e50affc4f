import { useQueryState } from "nuqs";
import { useState } from "react";
import { VERDICTS } from "@/components/actions/detail/checks";
import { EvidenceCard } from "@/components/actions/detail/promised-and-found";
import { useActions } from "@/components/actions/queries";
import { PredictedRows } from "@/components/actions/rows/rows";
import { contentOf, Fields } from "@/components/actions/values/value";
import { Dialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/empty";
import { Field, Input, Select } from "@/components/ui/forms/field";
import { Pane } from "@/components/ui/pane";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { useSettled } from "@/components/ui/use-settled";
import type { Evidence } from "@/lib/contract/actions/evidence";
import type { Trial } from "@/lib/contract/policy/trial";
import { useTrial } from "./queries";
import { labelled } from "./trial-labels";
import { TrialResult } from "./trial-result";

const FIRST_FIELDS = 12;

/** The chosen action stays in the URL, so each edit of the draft is tried on the same one. */
export function TrialDialog({ source, onClose }: { source: string; onClose: () => void }) {
  const [actionId, setActionId] = useQueryState("try", { defaultValue: "" });
  const [words, setWords] = useState("");
  const q = useSettled(words) || undefined;
  const { data: actions = [], isSuccess, error } = useActions({ q }, 30);
  const isListed = actionId === "" || actions.some(({ id }) => id === actionId);
  return (
    <Dialog wide title="Try the draft on a recorded action" onClose={onClose}>
      <div className="flex flex-col gap-4">
        <div className="grid gap-3 sm:grid-cols-[14rem_minmax(0,1fr)]">
          <Field label="Search">
            <Input type="search" value={words} onChange={({ target }) => setWords(target.value)} />
          </Field>
          <Field label="Action">
            <Select
              data-autofocus
              value={actionId}
              onChange={({ target }) => void setActionId(target.value)}
            >
              <option value="">
                {isSuccess && actions.length === 0 ? "No action matches" : "Choose one"}
              </option>
              {!isListed && <option value={actionId}>{actionId}</option>}
              {labelled(actions).map(({ id, label }) => (
                <option key={id} value={id}>
                  {withMarks(label)}
                </option>
              ))}
            </Select>
          </Field>
        </div>
        <ErrorNotice error={error} />
        {actionId ? (
          <Result source={source} actionId={actionId} />
        ) : (
          <p className="text-muted">
            The gate reads the draft&apos;s target and evidence from the real destination. Nothing
            runs, and nothing is stored.
          </p>
        )}
      </div>
    </Dialog>
  );
}

function Result(asked: { source: string; actionId: string }) {
  const query = useTrial(asked);
  return (
    <Loaded query={query}>
      {({ ruling, notes, target, evidence, outcome }) => (
        <TrialResult query={query} summary={<SafeText text={[ruling, ...notes].join(" ")} />}>
          {outcome && (
            <Notice>
              <SafeText className="font-medium text-ink" text={outcome} />
            </Notice>
          )}
          {evidence?.latest && (
            <EvidenceCard
              headline={`${VERDICTS[evidence.latest.verdict].label}. ${VERDICTS[evidence.latest.verdict].means}`}
              investigation={evidence}
            />
          )}
          {evidence && evidence.untried.length > 0 && (
            <Pane title="Not tried" note="These need a read from before the action ran">
              <ul className="divide-y font-mono text-xs wrap-anywhere">
                {evidence.untried.map((line, index) => (
                  <li key={index} className="px-3 py-2">
                    <SafeText text={line} />
                  </li>
                ))}
              </ul>
            </Pane>
          )}
          {evidence?.observed && <Answer title="Evidence" observed={evidence.observed} />}
          {target && <Target {...target} />}
        </TrialResult>
      )}
    </Loaded>
  );
}

const Answer = ({ title, observed }: { title: string; observed: Evidence }) => (
  <Pane title={title} note={`status ${observed.status}`}>
    <Fields value={contentOf(observed)} first={FIRST_FIELDS} />
  </Pane>
);

function Target({ address, observed, cause, watched, isRows }: NonNullable<Trial["target"]>) {
  if (isRows && observed) return <PredictedRows evidence={observed} />;
  return (
    <>
      <Pane
        title="Target"
        note={<SafeText text={`${address}${observed ? ` · status ${observed.status}` : ""}`} />}
      >
        {cause && (
          <p className="px-3 py-2 text-stopped not-last:border-b">
            <SafeText text={`It cannot be used: ${cause}.`} />
          </p>
        )}
        {observed && <Fields value={contentOf(observed)} first={FIRST_FIELDS} />}
      </Pane>
      {watched && (
        <Pane title="What an approval would be bound to">
          <Fields value={watched} first={FIRST_FIELDS} />
        </Pane>
      )}
    </>
  );
}
