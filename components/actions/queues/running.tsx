"use client";
import { StateBadge } from "@/components/ui/badge";
import { Loaded } from "@/components/ui/empty";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { Page } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { useCursor } from "@/components/ui/lists/use-cursor";
import type { ActionView } from "@/lib/contract/actions/action";
import { statesIn } from "@/lib/contract/actions/states";
import { useActions } from "../queries";
import { ActionRows, Origin } from "./action-rows";
import { EmptyQueue } from "./empty-queue";

function Progress({ action }: { action: ActionView }) {
  const attempt = action.state === "ready" ? action.attempts + 1 : action.attempts;
  const until = action.state === "running" ? action.lastAttempt?.expiresAt : action.next?.by;
  // Its next read is no deadline.
  const checks = action.next?.do === "check";
  return (
    <>
      <StateBadge state={action.state} reason={action.reason} />
      <span className="md:w-16 md:text-right">Attempt {attempt}</span>
      <span className="md:w-24 md:text-right">
        {checks && "checks "}
        <Time at={until ?? action.envelope.deadline} as={checks ? "due" : "left"} />
      </span>
    </>
  );
}

export function RunningQueue() {
  const pages = useActions({ state: statesIn("running").join(",") });
  useCursor();
  return (
    <Page title="Running" description="Cleared to run, running now, or waiting for evidence.">
      <div className="card">
        <Loaded query={pages}>
          {(actions) => (
            <ActionRows
              whole={!pages.hasNextPage}
              actions={actions}
              note={(action) => (
                <>
                  <Origin action={action} /> ·{" "}
                  <SafeText text={action.next ? `Next: ${action.next.text}` : action.detail} />
                </>
              )}
              trailing={(action) => <Progress action={action} />}
              empty={<EmptyQueue>Nothing is running.</EmptyQueue>}
            />
          )}
        </Loaded>
        <MoreRows pages={pages} />
      </div>
    </Page>
  );
}
