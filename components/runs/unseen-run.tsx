import { useActions } from "@/components/actions/queries";
import { FoundRows } from "@/components/actions/queues/found-rows";
import { ButtonLink } from "@/components/ui/button";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { ApiError } from "@/components/api/request";

export const isUnseen = (error: Error | null) => error instanceof ApiError && error.status === 404;

export const SHARED_RUN =
  "An agent that you do not see has a part in this run, so only admins and people who see all its agents can open it.";

/** A run that cannot be opened. If it has actions that the reader sees, it is there, and shared. */
export function UnseenRun({ traceId }: { traceId: string }) {
  const pages = useActions({ traceId, order: "oldest" });
  return (
    <Loaded query={pages}>
      {(actions) =>
        actions.length === 0 ? (
          <NothingYet title="There is no such run that you can see">
            It may not have arrived yet, may have been removed, or may be another team&apos;s.
            <ButtonLink href="/runs">See all runs</ButtonLink>
          </NothingYet>
        ) : (
          <Section title="Your agents' actions in this run">
            <Notice>{SHARED_RUN}</Notice>
            <div className="card">
              <FoundRows actions={actions} grows empty={null} />
              <MoreRows pages={pages} />
            </div>
          </Section>
        )
      }
    </Loaded>
  );
}
