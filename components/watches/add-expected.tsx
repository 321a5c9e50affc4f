import { useQueryState } from "nuqs";
import { useState } from "react";
import { Difference } from "@/components/policy/difference";
import { DraftingDialog, DraftOffer } from "@/components/policy/drafting-dialog";
import type { Draft } from "@/components/policy/use-draft";
import { Field, Select } from "@/components/ui/forms/field";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { useDraftExpected } from "./queries";

const TITLE = "Expect records like this one?";

/** Offers an `expected` line for the unexplained record that the URL names, in the draft. */
export function AddExpected({ draft }: { draft: Draft }) {
  const [actionId, setActionId] = useQueryState("expect");
  if (!actionId) return null;
  return <Offer actionId={actionId} draft={draft} onClose={() => void setActionId(null)} />;
}

interface OfferProps {
  actionId: string;
  draft: Draft;
  onClose: () => void;
}

function Offer({ actionId, draft, onClose }: OfferProps) {
  const [line, setLine] = useState("");
  const offered = useDraftExpected({ source: draft.source, actionId });
  const { data, error } = useDraftExpected({
    source: draft.source,
    actionId,
    line: line || undefined,
  });
  if (!offered.data)
    return <DraftingDialog title={TITLE} onClose={onClose} error={offered.error} />;
  const source = data?.source;
  return (
    <DraftOffer title={TITLE} draft={draft} source={source} error={error} onClose={onClose}>
      <p>
        Once you publish, such records are only counted. This one stays in Unverified until it is
        resolved.
      </p>
      <Field
        label="What marks them"
        hint="Choose what an agent cannot set, such as the account that made the record."
      >
        <Select data-autofocus value={line} onChange={({ target }) => setLine(target.value)}>
          <option value="">Choose…</option>
          {offered.data.lines.map((it) => (
            <option key={it} value={it}>
              {withMarks(it)}
            </option>
          ))}
        </Select>
      </Field>
      {source && <Difference before={draft.source} after={source} />}
    </DraftOffer>
  );
}
