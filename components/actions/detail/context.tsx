import { Dot } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Meter } from "@/components/ui/meter";
import { exactDuration, formatCount } from "@/components/ui/text/format";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { TitleText } from "@/components/ui/text/title-text";
import { STATE_TONES } from "@/components/ui/tone";
import type { ActionDetail, ActionLink } from "@/lib/contract/console/console";
import { STATES } from "@/lib/contract/actions/states";

const HEADING = "mb-0.5 text-xs font-medium text-muted";

export function Context({ detail: { action, context } }: { detail: ActionDetail }) {
  const { askedBecause, budgets, twins, sameResource, sameTool } = context;
  return (
    <Section title="Context">
      <div className="flex flex-col gap-3">
        {askedBecause && askedBecause !== action.detail && (
          <div>
            <h3 className={HEADING}>Why a person is asked</h3>
            <p className="wrap-anywhere">
              <SafeText text={askedBecause} />
            </p>
          </div>
        )}
        {budgets.map((budget) => (
          <Budget
            key={budget.name}
            {...budget}
            givenBack={action.state === "failed" && action.envelope.impact !== "read"}
          />
        ))}
        <Related title="Twins: the same agent, tool and arguments" actions={twins} />
        <Related title="This agent, on this resource" actions={sameResource} />
        <Related title="This agent, with this tool" actions={sameTool} />
        {sameTool.length === 0 && (
          <p className="text-muted">
            This agent has no other action with this tool
            {action.onBehalfOfChecked && " that you can see"}.
          </p>
        )}
      </div>
    </Section>
  );
}

type BudgetProps = ActionDetail["context"]["budgets"][number] & { givenBack: boolean };

function Budget({ name, amount, used, max, per, givenBack }: BudgetProps) {
  return (
    <div className="flex flex-col gap-0.5">
      <h3 className={HEADING}>{name ? <SafeText text={`Shared budget ${name}`} /> : "Budget"}</h3>
      <p>
        {formatCount(Math.max(0, max - used))} of {formatCount(max)} left.{" "}
        {givenBack
          ? "This action failed, and counts nothing."
          : `This action counts ${formatCount(amount)}.`}
      </p>
      <Meter value={used} max={max} />
      <p className="text-xs text-muted">
        {formatCount(used)} used in {per === "run" ? "this run" : `the last ${exactDuration(per)}`}
      </p>
    </div>
  );
}

function Related({ title, actions }: { title: string; actions: ActionLink[] }) {
  if (actions.length === 0) return null;
  return (
    <div>
      <h3 className={HEADING}>{title}</h3>
      <ul className="-mx-1.5">
        {actions.map(({ id, title, state, observed, createdAt }) => (
          <li key={id}>
            <Link href={`/actions/${id}`} className="block rounded-md px-1.5 py-1 hover:bg-sunken">
              <span className="block truncate">
                <TitleText text={title} />
              </span>
              <span className="flex items-center gap-1.5 text-xs text-muted">
                <Dot tone={STATE_TONES[state]} />
                {STATES[state].label} · {observed && "observed · "}
                <Time at={createdAt} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}
