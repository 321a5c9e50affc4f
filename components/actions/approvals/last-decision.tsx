import { StateBadge } from "@/components/ui/badge";
import { TitleLink } from "@/components/ui/link";
import { MOVES, type PlainMove } from "../moves/moves";
import { useActionDetail } from "../queries";

/** Follows the action just decided, while its reviewer reads the next one. */
export function LastDecision({ id, move }: { id: string; move: PlainMove }) {
  const action = useActionDetail(id).data?.action;
  return (
    <div
      role="status"
      aria-label="Your last decision"
      className="h-16 shrink-0 border-t bg-canvas px-4 py-2.5"
    >
      {action && (
        <>
          <p className="flex items-center justify-between gap-2 text-xs text-muted">
            You {MOVES[move].done.toLowerCase()}
            <StateBadge state={action.state} reason={action.reason} />
          </p>
          <TitleLink id={id} title={action.title} className="link block truncate leading-6" />
        </>
      )}
    </div>
  );
}
