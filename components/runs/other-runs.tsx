import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import type { RunOverview } from "@/lib/contract/runs/runs";
import { runPath } from "./queries";

/** Where the rest of the story is, if it goes under another trace id. */
export function OtherRuns({
  overview: { resumes, resumedIn, session },
}: {
  overview: RunOverview;
}) {
  const kinds: [text: string, traceIds: string[]][] = [
    ["It resumes a call that was first made in", resumes],
    ["A call of it was resumed in", resumedIn],
    ["The calls that its hook gated are in the run of its session,", session ? [session] : []],
  ];
  return kinds
    .filter(([, traceIds]) => traceIds.length > 0)
    .map(([text, traceIds]) => (
      <Notice key={text}>
        {text}
        {traceIds.map((id) => (
          <Link key={id} href={runPath(id)} className="link ml-1.5 font-mono text-xs wrap-anywhere">
            <SafeText text={id} />
          </Link>
        ))}
      </Notice>
    ));
}
