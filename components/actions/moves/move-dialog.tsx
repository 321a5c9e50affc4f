import { clsx } from "clsx";
import { TripwireWarning } from "@/components/runs/lead-up";
import { OriginInBrief } from "@/components/runs/origins/origins";
import { addsToImpact, ImpactBadge } from "@/components/ui/badge";
import { FormDialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { useOverflow } from "@/components/ui/use-overflow";
import type { ActionDetail } from "@/lib/contract/console/console";
import type { JsonObject } from "@/lib/contract/values/json";
import { FLAGS, REASONS, type Flag } from "@/lib/contract/actions/states";
import { WhatChanges } from "../detail/envelope";
import { MaskedNote } from "../detail/masked";
import { Offer, OfferAlone } from "../../allowances/offer";
import { Fields } from "../values/value";
import { InBrief } from "../views/in-brief";
import { ChangedMeanwhile, useChangeSince } from "./changed-meanwhile";
import { MoveFields } from "./move-fields";
import { answersOf, MOVES, useActionChange, type Answers, type PlainMove } from "./moves";
import { NoWorker } from "./no-worker";
import { WhoRuns } from "./who-runs";

const CAUTIONS: Flag[] = ["amended", "behind_doubt", "effect_without_grant"];

function Call({ tool, args }: { tool: string; args: JsonObject }) {
  return (
    <div className="card">
      <p className="border-b px-3 py-1.5 font-mono font-medium wrap-anywhere">
        <SafeText text={tool} />
      </p>
      <Fields value={args} first={12} />
    </div>
  );
}

export interface MoveDialogProps {
  /** As it was when the dialog opened. */
  detail: ActionDetail;
  latest: ActionDetail;
  /** Closes the dialog, keeping what was typed, and draws the action as it is now. */
  onLook: () => void;
  onClose: () => void;
}

export function MoveDialog({
  move,
  detail,
  latest,
  onLook,
  onDone,
  onClose,
}: MoveDialogProps & { move: PlainMove; onDone: () => void }) {
  const { action } = detail;
  const { verb, danger, send } = MOVES[move];
  const sending = useActionChange(
    (answers: Answers) => send(action, answers),
    `${verb} “${action.title}”`,
  );
  const change = useChangeSince(move, detail, latest, sending.isPending || sending.isSuccess);
  const { watch, isCut, isTooLong } = useOverflow();
  const footer = change ? (
    <ChangedMeanwhile change={change} onLook={onLook} />
  ) : (
    (isCut || isTooLong) && (
      <div className="rounded-md bg-sunken px-3 py-2 empty:hidden">
        <InBrief detail={detail} counts={isTooLong} />
      </div>
    )
  );
  return (
    <FormDialog
      title={`${verb} this action?`}
      wide={move === "approve" && detail.target?.isRows}
      submit={move === "cancel" ? "Cancel action" : verb.replace(/ (of|calls like)$/, "")}
      danger={danger}
      busy={sending.isPending}
      disabled={change !== undefined}
      error={sending.error}
      footer={footer}
      onClose={onClose}
      onSubmit={(form) => sending.mutate(answersOf(form), { onSuccess: onDone })}
    >
      <div className="flex items-start justify-between gap-3">
        <p className="line-clamp-3 min-w-0 font-medium wrap-anywhere">
          <TitleText text={action.title} />
        </p>
        {!action.unexplained && <ImpactBadge impact={action.envelope.impact} />}
      </div>
      {move === "approve" && (
        <>
          <Cautions detail={detail} />
          <div
            role="group"
            aria-label="What you approve"
            tabIndex={0}
            className={clsx(
              "max-h-[33dvh] overflow-y-auto md:max-h-[42dvh]",
              isTooLong && "border-b",
            )}
          >
            <div ref={watch} className="flex flex-col gap-3">
              <WhatChanges detail={detail} />
            </div>
          </div>
        </>
      )}
      {move === "undo" && detail.undo.call && <Call {...detail.undo.call} />}
      {move === "undo" && latest.undo.worker && <NoWorker worker={latest.undo.worker} />}
      {move === "approve" && !action.undoOf && <WhoRuns detail={latest} />}
      <MoveFields
        move={move}
        resolving={[{ action, retry: detail.investigation.retry, owner: detail.inquiry.owner }]}
      />
      {move === "approve" && detail.offer && <Offer action={action} offer={detail.offer} />}
      {move === "allow" && detail.offer && <OfferAlone action={action} offer={detail.offer} />}
    </FormDialog>
  );
}

/** What the page warns of, since the dialog covers the page. */
function Cautions({ detail: { action, show } }: { detail: ActionDetail }) {
  const { reason, flags } = action;
  return (
    <>
      {addsToImpact(reason) && (
        <Notice tone="waiting">
          <strong>{REASONS[reason].label}.</strong> <SafeText text={action.detail} />
        </Notice>
      )}
      {CAUTIONS.filter((flag) => flags.includes(flag)).map((flag) => (
        <Notice key={flag} tone="waiting">
          {FLAGS[flag]}.
        </Notice>
      ))}
      <TripwireWarning action={action} />
      <OriginInBrief action={action} asked={show.asked} />
      <MaskedNote action={action} />
    </>
  );
}
