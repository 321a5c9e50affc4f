import { useState } from "react";
import { Choice, Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/safe-text";
import { MOVES, type PlainMove } from "./moves";

const FINDINGS = [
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

const RETRY_WARNING = "If the first attempt took effect after all, another can repeat it.";

function Finding({ retryWarning }: { retryWarning?: string | null }) {
  const [finding, setFinding] = useState("");
  return (
    <>
      <fieldset>
        <legend className="mb-1 font-medium">What did you find?</legend>
        {FINDINGS.map((choice) => (
          <Choice
            key={choice.value}
            type="radio"
            name="reason"
            required
            {...choice}
            onChange={() => setFinding(choice.value)}
          />
        ))}
      </fieldset>
      {finding === "did_not_happen" && (
        <Notice tone="waiting">
          <Choice
            name="retry"
            label="Let the agent try again"
            hint={<SafeText text={retryWarning ?? RETRY_WARNING} />}
          />
        </Notice>
      )}
    </>
  );
}

/** What a move asks for, alike for one action and for many. */
export function MoveFields({
  move,
  retryWarning,
}: {
  move: PlainMove;
  retryWarning?: string | null;
}) {
  const { consequence, comment } = MOVES[move];
  return (
    <>
      <p className="text-muted">{consequence}</p>
      {move === "resolve" && <Finding retryWarning={retryWarning} />}
      {comment && (
        <Field label={comment.required ? "Comment" : "Comment (optional)"} hint={comment.hint}>
          <Input name="comment" required={comment.required} maxLength={4000} autoComplete="off" />
        </Field>
      )}
    </>
  );
}
