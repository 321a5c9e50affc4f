import { Undo2 } from "lucide-react";
import { withQuery } from "@/components/api/api";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { formatCount, plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import type { Tone } from "@/components/ui/tone";
import type { EffectGroup, RunStory } from "@/lib/contract/runs/story";
import { useShowsUndo } from "../undo/queries";

const EFFECTS: Record<EffectGroup["effect"], [label: string, tone: Tone]> = {
  differs: ["Not as promised", "doubt"],
  unknown: ["Unknown", "doubt"],
  reported: ["Only reported", "neutral"],
  confirmed: ["Confirmed", "good"],
  reverted: ["Undone", "neutral"],
};

/** What the run has changed, worst first, and what it has tried besides. */
export function Effects({ story }: { story: RunStory }) {
  const { run, effectGroups, moreEffects, waiting, stopped, session } = story;
  const isListedAbove = useShowsUndo(run.traceId);
  if (session || isListedAbove) return null;
  const besides = [
    waiting > 0 && `${plural(waiting, "call awaits", "calls await")} approval.`,
    stopped > 0 && `${plural(stopped, "call was", "calls were")} stopped.`,
  ].filter(Boolean);
  return (
    <Section title="Effects">
      <ul className="card divide-y empty:hidden">
        {effectGroups.map((group) => (
          <Group key={group.first.id} group={group} traceId={run.traceId} />
        ))}
      </ul>
      <p className="text-muted empty:hidden">
        {[
          effectGroups.length === 0 && "It has changed nothing through the gate.",
          moreEffects > 0 && `It has ${plural(moreEffects, "more effect")}.`,
          ...besides,
        ]
          .filter(Boolean)
          .join(" ")}
      </p>
    </Section>
  );
}

function Group({ group, traceId }: { group: EffectGroup; traceId: string }) {
  const { tool, effect, undoable, count, first } = group;
  const [label, tone] = EFFECTS[effect];
  const href = count > 1 ? withQuery("/actions", { traceId, tool }) : `/actions/${first.id}`;
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-0.5 px-3 py-1.5">
      <Link href={href} className="min-w-0 flex-1 basis-56 truncate hover:underline">
        {count > 1 ? (
          <>
            {formatCount(count)} calls of <SafeText className="font-mono" text={tool} />
          </>
        ) : (
          <TitleText text={first.title} />
        )}
      </Link>
      {effect !== "reverted" && (
        <span className="flex items-center gap-1 text-xs text-muted">
          {undoable && <Undo2 className="size-3" />}
          {undoable ? "Can be undone" : "No undo"}
        </span>
      )}
      <Badge tone={tone}>{label}</Badge>
    </li>
  );
}
