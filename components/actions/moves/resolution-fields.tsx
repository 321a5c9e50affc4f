import { useState } from "react";
import { Choice, Choices } from "@/components/ui/forms/field";
import { formatCount } from "@/components/ui/text/format";
import { Notice } from "@/components/ui/notice";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import { useClock } from "@/components/ui/text/time";
import { PAST_DEADLINE } from "@/lib/contract/console/console";
import type { QueueRow } from "@/lib/contract/console/queues";

export type Resolving = Pick<QueueRow, "action" | "retry" | "owner">;

const REASONS = [
  { value: "happened", label: "It happened", hint: "You saw the effect at the destination." },
  {
    value: "did_not_happen",
    label: "It did not happen",
    hint: "Nothing changed, and nothing is still on its way.",
  },
  {
    value: "handled",
    label: "It was handled another way",
    hint: "Someone finished or corrected it by hand.",
  },
  {
    value: "reverted",
    label: "It was reverted",
    hint: "It happened, and was undone outside Countersign.",
  },
];

/** Each sentence once, with how many of the actions it is true of. */
function counted(sentences: (string | null | undefined)[]): string[] {
  const counts = new Map<string, number>();
  for (const sentence of sentences)
    if (sentence) counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
  const total = formatCount(sentences.length);
  return [...counts].map(([sentence, count]) =>
    sentences.length > 1 ? `${formatCount(count)} of ${total}: ${sentence}` : sentence,
  );
}

const Lines = ({ lines }: { lines: string[] }) =>
  lines.map((line) => (
    <p key={line}>
      <SafeText text={line} />
    </p>
  ));

/** What Resolve asks, with the same warnings for one action and for many. */
export function ResolutionFields({ resolving }: { resolving: Resolving[] }) {
  const [reason, setReason] = useState("");
  const { email } = usePerson();
  // Evidence showed the original's effect, and an undo that failed does not unsay that.
  const proved = resolving.every(
    ({ action }) =>
      action.unexplained ?? (action.reason === "undo_failed" && action.effect === "confirmed"),
  );
  const reasons = REASONS.filter(({ value }) => !proved || value !== "did_not_happen");
  const taken = counted(
    resolving.map(
      ({ owner }) => owner && (owner === email ? null : `${owner} is looking into it.`),
    ),
  );
  return (
    <>
      {taken.length > 0 && (
        <Notice>
          <Lines lines={taken} />
        </Notice>
      )}
      <Choices legend="What did you find?">
        {reasons.map((choice) => (
          <Choice
            key={choice.value}
            type="radio"
            name="reason"
            required
            {...choice}
            onChange={() => setReason(choice.value)}
          />
        ))}
      </Choices>
      {reason === "did_not_happen" && <RetryChoice resolving={resolving} />}
    </>
  );
}

function RetryChoice({ resolving }: { resolving: Resolving[] }) {
  // A deadline can pass while the page is open.
  const now = useClock((time) => time);
  const futile = resolving.map(
    ({ action, retry }) =>
      retry?.futile ?? (now >= Date.parse(action.envelope.deadline) ? PAST_DEADLINE : null),
  );
  const warnings = counted(resolving.map(({ retry }) => retry?.warning));
  return (
    <Notice tone="waiting">
      <div className="flex flex-col gap-1">
        <Lines lines={[...warnings, ...counted(futile)]} />
        {futile.includes(null) && <Choice name="retry" label="Let the agent try again" />}
      </div>
    </Notice>
  );
}
