import { clsx } from "clsx";
import { Table2 } from "lucide-react";
import { useEffect, useImperativeHandle, useMemo, useRef, type ReactNode, type Ref } from "react";
import { Badge, ImpactBadge, WaitingReason } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Time, useClock } from "@/components/ui/text/time";
import { TitleText } from "@/components/ui/text/title-text";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { useOpenPage } from "@/components/ui/use-open-page";
import { NewRows, useStableList } from "@/components/ui/lists/use-stable-list";
import type { ApprovalRow } from "@/lib/contract/console/console";
import { Origin } from "../queues/action-rows";
import { isSplit, useOpenRow } from "../use-open-row";
import { HarmBadge } from "../values/harm";
import { WorstLine, worstOf } from "../views/worst-line";

const URGENT_MS = 5 * 60_000;

const reveal = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

export interface InboxCursor {
  /** Selects the next action that this person may approve, if there is one and the list is in view. */
  advance: () => void;
}

interface InboxRowsProps {
  ref: Ref<InboxCursor>;
  rows: ApprovalRow[];
  /** No further page follows. */
  whole: boolean;
  empty: ReactNode;
  onBatch: (tool: string) => void;
  children: ReactNode;
}

export function InboxRows({ ref, rows, whole, empty, onBatch, children }: InboxRowsProps) {
  const openPage = useOpenPage();
  const list = useStableList(rows, (row) => row.action.id, { whole });
  const [selected, select] = useOpenRow(list.rows.find((row) => !row.gone)?.id);
  const present = list.rows.filter((row) => !row.gone || row.id === selected);
  const at = present.findIndex((row) => row.id === selected);
  const tool = (present[at] ?? present[0])?.item.action.envelope.tool;
  const similar = rows.filter(
    ({ action, approve, hasRows }) => approve === true && !hasRows && action.envelope.tool === tool,
  ).length;
  const goTo = (row?: { id: string }) => row && void select(row.id, { history: "replace" });

  const open = () => selected && openPage(`/actions/${encodeURIComponent(selected)}`);

  // The focus goes with the selection, or Enter would press the row or button that was last clicked.
  const listBox = useRef<HTMLUListElement>(null);
  const focusRow = (selector: string) =>
    listBox.current?.querySelector<HTMLElement>(selector)?.focus();
  function step(row?: { id: string }) {
    goTo(row);
    if (row) focusRow(`[data-id="${row.id}"] button`);
  }
  useEffect(() => {
    if (listBox.current?.contains(document.activeElement)) focusRow("[aria-current=true]");
  }, [selected]);

  useImperativeHandle(ref, () => ({
    advance() {
      const others = [...present.slice(at + 1), ...present.slice(0, Math.max(0, at))];
      if (isSplit()) goTo(others.find((row) => row.item.approve === true));
    },
  }));

  useHotkeys({
    j: () => step(present[at + 1]),
    k: () => step(present[Math.max(0, at - 1)]),
    Enter: open,
    b: () => tool && onBatch(tool),
  });

  if (list.rows.length === 0) return <div className="flex-1">{empty}</div>;
  return (
    <>
      <div data-stable className="relative min-h-0 flex-1 overflow-y-auto">
        <NewRows {...list} />
        <ul ref={listBox} aria-label="Awaiting approval" className="divide-y border-b">
          {list.rows.map(({ id, item, gone }) => (
            <li key={id} data-id={id} ref={id === selected ? reveal : undefined}>
              <Row
                {...item}
                gone={gone}
                current={id === selected}
                onClick={(byKey) => (byKey && id === selected ? open() : void select(id))}
              />
            </li>
          ))}
        </ul>
        {children}
      </div>
      {tool && similar > 1 && (
        <div className="border-t p-2">
          <Button className="w-full" shortcut="b" onClick={() => onBatch(tool)}>
            <Table2 />
            Review {whole ? similar : `${similar}+`} similar actions together
          </Button>
        </div>
      )}
    </>
  );
}

function Row({
  action,
  approve,
  show,
  gone,
  current,
  onClick,
}: ApprovalRow & { gone: boolean; current: boolean; onClick: (byKey: boolean) => void }) {
  const { envelope, approval, reason } = action;
  const worst = useMemo(() => worstOf(action, show), [action, show]);
  const urgent = useClock((now) => Date.parse(envelope.deadline) - now < URGENT_MS);
  return (
    <button
      type="button"
      aria-current={current}
      onClick={(event) => onClick(event.detail === 0)}
      className={clsx(
        "flex w-full flex-col gap-1 border-l-2 py-2.5 pr-4 pl-3.5 text-left -outline-offset-2",
        current ? "border-accent bg-accent-soft" : "border-transparent hover:bg-sunken/60",
      )}
    >
      <span className="flex w-full items-baseline justify-between gap-3">
        <span
          className={clsx(
            "line-clamp-2 font-medium wrap-anywhere",
            gone && "text-muted line-through",
          )}
        >
          <TitleText text={action.title} />
        </span>
        <span
          className={clsx("shrink-0 text-xs", urgent ? "font-medium text-stopped" : "text-muted")}
        >
          <Time at={envelope.deadline} as="left" />
        </span>
      </span>
      <WorstLine title={action.title} part={worst} />
      <span className="w-full truncate text-xs text-muted">
        <Origin action={action} />
      </span>
      <span className="flex flex-wrap gap-1.5">
        <ImpactBadge impact={envelope.impact} />
        {envelope.impact !== "destructive" && <HarmBadge harm={worst?.harm} />}
        <WaitingReason reason={reason} />
        {action.flags.includes("amended") && <Badge tone="waiting">Amended</Badge>}
        {approval && approval.quorum > 1 && (
          <Badge tone="accent">
            {approval.approvals} of {approval.quorum}
          </Badge>
        )}
        {approve !== true && <Badge>Waits for others</Badge>}
      </span>
    </button>
  );
}
