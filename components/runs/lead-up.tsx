// An action's run, as the action's page shows it.
import { Stamp, Waypoints } from "lucide-react";
import { ObservedIcon } from "@/components/observing/marks";
import { withQuery } from "@/components/api/api";
import { Badge, StateBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { plural } from "@/components/ui/text/format";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import type { ActionView } from "@/lib/contract/actions/action";
import type { Step } from "@/lib/contract/runs/runs";
import { formatDuration } from "./duration";
import { callPath, runPath, useLeadUp } from "./queries";
import { isUnseen, SHARED_RUN } from "./unseen-run";
import { KINDS } from "./waterfall/looks";

interface Props {
  action: ActionView;
}

const NAMES = new Intl.ListFormat("en");

/** Belongs above the buttons. It draws nothing unless a guardrail tripped before the action ran. */
export function TripwireWarning({ action }: Props) {
  const { data } = useLeadUp(action);
  const last = data?.tripped.at(-1);
  if (!data || !last) return null;
  const names = [...new Set(data.tripped.map(({ name }) => name))];
  const link = (
    <ButtonLink size="sm" href={withQuery(runPath(data.run.traceId), { span: last.id })}>
      See it in the run
    </ButtonLink>
  );
  return (
    <Notice tone="doubt" role="alert" action={link}>
      <strong>
        The {names.length > 1 ? "guardrails" : "guardrail"} <SafeText text={NAMES.format(names)} />{" "}
        tripped in this run.
      </strong>{" "}
      {action.attempts > 0 ? "This action ran afterwards." : "This action has not run."}
    </Notice>
  );
}

/** What the agent did just before the action. It draws nothing for an action that names no run. */
export function JustBefore({ action }: Props) {
  const query = useLeadUp(action);
  if (!action.run) return null;
  const path = runPath(action.run.traceId);
  if (isUnseen(query.error)) {
    const others = (
      <ButtonLink size="sm" href={path}>
        See your agents&apos; part
      </ButtonLink>
    );
    return (
      <Section title="Just before" actions={others}>
        <p className="text-muted">{SHARED_RUN}</p>
      </Section>
    );
  }
  const link = (
    <ButtonLink size="sm" href={callPath(action.run.traceId, action.id)}>
      <Waypoints />
      Open in its run
    </ButtonLink>
  );
  return (
    <Section title="Just before" actions={link}>
      <Loaded query={query}>
        {({ run, steps, earlier }) => (
          <>
            {earlier > 0 && (
              <p className="text-xs text-muted">After {plural(earlier, "earlier step")}:</p>
            )}
            {steps.length === 0 && (
              <p className="text-muted">
                {run.spanCount === 0
                  ? "No span of its run has arrived."
                  : "Its run shows no earlier step."}
              </p>
            )}
            <ol className="-mx-1.5 empty:hidden">
              {steps.map((step) => (
                <StepRow key={step.id} step={step} path={path} />
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function StepRow({ step, path }: { step: Step; path: string }) {
  const { id, name, kind, state, trouble, before } = step;
  const Icon = kind === "action" ? Stamp : KINDS[kind].icon;
  return (
    <li>
      <Link
        href={kind === "action" ? `/actions/${id}` : withQuery(path, { span: id })}
        className="flex items-center gap-1.5 rounded-md px-1.5 py-1 hover:bg-sunken"
      >
        <Icon role="img" aria-label={kind} className="size-3.5 shrink-0 text-muted" />
        <span className="min-w-8 truncate">
          {kind === "model" && <span className="text-muted">Called the model </span>}
          {kind === "action" ? <TitleText text={name} /> : <SafeText text={name} />}
        </span>
        {step.observed && <ObservedIcon />}
        {state && <StateBadge state={state} />}
        {trouble && (
          <Badge tone="stopped">
            <SafeText className="max-w-28 truncate" text={trouble} />
          </Badge>
        )}
        <span className="ml-auto text-xs whitespace-nowrap text-muted">
          {formatDuration(-before)}
          <span className="sr-only"> from the proposal</span>
        </span>
      </Link>
    </li>
  );
}
