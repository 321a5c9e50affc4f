import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { AllClear, Loaded } from "@/components/ui/empty";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { SafeText } from "@/components/ui/safe-text";
import { useCursor } from "@/components/ui/use-cursor";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import type { ActionView } from "@/lib/contract/action";
import type { ApprovalRow } from "@/lib/contract/console";
import { BatchDialog } from "../moves/batch-dialog";
import type { PlainMove } from "../moves/moves";
import { useApprovals } from "../queries";
import { focusedRowId, useSelection } from "../queues/use-selection";
import { BatchTable } from "./batch-table";

export function BatchReview({ tool, onLeave }: { tool: string; onLeave: () => void }) {
  const pages = useApprovals({ mine: true, tool });
  return (
    <Page
      title={
        <>
          Review{" "}
          <span className="font-mono">
            <SafeText text={tool} />
          </span>{" "}
          together
        </>
      }
      description="The waiting actions of this tool that you may approve. Each gets a review of its own."
      actions={
        <Button onClick={onLeave}>
          <ArrowLeft />
          Back to approvals
        </Button>
      }
    >
      <Loaded query={pages}>{(rows) => <Batch latest={rows} hasMore={pages.hasNextPage} />}</Loaded>
    </Page>
  );
}

const actionsOf = (rows: ApprovalRow[]) => rows.map((row) => row.action);

/** The table is a snapshot: nothing in it changes until its reader asks, or has sent a decision. */
function Batch({ latest, hasMore }: { latest: ApprovalRow[]; hasMore: boolean }) {
  const [drawn, setDrawn] = useState(() => actionsOf(latest));
  const [move, setMove] = useState<PlainMove | null>(null);
  const selection = useSelection();
  const digests = new Map(latest.map(({ action }) => [action.id, action.digest]));
  const drawnDigests = new Set(drawn.map((action) => action.digest));
  const unseen = latest.filter(({ action }) => !drawnDigests.has(action.digest)).length;

  function objection({ id, digest }: ActionView) {
    if (!digests.has(id)) return "It no longer waits for your approval.";
    return digests.get(id) === digest ? undefined : "It changed after you opened this table.";
  }
  const current = drawn.filter((action) => !objection(action));
  if (
    current.length === 0 &&
    move === null &&
    selection.actions.length === 0 &&
    drawn.length + unseen > 0
  ) {
    setDrawn(actionsOf(latest));
  }

  function redraw() {
    selection.clear();
    setDrawn(actionsOf(latest));
  }

  function toggleFocused() {
    const action = drawn.find(({ id }) => id === focusedRowId());
    if (action) selection.toggle(action);
  }

  const count = selection.actions.length;
  const start = (move: PlainMove) => () => count > 0 && setMove(move);
  useCursor();
  useHotkeys({
    x: toggleFocused,
    "*": () => selection.toggleAll(current),
    a: start("approve"),
    r: start("reject"),
  });

  if (drawn.length === 0) return <AllClear>No action of this tool needs your decision.</AllClear>;
  return (
    <>
      <BatchTable actions={drawn} current={current} selection={selection} objection={objection} />
      {hasMore && <Notice>More are waiting. They follow once you have decided these.</Notice>}
      <div className="card sticky bottom-3 flex flex-wrap items-center gap-2 p-2 pl-3 shadow-lg">
        <p role="status" className="font-medium">
          {formatCount(count)} of {formatCount(drawn.length)} selected
        </p>
        {unseen > 0 && (
          <Button size="sm" onClick={redraw}>
            {formatCount(unseen)} new or changed
          </Button>
        )}
        <div className="ml-auto flex gap-2">
          <Button variant="ghost" disabled={count === 0} onClick={start("cancel")}>
            Cancel actions
          </Button>
          <Button variant="danger" shortcut="r" disabled={count === 0} onClick={start("reject")}>
            Reject
          </Button>
          <Button variant="primary" shortcut="a" disabled={count === 0} onClick={start("approve")}>
            Approve
          </Button>
        </div>
      </div>
      {move && (
        <BatchDialog
          move={move}
          actions={selection.actions}
          objection={objection}
          onClose={(sent) => {
            setMove(null);
            if (sent) redraw();
          }}
        />
      )}
    </>
  );
}
