import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TitleLink } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Portion } from "../values/portion";
import { MOVES, type PlainMove } from "./moves";
import type { SendOutcome } from "./send-each";

interface BatchResultProps {
  move: PlainMove;
  outcomes: SendOutcome[];
  onClose: () => void;
}

export function BatchResult({ move, outcomes, onClose }: BatchResultProps) {
  const ofKind = (kind: SendOutcome["kind"]) => outcomes.filter((outcome) => outcome.kind === kind);
  const [done, short] = [ofKind("done").length, ofKind("short").length];
  const [label, count] =
    move === "approve" && short > 0
      ? ["Your approval was recorded", done + short]
      : [move === "recheck" ? "Verified" : MOVES[move].done, done];
  return (
    <Dialog
      title={`${label}: ${formatCount(count)} of ${formatCount(outcomes.length)}`}
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        {done === outcomes.length && <p className="text-muted">None was left out.</p>}
        <Outcomes title="Result not known" outcomes={ofKind("unknown")} />
        <Outcomes title="Left out" outcomes={ofKind("left_out")} />
        <Outcomes title="Not sent, because you left" outcomes={ofKind("unsent")} />
        <Outcomes
          title={move === "approve" ? "Still awaiting approval" : "Checked, and not verified"}
          outcomes={ofKind("short")}
        />
        <Button variant="primary" className="self-end" data-autofocus onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

function Outcomes({ title, outcomes }: { title: string; outcomes: SendOutcome[] }) {
  if (outcomes.length === 0) return null;
  return (
    <Section title={`${title}: ${formatCount(outcomes.length)}`}>
      <div className="card max-h-60 overflow-y-auto">
        <Portion items={outcomes} noun="action" first={200}>
          {(shown) => (
            <ul aria-label={title} className="divide-y">
              {shown.map(({ action, why }) => (
                <li key={action.id} className="px-3 py-2 wrap-anywhere">
                  <TitleLink id={action.id} title={action.title} />
                  {why && (
                    <p className="text-muted">
                      <SafeText text={why} />
                    </p>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Portion>
      </div>
    </Section>
  );
}
