import { clsx } from "clsx";
import { useMemo } from "react";
import { WaitingReason } from "@/components/ui/badge";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionDetail } from "@/lib/contract/console/console";
import { isGrave, type WorstPart } from "@/lib/contract/actions/worst";
import { rowsIn } from "../rows/rows";
import { HarmBadge } from "../values/harm";
import { Source } from "../values/source";
import { briefOf } from "./brief";

const MOST_PARTS = 4;
const MOST_STEPS = 3;

/** One part on a line or two. The first of several is never cut short. */
function PartLine({ part, isFirst }: { part: WorstPart; isFirst?: boolean }) {
  const { label, text, harm, why } = part;
  return (
    <span className={clsx("wrap-anywhere", isFirst ? "block" : "line-clamp-2")}>
      <SafeText className="mr-2 text-xs text-muted" text={label} />
      <span className={clsx("mr-2 font-mono text-xs", isFirst && "font-semibold")}>
        <Source text={text} />
      </span>
      <HarmBadge harm={harm} />
      {why && (isFirst || !harm) && (
        <span className="text-xs text-muted">
          {" "}
          <SafeText text={why} />
        </span>
      )}
    </span>
  );
}

const worthALine = (parts: WorstPart[]) =>
  parts
    .filter((part, index) => index === 0 || !part.harm || isGrave(part))
    .slice(0, parts.every(({ harm }) => harm) ? MOST_STEPS : MOST_PARTS);

/** Stands right above Approve wherever the call itself is not all in view. */
export function InBrief({ detail, counts }: { detail: ActionDetail; counts: boolean }) {
  const { action, show, target } = detail;
  const { envelope } = action;
  const { parts, sizes } = useMemo(
    () => briefOf({ envelope, show }, rowsIn(target)),
    [envelope, show, target],
  );
  if (parts.length === 0 && !counts) return null;
  return (
    <div role="group" aria-label="In brief" className="flex flex-col gap-1">
      {worthALine(parts).map((part, index) => (
        <PartLine key={index} part={part} isFirst={index === 0} />
      ))}
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted empty:hidden">
        <WaitingReason reason={action.reason} />
        {sizes.length > 0 && <SafeText text={`In all: ${sizes.join(" · ")}`} />}
      </p>
    </div>
  );
}
