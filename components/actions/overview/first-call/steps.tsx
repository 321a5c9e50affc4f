import type { ReactNode } from "react";
import { useNames } from "@/components/api/names";
import { Link } from "@/components/ui/link";
import { Code } from "@/components/ui/text/code";

/** Names go into shell commands, so they keep only what needs no quoting. */
export const plainName = (text: string) => text.replace(/[^\w.-]/g, "_");

/** The policy's first agent, unless it has the example or none. */
export function useAgent(example: string): string {
  const agents = useNames().data?.agents ?? [];
  return agents.includes(example) ? example : plainName(agents[0] ?? example);
}

export const Steps = ({ children }: { children: ReactNode }) => (
  <ol className="card divide-y [counter-reset:step]">{children}</ol>
);

export const Step = ({ title, children }: { title: string; children: ReactNode }) => (
  <li className="flex gap-3 p-4 [counter-increment:step]">
    <span className="flex size-5.5 shrink-0 items-center justify-center rounded-full bg-accent-soft text-xs font-semibold text-accent before:content-[counter(step)]" />
    <div className="flex min-w-0 flex-1 flex-col gap-2 [&_code]:text-xs [&_code]:text-ink [&>p]:text-muted">
      <h2 className="text-base font-medium">{title}</h2>
      {children}
    </div>
  </li>
);

export const Command = ({ children }: { children: string }) => (
  <Code label="the command" text={children} />
);

/** In place of the commands for a first policy, which would replace this one. */
export const PolicyIsPublished = ({ children }: { children: ReactNode }) => (
  <Step title="Check the policy">
    <p>
      <Link href="/policy" className="link">
        A policy
      </Link>{" "}
      is published. {children}
    </p>
  </Step>
);
