import { ArrowLeft } from "lucide-react";
import { useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { AllClear, Loaded } from "@/components/ui/empty";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { formatCount, plural } from "@/components/ui/text/format";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { useCursor } from "@/components/ui/lists/use-cursor";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import type { ActionView } from "@/lib/contract/actions/action";
import type { ApprovalRow } from "@/lib/contract/console/console";
import { BatchDialog } from "../moves/batch-dialog";
import { changeOf } from "../moves/changed-meanwhile";
import type { PlainMove } from "../moves/moves";
import { useApprovals } from "../queries";
import { focusedRowId, useSelection, useTickable } from "../queues/use-selection";
import { fitsIn } from "../values/size";
import { BatchBrief, BatchLine } from "./batch-brief";
import { BatchTable } from "./batch-table";
import { worstFirst, type Ranked } from "./standing-out";

export function BatchReview({ tool, onLeave }: { tool: string; onLeave: () => void }) {
  const pages = useApprovals({ mine: true, tool });
  return (
    <Page
      title={
        <>
          Review <SafeText className="font-mono" text={tool} /> together
        </>
      }
      description="The waiting actions of this tool that you may approve, worst first. Each gets a review of its own."
      actions={
        <Button onClick={onLeave}>
          <ArrowLeft />
          Back to approvals
        </Button>
      }
    >
      <Loaded query={pages}>{(rows) => <Batch tool={tool} latest={rows} pages={pages} />}</Loaded>
    </Page>
  );
}

/** A table draws every call whole, so one that is longer than this, or has rows of its own, is left to its own page. */
const fitsTable = ({ action: { envelope }, hasRows }: ApprovalRow) =>
  !hasRows && fitsIn(500, [envelope.args, envelope.context ?? null]);

const actionsOf = (rows: ApprovalRow[]) =>
  rows.filter(fitsTable).map(({ action, show }) => ({ ...action, show }));

const versionOf = ({ digest, reason }: ActionView) => `${digest} ${reason}`;

interface BatchProps {
  tool: string;
  latest: ApprovalRow[];
  pages: ReturnType<typeof useApprovals>;
}

/** The table is a snapshot: nothing in it changes until its reader asks, or has sent a decision. */
function Batch({ tool, latest, pages }: BatchProps) {
  const [drawn, setDrawn] = useState(() => worstFirst(actionsOf(latest)));
  const [decision, setDecision] = useState<{ move: PlainMove; actions: Ranked[] } | null>(null);
  const selection = useSelection(`approvals/${tool}`);
  const waiting = new Map(latest.map(({ action }) => [action.id, action]));
  const drawnVersions = new Set(drawn.map(versionOf));
  const fitting = useMemo(() => latest.filter(fitsTable), [latest]);
  const tooLong = latest.length - fitting.length;
  const unseen = fitting.filter(({ action }) => !drawnVersions.has(versionOf(action))).length;

  /** The queue is in order of deadline, so one that sorts after the last row may be on the next page. */
  const isOffPage = ({ id, envelope }: ActionView) =>
    !waiting.has(id) &&
    pages.hasNextPage &&
    envelope.deadline >= (latest.at(-1)?.action.envelope.deadline ?? "");

  function objection(action: ActionView) {
    if (isOffPage(action)) return undefined;
    const now = waiting.get(action.id);
    return now ? changeOf("approve", action, now) : "It no longer waits for your approval.";
  }
  const current = drawn.filter((action) => !objection(action));
  useTickable(selection, current);
  if (current.length === 0 && !decision && drawn.length + unseen > 0)
    setDrawn(worstFirst(actionsOf(latest)));

  function redraw(rows: ApprovalRow[], kept: ActionView[]) {
    const ids = new Set(rows.map(({ action }) => action.id));
    const stays = ({ id }: ActionView) => !ids.has(id) && kept.some((one) => one.id === id);
    setDrawn(worstFirst([...actionsOf(rows), ...drawn.filter(stays)]));
  }
  const showMore = async () =>
    redraw((await pages.fetchNextPage()).data ?? latest, selection.actions);

  function toggleFocused() {
    const action = current.find(({ id }) => id === focusedRowId());
    if (action) selection.toggle(action);
  }

  const struck = drawn.filter(objection).length;
  const selected = drawn.filter(({ id }) => selection.has(id));
  const count = selected.length;
  const start = (move: PlainMove) => () => count > 0 && setDecision({ move, actions: selected });
  useCursor();
  useHotkeys({
    x: toggleFocused,
    "*": () => selection.toggleAll(current),
    a: start("approve"),
    r: start("reject"),
  });

  const leftOut = tooLong > 0 && (
    <Notice>
      {plural(tooLong, "action is", "actions are")} too long for a table. Review{" "}
      {tooLong === 1 ? "it" : "them"} from Approvals.
    </Notice>
  );
  if (drawn.length === 0 && !pages.hasNextPage)
    return leftOut || <AllClear>No action of this tool needs your decision.</AllClear>;
  return (
    <>
      {leftOut}
      <BatchTable actions={drawn} current={current} selection={selection} objection={objection} />
      <MoreRows pages={{ ...pages, fetchNextPage: showMore }} />
      <div className="card sticky bottom-0 flex flex-wrap items-center gap-2 p-2 pl-3 shadow-lg">
        <BatchBrief actions={selected} />
        <p role="status" className="font-medium">
          {formatCount(count)} of {formatCount(drawn.length)} selected
        </p>
        {struck > 0 && (
          <p className="text-muted">
            {formatCount(struck)} struck through: changed, or not waiting for you
          </p>
        )}
        {unseen > 0 && (
          <Button size="sm" onClick={() => redraw(latest, selection.actions)}>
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
      {decision && (
        <BatchDialog
          {...decision}
          objection={objection}
          line={(action) => <BatchLine action={action} />}
          brief={(actions, inView) => <BatchBrief actions={actions} inView={inView} />}
          onClose={(sent) => {
            setDecision(null);
            if (!sent) return;
            selection.clear();
            redraw(latest, []);
          }}
        />
      )}
    </>
  );
}
