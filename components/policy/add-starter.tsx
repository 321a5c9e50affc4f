import { useState } from "react";
import { Loading } from "@/components/ui/empty";
import { Choice, Choices, Field, Input } from "@/components/ui/forms/field";
import { ErrorNotice } from "@/components/ui/notice";
import { Opener } from "@/components/ui/opener";
import { useSettled } from "@/components/ui/use-settled";
import { STARTER_NAMES, STARTERS } from "@/lib/contract/policy/starters";
import { Difference } from "./difference";
import { DraftOffer } from "./drafting-dialog";
import { useDraftStarter } from "./queries";
import type { Draft } from "./use-draft";

/** Copies one of the policies that ship with the product into the draft. */
export const AddStarter = ({ draft }: { draft: Draft }) => (
  <div>
    <Opener dialog={(close) => <Offer draft={draft} onClose={close} />}>Add a starter</Opener>
  </div>
);

function Offer({ draft, onClose }: { draft: Draft; onClose: () => void }) {
  const [starter, setStarter] = useState(STARTER_NAMES[0]);
  const [typed, setTyped] = useState("claude");
  const agent = useSettled(typed.trim());
  const { data, error } = useDraftStarter({ source: draft.source, starter, agent });

  const source = agent === typed.trim() ? data?.source : undefined;
  return (
    <DraftOffer title="Add a starter" draft={draft} source={source} onClose={onClose}>
      <Choices legend="Starter">
        {STARTER_NAMES.map((name) => (
          <Choice
            key={name}
            type="radio"
            name="starter"
            label={name}
            hint={STARTERS[name]}
            checked={name === starter}
            onChange={() => setStarter(name)}
          />
        ))}
      </Choices>
      <Field label="Agent" hint="The name on its key. Nothing changes until you publish.">
        <Input
          required
          maxLength={200}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <ErrorNotice error={error} />
      {data ? (
        <Difference before={draft.source} after={data.source} />
      ) : (
        agent && !error && <Loading />
      )}
    </DraftOffer>
  );
}
