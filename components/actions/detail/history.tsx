import { Waypoints } from "lucide-react";
import { withQuery } from "@/components/ui/api";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/safe-text";
import { Time } from "@/components/ui/time";
import type { ActionView, EventView } from "@/lib/contract/action";
import { LongText, Portion } from "../values/portion";

/** Newest first, with a run of identical events, such as rechecks, as one line. */
function linesOf(events: EventView[]) {
  const lines: (EventView & { times: number })[] = [];
  for (const event of events.toReversed()) {
    const last = lines.at(-1);
    if (last?.text === event.text && last.actor === event.actor) last.times++;
    else lines.push({ ...event, times: 1 });
  }
  return lines;
}

export function History({
  action: { run, policyVersion },
  events,
}: {
  action: ActionView;
  events: EventView[];
}) {
  const runLink = run && (
    <ButtonLink
      size="sm"
      href={withQuery(`/runs/${encodeURIComponent(run.traceId)}`, { span: run.spanId })}
    >
      <Waypoints />
      Open in its run
    </ButtonLink>
  );
  return (
    <Section
      title="History"
      description={policyVersion !== null && `Policy version ${policyVersion}`}
      actions={runLink}
    >
      <Portion items={linesOf(events)} noun="event" first={12}>
        {(shown) => (
          <ol className="ml-1">
            {shown.map(({ seq, text, actor, at, times }) => (
              <li
                key={seq}
                className="relative border-l pb-3 pl-4 last:border-transparent last:pb-0"
              >
                <span className="absolute top-1.5 -left-1 size-[7px] rounded-full bg-line-strong" />
                <p>
                  <LongText text={text} first={400} />
                </p>
                <p className="text-xs text-muted wrap-anywhere">
                  <SafeText text={actor.replace(/^person:/, "").replace(":", " ")} /> ·{" "}
                  <Time at={at} />
                  {times > 1 && ` · ${times} times`}
                </p>
              </li>
            ))}
          </ol>
        )}
      </Portion>
    </Section>
  );
}
