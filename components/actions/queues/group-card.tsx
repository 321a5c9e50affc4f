import { useMemo, type ReactNode } from "react";
import { StateBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/empty";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { formatCount, plural } from "@/components/ui/text/format";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import type { ActionView } from "@/lib/contract/actions/action";
import type { ActionGroup, QueueRow } from "@/lib/contract/console/queues";
import { REASONS } from "@/lib/contract/actions/states";
import { MOVES, type PlainMove } from "../moves/moves";
import { useOpenRow } from "../use-open-row";
import { ActionRows } from "./action-rows";
import type { Decision } from "./group-dialog";
import { useRows, type GroupFilter } from "./queries";
import { Tick } from "./tick";
import { focusedRowId, useSelection } from "./use-selection";

const PREVIEW_ROWS = 5;
const PAGE_ROWS = 50;

export interface GroupProps {
  group: ActionGroup;
  view: "closed" | "preview" | "open";
  filter: GroupFilter;
  onDecide: (decision: Decision) => void;
  onOpen: () => void;
}

interface GroupCardProps extends GroupProps {
  /** Each is offered if this person may make it on one of the rows. */
  moves: PlainMove[];
  buttons?: ReactNode;
  /** What stands between the heading and the rows. */
  advice?: (actions: ActionView[]) => ReactNode;
  /** Set in an inbox. The `first` group's first row opens by itself. */
  inbox?: { first: boolean };
}

export function GroupCard(props: GroupCardProps) {
  const { group, view, onOpen } = props;
  const hasMore = view === "closed" || (view === "preview" && group.count > PREVIEW_ROWS);
  return (
    <div
      role="group"
      aria-label={withMarks(`${group.tool}: ${REASONS[group.reason].label}`)}
      className={props.inbox ? "border-b" : "card"}
    >
      {view === "closed" ? <Heading group={group}>{props.buttons}</Heading> : <Rows {...props} />}
      {hasMore && (
        <div className="flex justify-center border-t p-1">
          <Button variant="ghost" size="sm" onClick={onOpen}>
            Show all {!group.more && formatCount(group.count)}
          </Button>
        </div>
      )}
    </div>
  );
}

function Heading({ group, children }: { group: ActionGroup; children: ReactNode }) {
  return (
    <div className="flex min-h-11 flex-wrap items-center gap-x-2.5 gap-y-1.5 rounded-t-[inherit] border-b bg-sunken/60 px-3 py-1.5">
      <h3 className="font-mono font-medium wrap-anywhere">
        <SafeText text={group.tool} />
      </h3>
      <StateBadge state={group.state} reason={group.reason} />
      <span className="flex-1 text-xs whitespace-nowrap text-muted">
        {group.more && "over "}
        {plural(group.count, "action")}
      </span>
      <div className="ml-auto flex flex-wrap gap-1.5">{children}</div>
    </div>
  );
}

function Rows({ group, view, filter, onDecide, ...own }: GroupCardProps) {
  const pages = useRows(filter, view === "open" ? PAGE_ROWS : PREVIEW_ROWS);
  const rows = useMemo(() => new Map(pages.data?.map((row) => [row.action.id, row])), [pages.data]);
  const actions = useMemo(() => [...rows.values()].map(({ action }) => action), [rows]);
  const moves = own.moves.filter((move) => pages.data?.some((row) => row.moves[move] === true));
  const selection = useSelection(`${group.reason}/${group.tool}`);
  const ticked = selection.actions;
  const [selected, select] = useOpenRow(own.inbox?.first ? actions[0]?.id : undefined);

  function withFocused(run: (action: ActionView) => void) {
    const action = selection.drawn.find(({ id }) => id === focusedRowId());
    if (action && moves.length > 0) run(action);
  }
  useHotkeys({
    x: () => withFocused(selection.toggle),
    "*": () => withFocused(() => selection.toggleAll(selection.drawn)),
  });

  const tickOf = (action: ActionView) => (
    <Tick
      label={`Select ${action.title}`}
      checked={selection.has(action.id)}
      onChange={() => selection.toggle(action)}
    />
  );
  return (
    <>
      <Heading group={group}>
        {moves.map((move) => (
          <Button
            key={move}
            size="sm"
            onClick={() => onDecide({ move, filter, ticked, onSent: selection.clear })}
          >
            {MOVES[move].verb}{" "}
            {ticked.length || (group.count > 1 ? "all" : move === "cancel" && "action")}
          </Button>
        ))}
        {own.buttons}
      </Heading>
      {own.advice?.(actions)}
      <Loaded query={pages}>
        {() => (
          <ActionRows
            actions={actions}
            selection={selection}
            inbox={own.inbox && { selected, open: (id) => void select(id) }}
            whole={!pages.hasNextPage}
            note={({ detail }) => <SafeText text={detail} />}
            trailing={(action) => <Byline action={action} row={rows.get(action.id)} />}
            leading={moves.length > 0 ? tickOf : undefined}
          />
        )}
      </Loaded>
      {view === "open" && <MoreRows pages={pages} />}
    </>
  );
}

function Byline({ action, row }: { action: ActionView; row: QueueRow | undefined }) {
  const { email } = usePerson();
  const parts = [
    row?.owner && `with ${row.owner === email ? "you" : row.owner}`,
    row?.notes && plural(row.notes, "note"),
    row?.seenBy && "seen",
    action.envelope.agent,
  ];
  return (
    <span className="wrap-anywhere">
      <SafeText text={parts.filter(Boolean).join(" · ")} /> · <Time at={action.since} />
    </span>
  );
}
