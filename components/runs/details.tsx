import { ArrowRight, X } from "lucide-react";
import type { ReactNode } from "react";
import { ObservedBadge } from "@/components/observing/marks";
import { withQuery } from "@/components/api/api";
import { ImpactBadge, StateBadge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Facts } from "@/components/ui/facts";
import { CopyButton } from "@/components/ui/text/code";
import { Loaded } from "@/components/ui/empty";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { useOpenPage } from "@/components/ui/use-open-page";
import type { PlacedAction, RunTimeline, SpanLine, SpanView } from "@/lib/contract/runs/runs";
import { formatDuration } from "./duration";
import { runPath, useSpan } from "./queries";
import { formatUsage } from "./tokens";
import { PHASES } from "./waterfall/looks";
import type { Row } from "./waterfall/rows";

const STATUSES = { open: "Open: it has not ended", ok: "Ended", error: "Error" };

interface DetailsProps {
  timeline: RunTimeline;
  row: Row;
  onClose: () => void;
}

export function Details({ timeline: { run, actions }, row, onClose }: DetailsProps) {
  const openPage = useOpenPage();
  const own = "placed" in row ? [row.placed] : actions.filter(({ spanId }) => spanId === row.id);
  const [first] = own;
  useHotkeys({
    Escape: onClose,
    Enter: first && (() => openPage(`/actions/${first.action.id}`)),
  });
  const query = "line" in row ? { span: row.id } : { action: row.id };

  return (
    <section
      aria-label="Details"
      tabIndex={0}
      className="card flex shrink-0 flex-col gap-3 overflow-y-auto p-3 max-lg:h-2/5 lg:w-80"
    >
      <div className="flex items-start">
        <h2 className="min-w-0 flex-1 pt-1 font-semibold wrap-anywhere">
          <SafeText text={"line" in row ? row.line[2] : "Action"} />
        </h2>
        <CopyButton
          key={row.id}
          label="the link"
          text={location.origin + withQuery(runPath(run.traceId), query)}
        />
        <Button variant="ghost" size="sm" aria-label="Close the details" onClick={onClose}>
          <X />
        </Button>
      </div>
      {own.map((placed) => (
        <ActionCard key={placed.action.id} placed={placed} />
      ))}
      {"line" in row && <SpanFacts traceId={run.traceId} line={row.line} />}
    </section>
  );
}

function ActionCard({ placed: { action, phases, decisions } }: { placed: PlacedAction }) {
  const steps = [
    ...decisions.map(({ at, text }) => ({ at, text, took: "" })),
    ...phases.map(({ kind, start, end }) => ({
      at: start,
      text: PHASES[kind].label,
      took: end === null ? "now" : formatDuration(end - start),
    })),
  ].sort((a, b) => a.at - b.at);
  return (
    <div className="flex flex-col gap-2 rounded-md border p-2.5 wrap-anywhere">
      <p className="font-medium">
        <TitleText text={action.title} />
      </p>
      <div className="flex flex-wrap gap-1">
        <StateBadge state={action.state} reason={action.reason} />
        <ImpactBadge impact={action.envelope.impact} />
        <ObservedBadge observed={action.observed} />
      </div>
      <p className="text-muted">
        <SafeText text={action.detail} />
      </p>
      <ol className="text-xs leading-5 empty:hidden">
        {steps.map(({ text, took }, index) => (
          <li key={index} className="flex justify-between gap-2">
            <SafeText text={text} />
            <span className="whitespace-nowrap text-muted">{took}</span>
          </li>
        ))}
      </ol>
      <ButtonLink size="sm" href={`/actions/${action.id}`}>
        Open the action <ArrowRight />
      </ButtonLink>
    </div>
  );
}

function SpanFacts({
  traceId,
  line: [id, , , , , start, end],
}: {
  traceId: string;
  line: SpanLine;
}) {
  const factsOf = (span: SpanView) => ({
    Kind: span.kind,
    Status: span.tripped ? "Tripped" : span.paused ? "Paused its graph" : STATUSES[span.status],
    Started: <time title={span.startedAt}>{formatDuration(start)} into the run</time>,
    Took: end !== null && formatDuration(end - start),
    "Error type": span.errorType,
    Model: span.model,
    Tokens: span.usage && formatUsage(span.usage),
    "Prompt version": span.promptVersion,
    From: span.handoff?.from,
    To: span.handoff?.to,
    Task: span.taskId,
  });
  const valuesOf = ({ attributes }: SpanView) =>
    Object.entries({ "Span id": id, ...attributes }).map(([name, value]): [string, ReactNode] => [
      name,
      <span key={name} className="font-mono text-xs whitespace-pre-wrap">
        <SafeText text={typeof value === "string" ? value : JSON.stringify(value, null, 2)} />
      </span>,
    ]);
  return (
    <Loaded query={useSpan(traceId, id)}>
      {(span) => (
        <>
          <Facts facts={factsOf(span)} className="grid grid-cols-2 gap-2" />
          <Facts facts={Object.fromEntries(valuesOf(span))} className="flex flex-col gap-2" />
          {!span.attributes && (
            <p className="text-xs text-muted">
              Prompts, tool input and output, and error text are stored only if the policy lists
              them under <code>traces.keep</code>.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
