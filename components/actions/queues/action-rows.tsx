import { clsx } from "clsx";
import type { MouseEvent, ReactNode } from "react";
import { ObservedBadge } from "@/components/observing/marks";
import { Link } from "@/components/ui/link";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { NewRows, useStableList } from "@/components/ui/lists/use-stable-list";
import type { ActionView } from "@/lib/contract/actions/action";
import { useTickable, type Selection } from "./use-selection";

const idOf = (action: ActionView) => action.id;

/** Who called what, on which resource, and what stood in for a review. */
export function Origin({ action: { envelope, allowance, prompt } }: { action: ActionView }) {
  const covered = allowance
    ? `allowance from ${allowance.givenBy}`
    : prompt && "left to the terminal";
  return (
    <SafeText
      text={[envelope.agent, envelope.tool, envelope.resource, covered].filter(Boolean).join(" · ")}
    />
  );
}

interface ActionRowsProps {
  actions: ActionView[];
  /** The line under the title. */
  note: (action: ActionView) => ReactNode;
  trailing?: (action: ActionView) => ReactNode;
  leading?: (action: ActionView) => ReactNode;
  grows?: boolean;
  /** No further page follows, so a row that is missing has left. */
  whole?: boolean;
  selection?: Selection;
  empty?: ReactNode;
  /** In an inbox, a row opens beside the list. */
  inbox?: { selected: string | null; open: (id: string) => void };
}

/** A live list of links to actions. */
export function ActionRows({
  actions,
  note,
  trailing,
  leading,
  grows,
  whole,
  selection,
  empty,
  inbox,
}: ActionRowsProps) {
  const list = useStableList(actions, idOf, {
    grows,
    whole,
    pinned: ({ id }) => selection?.has(id) ?? false,
  });
  useTickable(
    selection,
    list.rows.filter((row) => !row.gone).map((row) => row.item),
  );
  if (list.rows.length === 0) return empty;

  /** Enter on the open row, or a click that asks for another tab, follows the link. */
  function openInPlace(event: MouseEvent, id: string) {
    const isPlain = !event.metaKey && !event.ctrlKey && !event.shiftKey;
    if (!inbox || !isPlain || (event.detail === 0 && id === inbox.selected)) return;
    event.preventDefault();
    inbox.open(id);
  }
  return (
    <div data-stable>
      <NewRows {...list} />
      <ul className="divide-y">
        {list.rows.map(({ item: action, gone }) => (
          <li
            key={action.id}
            className={clsx(
              "flex items-center has-focus-visible:bg-accent-soft",
              action.id === inbox?.selected ? "bg-accent-soft" : "hover:bg-sunken/60",
            )}
          >
            {leading?.(action)}
            <Link
              data-row={action.id}
              href={`/actions/${action.id}`}
              aria-current={inbox && action.id === inbox.selected}
              onClick={(event) => openInPlace(event, action.id)}
              className="flex min-w-0 flex-1 scroll-my-16 flex-wrap items-center gap-x-4 gap-y-1 px-3 py-2 -outline-offset-2"
            >
              <span className="min-w-0 flex-1 basis-60">
                <span
                  className={clsx("block truncate font-medium", gone && "text-muted line-through")}
                >
                  <TitleText text={action.title} />
                </span>
                <span className="line-clamp-2 text-xs text-muted wrap-anywhere">
                  {note(action)}
                </span>
              </span>
              <ObservedBadge observed={action.observed} />
              {trailing && (
                <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
                  {trailing(action)}
                </span>
              )}
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}
