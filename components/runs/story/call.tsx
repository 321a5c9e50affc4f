import { clsx } from "clsx";
import { Fragment, useEffect, useRef, useState, type ReactNode } from "react";
import { LongText } from "@/components/actions/values/portion";
import { ObservedIcon } from "@/components/observing/marks";
import { Badge, StateBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/empty";
import { TitleLink } from "@/components/ui/link";
import { SafeText } from "@/components/ui/text/safe-text";
import { STATE_TONES, TONES } from "@/components/ui/tone";
import { isWrite } from "@/lib/contract/actions/impact";
import { STATES } from "@/lib/contract/actions/states";
import { onOneLine } from "@/lib/contract/actions/worst";
import type { RunView } from "@/lib/contract/runs/runs";
import type { CallLine, Glimpse } from "@/lib/contract/runs/story";
import { OriginList } from "../origins/origins";
import { useKeptResult, useOrigins } from "../queries";
import { Line, Offset } from "./lines";

interface CallProps {
  line: CallLine;
  run: RunView;
  /** The run has kept something that its values could have come from. */
  isTraced: boolean;
  /** A link has led to it. */
  isOpen: boolean;
}

export function Call({ line, run, isTraced, isOpen }: CallProps) {
  const { id, n, title, state, reason, agent, args, cameBack, decisions, outcome } = line;
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isOpen) element.current?.scrollIntoView({ block: "center" });
  }, [isOpen]);
  const { queue } = STATES[state];
  const wasRun = queue === "unverified" || (queue === "done" && state !== "cancelled");
  return (
    <Line
      ref={element}
      aria-current={isOpen || undefined}
      className={clsx(isOpen && "ring-1 ring-accent")}
      mark={n}
      look={TONES[STATE_TONES[state]].soft}
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
        <TitleLink
          id={id}
          title={title}
          className="line-clamp-3 min-w-0 font-medium wrap-anywhere hover:underline"
        />
        {agent !== run.agent && (
          <span className="text-xs text-muted wrap-anywhere">
            by <SafeText text={agent} />
          </span>
        )}
        {line.undoOf && <Badge>Undo</Badge>}
        {line.observed && <ObservedIcon />}
        {outcome !== null && <StateBadge state={state} reason={reason} />}
        <Offset at={line.at} />
      </div>
      <dl className="grid grid-cols-[5.25rem_minmax(0,1fr)] gap-y-1 empty:hidden">
        {args.pieces.length > 0 && (
          <Part name="With">
            <Pieces {...args} />
          </Part>
        )}
        {decisions.length > 0 && (
          <Part name="Decision">
            {decisions.map((text, index) => (
              <p key={index}>
                <LongText text={text} first={400} />
              </p>
            ))}
          </Part>
        )}
        {cameBack && (
          <Part name="Came back">
            <CameBack {...cameBack} traceId={run.traceId} id={id} isOpen={isOpen} />
          </Part>
        )}
        {outcome !== null && (
          <Part name={wasRun ? "Outcome" : queue === "running" ? "Now" : "Why"}>
            <LongText text={outcome} first={400} />
          </Part>
        )}
      </dl>
      {isTraced && isWrite(line.impact) && !line.undoOf && <Traced id={id} />}
      {state === "awaiting_approval" && (
        <ButtonLink size="sm" href={`/actions/${id}`} className="mt-1 self-start">
          Open the approval
        </ButtonLink>
      )}
    </Line>
  );
}

const TOGGLE =
  "text-xs text-muted underline decoration-line-strong underline-offset-2 hover:text-ink";

function Traced({ id }: { id: string }) {
  const [isShown, setShown] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-expanded={isShown}
        className={clsx(TOGGLE, "self-start py-1")}
        onClick={() => setShown(!isShown)}
      >
        Where its values came from
      </button>
      {isShown && <LoadedOrigins id={id} />}
    </>
  );
}

const LoadedOrigins = ({ id }: { id: string }) => (
  <div className="card">
    <Loaded query={useOrigins(id)}>
      {({ origins }) =>
        origins?.values.length ? (
          <OriginList origins={origins} />
        ) : (
          <p className="px-3 py-1.5 text-muted">
            {origins ? "Its arguments hold no text." : "Nothing before it was kept."}
          </p>
        )
      }
    </Loaded>
  </div>
);

type CameBackProps = NonNullable<CallLine["cameBack"]> & {
  traceId: string;
  id: string;
  isOpen: boolean;
};

/** A link to the call is most often a link to what it returned, so that opens whole. */
function CameBack({ kept, traceId, id, isOpen, ...glimpse }: CameBackProps) {
  const [chosen, setWhole] = useState<boolean>();
  if (!kept || !glimpse.more) return <Pieces {...glimpse} />;
  const isWhole = chosen ?? isOpen;
  return (
    <>
      {isWhole ? <WholeResult traceId={traceId} id={id} /> : <Pieces {...glimpse} />}{" "}
      <button
        type="button"
        aria-expanded={isWhole}
        className={TOGGLE}
        onClick={() => setWhole(!isWhole)}
      >
        {isWhole ? "Show less" : "Show all"}
      </button>
    </>
  );
}

const WholeResult = ({ traceId, id }: { traceId: string; id: string }) => (
  <Loaded query={useKeptResult(traceId, id)}>
    {({ text, cut }) => (
      <div
        role="group"
        aria-label="The whole result"
        tabIndex={0}
        className="max-h-96 overflow-y-auto rounded-md bg-sunken px-3 py-2 font-mono text-xs leading-5 whitespace-break-spaces"
      >
        <SafeText text={text} />
        {cut && <p className="font-sans text-muted">The rest was not kept.</p>}
      </div>
    )}
  </Loaded>
);

const Part = ({ name, children }: { name: string; children: ReactNode }) => (
  <>
    <dt className="text-xs leading-5 text-muted">{name}</dt>
    <dd className="wrap-anywhere">{children}</dd>
  </>
);

function Pieces({ pieces, more }: Glimpse) {
  if (pieces.every(({ field, text }) => !field && !text) && !more)
    return <span className="text-muted italic">Nothing</span>;
  return (
    <span className="font-mono text-xs leading-5">
      {pieces.map(({ field, text }, index) => (
        <Fragment key={index}>
          {index > 0 && <span className="text-muted"> · </span>}
          {field && field !== pieces[index - 1]?.field && (
            <span className="font-sans text-muted">
              <SafeText text={field} />{" "}
            </span>
          )}
          <SafeText text={onOneLine(text)} />
        </Fragment>
      ))}
      {more && <span className="text-muted"> …</span>}
    </span>
  );
}
