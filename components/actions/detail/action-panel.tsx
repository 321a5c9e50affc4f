"use client";
import { useState } from "react";
import { JustBefore, TripwireWarning } from "@/components/runs/lead-up";
import { LeadingOrigins, ValueOrigins } from "@/components/runs/origins/origins";
import { useOrigins } from "@/components/runs/queries";
import { ApiError } from "@/components/api/api";
import { ButtonLink } from "@/components/ui/button";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Outdated } from "@/components/ui/notice";
import { useOverflow } from "@/components/ui/use-overflow";
import { CountedRecords, FoundRecord, WaysOn } from "@/components/watches/found-record";
import { LeadsSection } from "@/components/watches/leads";
import type { ActionDetail } from "@/lib/contract/console/console";
import { MoveButtons } from "../moves/move-buttons";
import type { PlainMove } from "../moves/moves";
import { useActionDetail } from "../queries";
import { InBrief } from "../views/in-brief";
import { Context } from "./context";
import { Controls } from "./controls";
import { EnvelopeSection, Rationale } from "./envelope";
import { EraseButton, Erased } from "./erasure";
import { Masked } from "./masked";
import { PromisedAndFound } from "./promised-and-found";
import { leadsWithEvidence } from "./leads-with-evidence";
import { History } from "./history";
import { InvestigationSection } from "./investigation";
import { NextStep } from "./next-step";
import { Notes } from "./notes";
import { Revisions } from "./revisions";
import { RunFindings } from "./run-findings";
import { Summary } from "./summary";

interface ActionPanelProps {
  id: string;
  /** Set inside a page that has its own main heading. */
  embedded?: boolean;
  onMoved?: (move: PlainMove) => void;
}

export function ActionPanel({ id, ...rest }: ActionPanelProps) {
  const query = useActionDetail(id);
  // Asked for beside the action, so that the buttons do not move when it arrives.
  useOrigins(id);
  if (query.error instanceof ApiError && query.error.status === 404) {
    return (
      <NothingYet title="There is no action with this id">
        {!rest.embedded && <h1 className="sr-only">Action not found</h1>}
        <p>The link may be incomplete, or the action past its retention.</p>
        <ButtonLink href="/actions">Search the actions</ButtonLink>
      </NothingYet>
    );
  }
  return <Loaded query={query}>{(latest) => <Drawn key={id} latest={latest} {...rest} />}</Loaded>;
}

/**
 * Follows the action live, except that Approve never comes to mean another revision than the one
 * it was drawn for, until the reader accepts that. Once nothing is left to approve, nothing is held.
 */
function useDrawnRevision(latest: ActionDetail) {
  const [approvable, setApprovable] = useState<ActionDetail | null>(null);
  const [accepted, accept] = useState<string | null>(null);
  const { state, digest } = latest.action;
  const awaiting = state === "awaiting_approval";
  const held =
    awaiting && digest !== accepted && digest !== approvable?.action.digest ? approvable : null;
  if (awaiting && !held && approvable !== latest) setApprovable(latest);
  return { detail: held ?? latest, outdated: held !== null, accept };
}

function Drawn({
  latest,
  embedded,
  onMoved,
}: Omit<ActionPanelProps, "id"> & { latest: ActionDetail }) {
  const { detail, outdated, accept } = useDrawnRevision(latest);
  const { action } = detail;
  const toApprove = action.state === "awaiting_approval";
  const isLed = toApprove || action.reason === "policy_denied";
  const { asked } = detail.show;
  const { watch, isCut, isTooLong } = useOverflow();
  const { unexplained } = action;
  const call = !action.erased && !unexplained && (
    <>
      <Revisions detail={detail} />
      <EnvelopeSection key={action.digest} detail={detail} />
    </>
  );
  return (
    <article className="@container mx-auto w-full max-w-[84rem] p-4 md:px-6 md:py-5">
      <div className="grid grid-cols-1 gap-x-8 gap-y-6 @5xl:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="@container flex flex-col gap-4">
          <Summary action={action} embedded={embedded} />
          <TripwireWarning action={action} />
          <Masked detail={detail} />
          <Erased detail={detail} />
          <RunFindings detail={detail} deciding />
          <div ref={watch} className="flex flex-col gap-4">
            <FoundRecord action={action} />
            {isLed && !action.erased && <LeadingOrigins action={action} asked={asked} />}
            {toApprove ? call : leadsWithEvidence(detail) && <PromisedAndFound detail={detail} />}
            <NextStep detail={detail} floats={toApprove && isTooLong}>
              {toApprove && (isCut || isTooLong) && <InBrief detail={detail} counts={isTooLong} />}
              <MoveButtons
                detail={detail}
                latest={latest}
                outdated={outdated}
                onAccept={accept}
                onMoved={onMoved}
              />
              <WaysOn action={action} />
              {outdated && (
                <Outdated
                  label="Show the new revision"
                  onClick={() => accept(latest.action.digest)}
                >
                  <strong>This action changed after you opened it.</strong> You are looking at
                  revision {action.envelope.revision}. Take a fresh look before you decide.
                </Outdated>
              )}
            </NextStep>
          </div>
          {unexplained && !unexplained.records && !action.erased && (
            <LeadsSection detail={detail} />
          )}
          <Notes detail={detail} />
          {!unexplained && <Controls action={action} />}
          {unexplained?.records && !action.erased ? (
            <CountedRecords id={action.id} count={unexplained.records} />
          ) : null}
          {!toApprove && call}
          {!action.erased && <ValueOrigins action={action} asked={asked} isLed={isLed} />}
          {action.attempts > 0 && !action.erased && <InvestigationSection detail={detail} />}
          <RunFindings detail={detail} deciding={false} />
          <Rationale text={detail.rationale} />
        </div>
        <div className="flex flex-col gap-6">
          <JustBefore action={action} />
          {!unexplained && <Context detail={detail} />}
          <History action={action} events={detail.events} />
          {detail.mayErase && <EraseButton detail={detail} />}
        </div>
      </div>
    </article>
  );
}
