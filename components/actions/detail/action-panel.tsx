"use client";
import { useState } from "react";
import { ApiError } from "@/components/ui/api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import type { ActionDetail } from "@/lib/contract/console";
import { MoveButtons } from "../moves/move-buttons";
import type { PlainMove } from "../moves/moves";
import { useActionDetail } from "../queries";
import { Context } from "./context";
import { Controls } from "./controls";
import { EnvelopeSection, Rationale, Revision } from "./envelope";
import { History } from "./history";
import { InvestigationSection } from "./investigation";
import { NextStep } from "./next-step";
import { Summary } from "./summary";

interface ActionPanelProps {
  id: string;
  /** Set inside a page that has its own main heading. */
  embedded?: boolean;
  onMoved?: (move: PlainMove) => void;
}

export function ActionPanel({ id, ...rest }: ActionPanelProps) {
  const query = useActionDetail(id);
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

/** Follows the action live, but stays on the revision first drawn until the reader accepts another. */
function useDrawnRevision(latest: ActionDetail) {
  const [drawn, setDrawn] = useState(latest);
  const [accepted, accept] = useState(latest.action.digest);
  const follows = [accepted, drawn.action.digest].includes(latest.action.digest);
  if (follows && drawn !== latest) setDrawn(latest);
  return { detail: drawn, outdated: !follows, accept };
}

function Drawn({
  latest,
  embedded,
  onMoved,
}: Omit<ActionPanelProps, "id"> & { latest: ActionDetail }) {
  const { detail, outdated, accept } = useDrawnRevision(latest);
  const { action } = detail;
  return (
    <article className="@container mx-auto w-full max-w-[84rem] p-4 md:px-6 md:py-5">
      <div className="grid grid-cols-1 gap-x-8 gap-y-6 @5xl:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="@container flex flex-col gap-5">
          <Summary action={action} embedded={embedded} />
          <NextStep detail={detail}>
            <MoveButtons detail={detail} outdated={outdated} onAmended={accept} onMoved={onMoved} />
            {outdated && (
              <Notice
                tone="waiting"
                role="alert"
                action={
                  <Button size="sm" onClick={() => accept(latest.action.digest)}>
                    Show the new revision
                  </Button>
                }
              >
                <strong className="font-semibold">This action changed after you opened it.</strong>{" "}
                You are looking at revision {action.envelope.revision}. Take a fresh look before you
                decide.
              </Notice>
            )}
          </NextStep>
          <Controls controls={action.controls} />
          <Revision detail={detail} />
          <EnvelopeSection key={action.digest} detail={detail} />
          <Rationale text={detail.rationale} />
          {action.attempts > 0 && <InvestigationSection detail={detail} />}
        </div>
        <div className="flex flex-col gap-6">
          <Context detail={detail} />
          <History action={action} events={detail.events} />
        </div>
      </div>
    </article>
  );
}
