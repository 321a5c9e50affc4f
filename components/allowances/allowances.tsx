"use client";
import { clsx } from "clsx";
import { runPath } from "@/components/runs/queries";
import { Button } from "@/components/ui/button";
import { AllClear, Loaded } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { MoreRows } from "@/components/ui/lists/more-rows";
import { Meter } from "@/components/ui/meter";
import { formatCount, plural } from "@/components/ui/text/format";
import { Page } from "@/components/ui/page";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import { SendStatus } from "@/components/api/send-status";
import { Time } from "@/components/ui/text/time";
import { NewRows, useStableList } from "@/components/ui/lists/use-stable-list";
import type { AllowanceView } from "@/lib/contract/actions/allowance";
import { hasRole } from "@/lib/contract/people/roles";
import { InProject } from "./in-project";
import { useAllowances, useRevokeAllowance } from "./queries";
import { SameValue } from "./same-value";

export function Allowances() {
  const pages = useAllowances();
  return (
    <Page
      title="Allowances"
      description="Each lets later calls of one run, or of one project, go without a person, until its time or its calls run out."
    >
      <div className="card">
        <Loaded query={pages}>{(all) => <Rows all={all} whole={!pages.hasNextPage} />}</Loaded>
        <MoreRows pages={pages} />
      </div>
    </Page>
  );
}

const idOf = ({ id }: AllowanceView) => id;

function Rows({ all, whole }: { all: AllowanceView[]; whole: boolean }) {
  const list = useStableList(all, idOf, { whole });
  if (list.rows.length === 0)
    return (
      <AllClear>
        No allowance is live. Where policy offers one, a reviewer can give it with an approval.
      </AllClear>
    );
  return (
    <div data-stable>
      <NewRows {...list} />
      <ul aria-label="Live allowances" className="divide-y">
        {list.rows.map(({ item, gone }) => (
          <Row key={item.id} allowance={item} gone={gone} />
        ))}
      </ul>
    </div>
  );
}

function Row({ allowance, gone }: { allowance: AllowanceView; gone: boolean }) {
  const { id, agent, tool, by, traceId, actionId, givenBy, used, calls } = allowance;
  const revoke = useRevokeAllowance();
  const person = usePerson();
  const mayRevoke = hasRole(person.role, "reviewer") || givenBy === person.email;
  const ended = gone || revoke.isSuccess;
  const title = [agent, tool, allowance.case].filter(Boolean).join(" · ");
  return (
    <li className="flex flex-wrap items-center gap-x-5 gap-y-2 px-3 py-2.5">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <p className={clsx("font-medium", ended && "text-muted line-through")}>
          <SafeText text={title} />
        </p>
        {by !== null && (
          <div>
            <span className="text-xs text-muted">Where </span>
            <SameValue by={by} byValue={allowance.byValue} />
          </div>
        )}
        <p className="text-xs text-muted">
          <SafeText text={givenBy} /> gave it <Time at={allowance.givenAt} /> with{" "}
          <Link href={`/actions/${actionId}`} className="link">
            an approval
          </Link>
          , for calls{" "}
          {traceId === null ? (
            <InProject project={allowance.project} />
          ) : (
            <Link href={runPath(traceId)} className="link">
              in the same run
            </Link>
          )}
          .
        </p>
        <SendStatus busy={revoke.isPending} error={revoke.error} />
      </div>
      <div className="flex w-40 flex-col gap-1 text-xs text-muted">
        {formatCount(used)} of {plural(calls, "call")} used
        <Meter value={used} max={calls} />
      </div>
      <span className="w-16 text-xs text-muted">
        {ended ? "Ended" : <Time at={allowance.expiresAt} as="left" />}
      </span>
      {mayRevoke && (
        <Button size="sm" variant="danger" disabled={ended} onClick={() => revoke.mutate(id)}>
          Revoke
        </Button>
      )}
    </li>
  );
}
