// The lines of a story, which hang on one thread.
import { clsx } from "clsx";
import { CircleX, UserRound, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { LongText } from "@/components/actions/values/portion";
import { withQuery } from "@/components/api/api";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { SafeText } from "@/components/ui/text/safe-text";
import type { RequestLine, SpanStep } from "@/lib/contract/runs/story";
import { formatDuration } from "../duration";
import { KINDS } from "../waterfall/looks";

interface LineProps extends ComponentProps<"li"> {
  /** What stands on the thread, and its colours. */
  mark: ReactNode;
  look?: string;
}

export function Line({ mark, look = "text-muted", className, children, ...rest }: LineProps) {
  return (
    <li {...rest} className={clsx("group flex gap-3 rounded-lg px-1.5", className)}>
      <div className="flex w-8 shrink-0 flex-col items-center">
        <span className="h-2 w-px bg-line group-first:invisible" />
        <span
          className={clsx(
            "flex h-6 min-w-6 items-center justify-center rounded-full px-1 text-[11px] font-medium [&_svg]:size-3.5",
            look,
          )}
        >
          {mark}
        </span>
        <span className="w-px flex-1 bg-line group-last:invisible" />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-1 py-2.5">{children}</div>
    </li>
  );
}

export const Offset = ({ at }: { at: number }) => (
  <span className="ml-auto text-xs whitespace-nowrap text-muted max-md:hidden">
    {formatDuration(Math.round(at))}
    <span className="sr-only"> into the run</span>
  </span>
);

export function Request({ line: { text, cut } }: { line: RequestLine }) {
  return (
    <Line mark={<UserRound />} look="bg-accent-soft text-accent">
      <p className="font-medium">The user said</p>
      {text === null ? (
        <p className="text-muted">It has been erased.</p>
      ) : (
        <blockquote className="rounded-lg bg-accent-soft px-3 py-2">
          <LongText text={text} first={800} />
          {cut && <span className="text-muted"> … The rest was not kept.</span>}
        </blockquote>
      )}
    </Line>
  );
}

const STEPS: Record<SpanStep["kind"], [icon: LucideIcon, before: string, after: string]> = {
  tool: [KINDS.tool.icon, "Called", ", with no action at the gate"],
  handoff: [KINDS.handoff.icon, "Handed over to", ""],
  tripped: [KINDS.guardrail.icon, "The guardrail", " tripped"],
  error: [CircleX, "An error in", ""],
};

export function Step({ line: { kind, id, at, name, error } }: { line: SpanStep }) {
  const [Icon, before, after] = STEPS[kind];
  const isTrouble = kind === "tripped" || kind === "error";
  return (
    <Line mark={<Icon />} look={isTrouble ? "bg-stopped-soft text-stopped" : undefined}>
      <div className="flex flex-wrap items-center gap-x-2">
        <p className="min-w-0 text-muted wrap-anywhere">
          {before}{" "}
          <Link
            href={withQuery("", { span: id })}
            className="text-ink underline decoration-line-strong underline-offset-2"
          >
            <SafeText text={name} />
          </Link>
          {after}
        </p>
        {error && kind !== "tripped" && (
          <Badge tone="stopped">
            <SafeText className="max-w-48 truncate" text={error} />
          </Badge>
        )}
        <Offset at={at} />
      </div>
    </Line>
  );
}
