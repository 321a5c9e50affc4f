import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { Choice, Choices } from "@/components/ui/forms/field";
import type { PolicyState } from "@/lib/contract/policy/policy";
import { CanaryEnds, Preview, PublishedMeanwhile } from "./preview";
import { usePublish, useWaiting } from "./queries";
import type { Draft } from "./use-draft";
import { Waiting } from "./waiting";

interface PublishDialogProps {
  draft: Draft;
  state: PolicyState;
  /** The agents that the draft names. */
  agents: string[];
  onPublished: (version: number | null) => void;
  onClose: () => void;
}

export function PublishDialog({ draft, state, agents, onPublished, onClose }: PublishDialogProps) {
  const publish = usePublish();
  // What is shown must be what is sent, whatever is published meanwhile.
  const [{ source, base, active, canary }] = useState({ ...draft, ...state });
  const [chosen, setChosen] = useState(canary?.agents ?? null);
  const proposed = { source, agents: chosen ?? undefined };
  const waiting = useWaiting(proposed, chosen?.length !== 0);
  const { mostReleased } = waiting;
  const isStale = draft.overtaken && !publish.isPending;
  const toggle = (agent: string, on: boolean) =>
    setChosen([...(chosen ?? []).filter((other) => other !== agent), ...(on ? [agent] : [])]);

  return (
    <FormDialog
      wide
      title="Publish this policy"
      submit={chosen ? "Start the canary" : "Publish"}
      busy={publish.isPending}
      disabled={isStale || mostReleased === undefined}
      error={publish.error}
      onClose={onClose}
      onSubmit={() =>
        publish.mutate(
          { ...proposed, baseVersion: base.version, mostReleased },
          { onSuccess: ({ version }) => onPublished(version) },
        )
      }
    >
      <Preview active={active} source={source} />
      {active && (
        <Choices legend="Publish to">
          <Choice
            type="radio"
            name="to"
            label="Every agent"
            checked={!chosen}
            onChange={() => setChosen(null)}
          />
          <Choice
            type="radio"
            name="to"
            label="Chosen agents first, as a canary"
            hint={`The others stay on version ${active.version} until you promote it.`}
            checked={chosen !== null}
            onChange={() => setChosen([])}
          />
          <div className="flex flex-wrap gap-x-4 pl-6">
            {chosen &&
              [...new Set([...agents, ...(canary?.agents ?? [])])].map((agent) => (
                <Choice
                  key={agent}
                  label={agent}
                  checked={chosen.includes(agent)}
                  onChange={({ target }) => toggle(agent, target.checked)}
                />
              ))}
          </div>
        </Choices>
      )}
      <CanaryEnds canary={canary} />
      {isStale ? <PublishedMeanwhile /> : chosen?.length !== 0 && <Waiting query={waiting} />}
    </FormDialog>
  );
}
