import { CircleX, TriangleAlert } from "lucide-react";
import { withQuery } from "@/components/api/api";
import { Link } from "@/components/ui/link";
import { formatCount, plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { FINDINGS, type RunOverview } from "@/lib/contract/runs/runs";

const LINK = "underline decoration-current/40 underline-offset-2 hover:decoration-current";

interface Props {
  overview: RunOverview;
  /** Opens the waterfall at a span, or with a search. */
  onOpen: (at: { span: string } | { q: string }) => void;
}

function SpanLink({ span, overview, onOpen }: Props & { span: string }) {
  return (
    <a
      href={withQuery("", { span })}
      className={`${LINK} max-w-full truncate`}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey) return;
        event.preventDefault();
        onOpen({ span });
      }}
    >
      <SafeText text={overview.spanLabels[span] ?? span} />
    </a>
  );
}

export function Findings(props: Props) {
  const { findings } = props.overview;
  if (findings.length === 0) return null;
  return (
    <ul
      aria-label="Findings"
      className="flex max-h-48 shrink-0 flex-col gap-2 overflow-y-auto rounded-md bg-doubt-soft px-3 py-2"
    >
      {findings.map(({ kind, text, spanIds, actionIds: [actionId] }, index) => (
        <li key={index} className="flex gap-2">
          <TriangleAlert className="mt-0.5 size-4 shrink-0 text-doubt" />
          <div className="flex min-w-0 flex-wrap gap-x-3 gap-y-1 text-doubt">
            <p className="wrap-anywhere text-ink">
              <strong className="font-medium text-doubt">{FINDINGS[kind]}.</strong>{" "}
              <SafeText text={text} />
            </p>
            {spanIds.map((span) => (
              <SpanLink key={span} span={span} {...props} />
            ))}
            {actionId && (
              <Link href={`/actions/${actionId}`} className={LINK}>
                See the action
              </Link>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** The spans in which the run's errors began. */
export function Errors(props: Props) {
  const { run, errorSpanIds } = props.overview;
  if (run.errorCount === 0) return null;
  const more = run.errorCount - errorSpanIds.length;
  return (
    <nav aria-label="Errors" className="flex flex-wrap items-center gap-x-3 gap-y-1 text-stopped">
      <strong className="flex items-center gap-2 font-medium">
        <CircleX className="size-4" />
        {plural(run.errorCount, "error")}
      </strong>
      {errorSpanIds.map((span) => (
        <SpanLink key={span} span={span} {...props} />
      ))}
      {more > 0 && (
        <button type="button" className={LINK} onClick={() => props.onOpen({ q: "error" })}>
          and {formatCount(more)} more
        </button>
      )}
    </nav>
  );
}
