import { useState } from "react";
import { Badge, StateBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Link, TitleLink } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { Tone } from "@/components/ui/tone";
import type { RunEffect } from "@/lib/contract/runs/undo";

const AT_A_TIME = 50;

const STATUSES: Record<RunEffect["status"], [label: string, Tone]> = {
  undoable: ["Can be undone", "accent"],
  unsettled: ["Has yet to end", "active"],
  queued: ["Waits its turn", "neutral"],
  undoing: ["Being undone", "active"],
  undone: ["Undone", "neutral"],
  failed: ["Undo failed", "doubt"],
  cannot: ["Cannot be undone", "stopped"],
};

export function EffectList({ label, effects }: { label: string; effects: RunEffect[] }) {
  const [shown, setShown] = useState(AT_A_TIME);
  if (effects.length === 0) return null;
  return (
    <>
      <ul aria-label={label} className="card divide-y">
        {effects.slice(0, shown).map((effect) => (
          <Effect key={effect.id} effect={effect} />
        ))}
      </ul>
      {effects.length > shown && (
        <Button size="sm" onClick={() => setShown(4 * shown)}>
          Show more of the other {formatCount(effects.length - shown)}
        </Button>
      )}
    </>
  );
}

function Effect({ effect: { id, title, status, detail, undoTool, undo } }: { effect: RunEffect }) {
  const [label, tone] = STATUSES[status];
  const note = detail ?? (undoTool && status !== "undoing" && `By ${undoTool}`);
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-3 gap-y-1 px-3 py-2">
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
        <TitleLink id={id} title={title} className="line-clamp-2 font-medium hover:underline" />
        {note && (
          <p className="text-xs text-muted">
            <SafeText text={note} />
          </p>
        )}
        {undo && (status === "undoing" || status === "failed") && (
          <p className="mt-1 flex flex-wrap items-center gap-2 text-xs">
            <Link href={`/actions/${undo.id}`} className="link">
              Open its undo
            </Link>
            <StateBadge state={undo.state} reason={undo.reason} />
          </p>
        )}
      </div>
      <Badge tone={tone}>{label}</Badge>
    </li>
  );
}
