import { clsx } from "clsx";
import { ObservedNotice } from "@/components/observing/marks";
import { ImpactBadge, StateBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { CopyButton } from "@/components/ui/text/code";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { TitleText } from "@/components/ui/text/title-text";
import { FoundBy } from "@/components/watches/found-record";
import type { ActionView } from "@/lib/contract/actions/action";
import { FLAGS, type Flag } from "@/lib/contract/actions/states";
import { Covered } from "../../allowances/covered";
import { LongText } from "../values/portion";

const Name = ({ text }: { text: string }) => (
  <span className="font-mono text-ink">
    <LongText text={text} first={400} />
  </span>
);

const LONG_TITLE = 80;

const ALARMING: string[] = [
  "tool_disagreed",
  "effect_without_grant",
  "no_reviewer",
] satisfies Flag[];

const SAID_BELOW: string[] = [
  "allowance",
  "already_so",
  "amended",
  "bad_arguments",
  "behind_doubt",
] satisfies Flag[];

export function Summary({ action, embedded }: { action: ActionView; embedded?: boolean }) {
  const { agent, tool, resource, onBehalfOf, impact } = action.envelope;
  const isLong = action.title.length > LONG_TITLE;
  const Heading = embedded ? "h2" : "h1";
  return (
    <header className="flex flex-col gap-1.5">
      <div className="flex flex-wrap items-center gap-x-2">
        <StateBadge state={action.state} reason={action.reason} />
        {!action.unexplained && <ImpactBadge impact={impact} />}
        <span className="flex items-center font-mono text-xs text-muted @xl:ml-auto">
          {embedded ? (
            <Link href={`/actions/${action.id}`} className="link">
              {action.id}
            </Link>
          ) : (
            action.id
          )}
          <CopyButton text={action.url} label="the link" />
        </span>
      </div>
      {/* A title can be a whole command, which must not push its view off the screen. */}
      <Heading
        title={isLong ? withMarks(action.title) : undefined}
        className={clsx(
          "line-clamp-3 font-semibold tracking-tight wrap-anywhere",
          isLong ? "text-base" : "text-xl",
        )}
      >
        <TitleText text={action.title} />
      </Heading>
      {action.unexplained ? (
        <FoundBy action={action} />
      ) : (
        <p className="text-muted">
          Agent <Name text={agent} /> asked <Time at={action.createdAt} /> to call{" "}
          <Name text={tool} />
          {resource !== null && (
            <>
              {" "}
              on <Name text={resource} />
            </>
          )}
          {action.case !== null && (
            <>
              , in the case <Name text={action.case} />
            </>
          )}
          {onBehalfOf !== null && (
            <>
              , for <Name text={onBehalfOf} />{" "}
              {action.onBehalfOfChecked ? "(checked: the key is theirs)" : "(its own claim)"}
            </>
          )}
          .
          {action.lastAttempt?.gateway && (
            <>
              {" "}
              The gateway <Name text={action.lastAttempt.gateway} /> ran it.
            </>
          )}
          {action.undoOf && (
            <>
              {" "}
              This undoes{" "}
              <Link href={`/actions/${action.undoOf}`} className="link">
                an earlier action
              </Link>
              .
            </>
          )}
        </p>
      )}
      <Covered action={action} />
      <ObservedNotice action={action} />
      {action.flags
        .filter((flag) => !SAID_BELOW.includes(flag))
        .map((flag) => (
          <Notice key={flag} tone={ALARMING.includes(flag) ? "waiting" : "neutral"}>
            <SafeText text={flag in FLAGS ? FLAGS[flag as Flag] : flag} />.
          </Notice>
        ))}
    </header>
  );
}
