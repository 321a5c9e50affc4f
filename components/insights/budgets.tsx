import { runPath } from "@/components/runs/queries";
import { Loaded } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { Meter } from "@/components/ui/meter";
import { exactDuration, formatCount } from "@/components/ui/text/format";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import type { BudgetUse } from "@/lib/contract/policy/policy";
import { useBudgets } from "./queries";

const NEARLY_SPENT = 0.8;

/** The list comes after the page, too late for the browser to scroll to it. */
const revealIfAsked = (list: HTMLElement | null) => {
  if (location.hash === "#budgets") list?.scrollIntoView({ block: "center" });
};

const covers = (name: string, tool: string) =>
  name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool;

export function Budgets({ tool }: { tool: string }) {
  return (
    <Loaded query={useBudgets()}>
      {(all) => {
        const budgets = all.filter(({ tools }) => !tool || tools.some((it) => covers(it, tool)));
        if (budgets.length === 0) return null;
        return (
          <Section
            title="Budgets"
            description="As they stand now, whatever the period or agent. A split budget shows its fullest parts."
          >
            <ul ref={revealIfAsked} className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
              {budgets.map((budget, index) => (
                <Budget key={index} budget={budget} />
              ))}
            </ul>
          </Section>
        );
      }}
    </Loaded>
  );
}

function Budget({ budget }: { budget: BudgetUse }) {
  const { tools, by, used, max } = budget;
  const name = [budget.name ?? tools.join(), by].filter(Boolean).join(" · ");
  const tone = used >= max ? "stopped" : used >= max * NEARLY_SPENT ? "waiting" : "accent";
  return (
    <li className="card flex flex-col gap-2 p-3">
      <p className="font-mono text-xs wrap-anywhere">
        <SafeText text={name} />
      </p>
      <Meter label={`Budget used: ${name}`} value={used} max={max} tone={tone} />
      <p className="flex flex-wrap justify-between gap-x-3">
        <span>
          {formatCount(used)} used, <strong>{formatCount(Math.max(0, max - used))} left</strong>
        </span>
        <Span {...budget} />
      </p>
      {budget.name && (
        <p className="text-xs text-muted wrap-anywhere">
          <SafeText text={`Shared by ${tools.join(", ") || "no tool"}`} />
        </p>
      )}
    </li>
  );
}

function Span({ per, run }: BudgetUse) {
  if (per !== "run") return <span className="text-muted">in the last {exactDuration(per)}</span>;
  if (run === null) return <span className="text-muted">for each run</span>;
  return (
    <Link className="link max-w-40 truncate" href={runPath(run)}>
      in the run <SafeText text={run} />
    </Link>
  );
}
