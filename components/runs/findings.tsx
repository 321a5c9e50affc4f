import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import { withQuery } from "@/components/ui/api";
import { SafeText } from "@/components/ui/safe-text";
import { FINDINGS, type RunTimeline } from "@/lib/contract/runs";
import type { Outline } from "./waterfall/use-outline";

const LINK = "underline decoration-current/40 underline-offset-2 hover:decoration-current";

export function Findings({ timeline, outline }: { timeline: RunTimeline; outline: Outline }) {
  if (timeline.findings.length === 0) return null;
  const nameOf = (spanId: string) => timeline.lines.find(([id]) => id === spanId)?.[2] ?? spanId;
  return (
    <ul
      aria-label="Findings"
      className="flex max-h-48 shrink-0 flex-col gap-2 overflow-y-auto rounded-md bg-doubt-soft px-3 py-2"
    >
      {timeline.findings.map(({ kind, text, spanIds, actionIds: [actionId] }, index) => (
        <li key={index} className="flex gap-2">
          <TriangleAlert className="mt-0.5 size-4 shrink-0 text-doubt" />
          <div className="flex min-w-0 flex-wrap gap-x-3 gap-y-1 text-doubt">
            <p className="wrap-anywhere text-ink">
              <strong className="font-medium text-doubt">{FINDINGS[kind]}.</strong>{" "}
              <SafeText text={text} />
            </p>
            {spanIds.map((span) => (
              <a
                key={span}
                href={withQuery("", { span })}
                className={LINK}
                onClick={(event) => {
                  if (event.metaKey || event.ctrlKey) return;
                  event.preventDefault();
                  outline.reveal(span);
                }}
              >
                <SafeText text={nameOf(span)} />
              </a>
            ))}
            {actionId && (
              <Link prefetch={false} href={`/actions/${actionId}`} className={LINK}>
                See the action
              </Link>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
