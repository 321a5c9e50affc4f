// Where an unexplained record may have come from.
import { useState } from "react";
import { ChangedMeanwhile, useChangeSince } from "@/components/actions/moves/changed-meanwhile";
import { MOVES, useActionChange } from "@/components/actions/moves/moves";
import { runPath } from "@/components/runs/queries";
import { Button } from "@/components/ui/button";
import { SendDialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/empty";
import { Field, Input } from "@/components/ui/forms/field";
import { textOf } from "@/components/ui/forms/form-text";
import { Link, OtherAction } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import type { ActionDetail, ActionLink } from "@/lib/contract/console/console";
import type { AlikeAction } from "@/lib/contract/console/watches";
import { Moment } from "./moment";
import { useLeads } from "./queries";

const ROW = "flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2";

type Choose = (other: ActionLink) => void;

/** The dialog outlives the button that opened it, so that it can say if someone else resolves the item. */
export function LeadsSection({ detail }: { detail: ActionDetail }) {
  const [chosen, setChosen] = useState<Pick<SameProps, "opened" | "other">>();
  const choose: Choose = (other) => setChosen({ opened: detail, other });
  return (
    <>
      <LeadLists detail={detail} onChoose={detail.moves.resolve === true ? choose : undefined} />
      {chosen && <SameDialog {...chosen} latest={detail} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function LeadLists({ detail: { action }, onChoose }: { detail: ActionDetail; onChoose?: Choose }) {
  const query = useLeads(action.id, action.state);
  return (
    <Loaded query={query}>
      {({ names, explainedBy, alike, runs }) => (
        <>
          {explainedBy && (
            <Section title="A person says that it is this action">
              <OtherAction to={explainedBy} />
            </Section>
          )}
          {names && (
            <Section title="The action that it names">
              <OtherAction to={names} />
            </Section>
          )}
          <Section title="Actions most like it">
            {alike.length === 0 ? (
              <p className="text-muted">
                None of the last actions of the watch&apos;s tools shares a value with it.
              </p>
            ) : (
              <ul className="card divide-y">
                {alike.map((other) => (
                  <Alike key={other.id} other={other} onChoose={onChoose} />
                ))}
              </ul>
            )}
          </Section>
          <Section title="Runs that were under way">
            {runs.length === 0 ? (
              <p className="text-muted">The gate knows of none.</p>
            ) : (
              <ul className="card divide-y">
                {runs.map(({ traceId, name, agent, startedAt }) => (
                  <li key={traceId} className={ROW}>
                    <Link href={runPath(traceId)} className="link min-w-0 wrap-anywhere">
                      <SafeText text={name} />
                    </Link>
                    <span className="ml-auto text-xs text-muted">
                      <SafeText text={agent ?? "imported"} /> · from <Moment at={startedAt} />
                    </span>
                  </li>
                ))}
              </ul>
            )}
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Alike({ other, onChoose }: { other: AlikeAction; onChoose?: Choose }) {
  const { agent, createdAt, shared, ruledOut } = other;
  return (
    <li className={ROW}>
      <div className="min-w-0 flex-1 basis-60">
        <OtherAction to={other} />
        <p className="text-xs wrap-anywhere text-muted">
          <SafeText text={agent} /> · <Moment at={createdAt} /> ·{" "}
          <SafeText text={`shares ${shared.join(", ")}. ${ruledOut ?? ""}`} />
        </p>
      </div>
      {onChoose && !ruledOut && (
        <Button size="sm" onClick={() => onChoose(other)}>
          It is this one
        </Button>
      )}
    </li>
  );
}

interface SameProps {
  opened: ActionDetail;
  latest: ActionDetail;
  other: ActionLink;
  onClose: () => void;
}

function SameDialog({ opened, latest, other, onClose }: SameProps) {
  const item = opened.action;
  const sending = useActionChange((comment: string) =>
    MOVES.resolve.send(item, { reason: "happened", comment, explainedBy: other.id }),
  );
  const change = useChangeSince("resolve", opened, latest, sending.isPending || sending.isSuccess);
  return (
    <SendDialog
      title="Resolve it as this action's effect?"
      submit="Resolve"
      change={sending}
      disabled={change !== undefined}

      footer={change && <ChangedMeanwhile change={change} onLook={onClose} />}
      onClose={onClose}
      input={(form) => textOf(form, "comment")}
    >
      <p className="font-medium wrap-anywhere">
        <TitleText text={item.title} />
      </p>
      <OtherAction to={other} />
      <p className="text-muted">{MOVES.resolve.consequence} The other action stays as it is.</p>
      <Field label="Comment" hint="Say where you looked and what you saw.">
        <Input name="comment" required autoComplete="off" data-autofocus />
      </Field>
    </SendDialog>
  );
}
