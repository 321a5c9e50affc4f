import { clsx } from "clsx";
import { useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { Pane } from "@/components/ui/pane";
import { Code, CopyButton } from "@/components/ui/text/code";
import { visibleJson } from "@/components/ui/text/hidden-characters";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { Envelope } from "@/lib/contract/actions/action";
import type { ActionDetail } from "@/lib/contract/console/console";
import { digestOf } from "@/lib/contract/actions/digest";
import type { Show } from "@/lib/contract/actions/views";
import { PredictedRows, rowsFound } from "../rows/rows";
import { LongText } from "../values/portion";
import { fitsIn } from "../values/size";
import { contentOf, Fields } from "../values/value";
import { Arguments } from "../views/arguments";
import { useWhole } from "../views/use-whole";
import { byFieldName } from "./watched-names";

export function EnvelopeSection({ detail }: { detail: ActionDetail }) {
  const { action, target, show } = detail;
  const { envelope } = action;
  const [raw, setRaw] = useState(false);
  const toggle = (
    <Button variant="ghost" size="sm" onClick={() => setRaw(!raw)}>
      {raw ? "Show fields" : "Raw JSON and digest"}
    </Button>
  );
  const needs = envelope.scopes.length > 0 ? `, needs ${envelope.scopes.join(", ")}` : "";
  const description = (
    <SafeText className="wrap-anywhere" text={`Revision ${envelope.revision}${needs}`} />
  );
  const beside = target?.isRows === false && show.views.every(({ kind }) => kind === "money");
  return (
    <Section title="Envelope" description={description} actions={toggle}>
      {raw ? (
        <Raw envelope={envelope} show={show} />
      ) : (
        <div className={clsx("grid grid-cols-1 items-start gap-3", beside && "@2xl:grid-cols-2")}>
          <WhatChanges detail={detail} />
          {target?.isRows === false && <Target {...target} />}
        </div>
      )}
    </Section>
  );
}

/** A call's arguments and the rows that it would change. The rows come first unless the arguments are short. */
export function WhatChanges({ detail }: { detail: ActionDetail }) {
  const { action, target, show } = detail;
  const rows = target?.isRows && !rowsFound(detail) && <PredictedRows evidence={target.evidence} />;
  const isShort = fitsIn(16, action.envelope.args);
  return (
    <>
      {!isShort && rows}
      <Arguments envelope={action.envelope} show={show} />
      {isShort && rows}
    </>
  );
}

function Target({ evidence, watched }: NonNullable<ActionDetail["target"]>) {
  return (
    <Pane
      title="What it changes"
      note={
        <>
          status {evidence.status}, read <Time at={evidence.observedAt} />
        </>
      }
    >
      {watched && (
        <div className="border-b bg-accent-soft">
          <p className="px-3 pt-1.5 text-xs text-muted">
            Watched: a change to these asks for a new approval
          </p>
          <Fields value={byFieldName(watched)} />
        </div>
      )}
      <Fields value={contentOf(evidence)} first={20} />
    </Pane>
  );
}

function Raw({ envelope, show }: { envelope: Envelope; show: Show }) {
  const { whole } = useWhole(envelope, show);
  const [json, digest] = useMemo(
    () => [visibleJson(envelope), digestOf(envelope)] as const,
    [envelope],
  );
  return (
    <>
      <div className="card flex items-start p-1">
        <pre className="min-w-0 flex-1 p-2 font-mono text-xs leading-5">
          <LongText text={json} first={whole ? Infinity : 20_000} />
        </pre>
        <CopyButton text={json} label="the envelope" />
      </div>
      <Code text={digest} label="the digest" />
      <p className="text-xs text-muted">
        Your browser computed this digest from the envelope above, and sends it with your review.
      </p>
    </>
  );
}

export function Rationale({ text }: { text: string | null }) {
  if (!text) return null;
  return (
    <Section title="The agent's rationale" description="Its own claim. Nothing has checked it.">
      <blockquote className="rounded-lg border border-dashed border-line-strong px-3 py-2 text-muted">
        <LongText text={text} />
      </blockquote>
    </Section>
  );
}
