import { useRef } from "react";
import { Loaded } from "@/components/ui/empty";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { Tabs } from "@/components/ui/tabs";
import { LiveAllowances } from "../../allowances/live-count";
import type { PlainMove } from "../moves/moves";
import { useApprovals } from "../queries";
import { EmptyQueue } from "../queues/empty-queue";
import { Split } from "../split";
import { InboxRows, type InboxCursor } from "./inbox-rows";

const TABS = [
  { value: "all", label: "All" },
  { value: "mine", label: "Mine" },
] as const;

const DECISIONS: PlainMove[] = ["approve", "reject", "cancel"];

interface InboxProps {
  mine: boolean;
  /** Without it, the page is only ever the person's own. */
  onMine?: (mine: boolean) => void;
  onBatch: (tool: string) => void;
}

export function Inbox({ mine, onMine, onBatch }: InboxProps) {
  const pages = useApprovals({ mine });
  const cursor = useRef<InboxCursor>(null);
  const empty = (
    <EmptyQueue>{mine ? "Nothing needs your decision." : "Nothing needs a decision."}</EmptyQueue>
  );

  const tabs = onMine && (
    <Tabs
      label="Whose approvals"
      tabs={TABS}
      value={mine ? "mine" : "all"}
      onChange={(tab) => onMine(tab === "mine")}
    />
  );
  return (
    <Split
      title={onMine ? "Approvals" : "Your calls"}
      tools={tabs}
      isEmpty={pages.data?.length === 0}
      decisions={DECISIONS}
      advance={() => cursor.current?.advance()}
    >
      <Loaded query={pages}>
        {(rows) => (
          <InboxRows
            key={String(mine)}
            ref={cursor}
            rows={rows}
            whole={!pages.hasNextPage}
            empty={empty}
            onBatch={onBatch}
          >
            <MoreRows pages={pages} />
          </InboxRows>
        )}
      </Loaded>
      <LiveAllowances />
    </Split>
  );
}
