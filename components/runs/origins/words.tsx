// What is said of one value, and of where it first appeared.
import { pathOf } from "@/components/actions/values/leaves";
import { Link } from "@/components/ui/link";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { shortened } from "@/lib/contract/actions/worst";
import type { EarlierCall, Origins, TracedValue } from "@/lib/contract/runs/origins";
import { callPath } from "../queries";
import { Quoted } from "./passage";

const PARTS = { link: "a link in", site: "a site in", address: "an address in" };

export const nameOf = ({ path, part }: TracedValue): string =>
  (part ? `${PARTS[part]} ` : "") + shortened(pathOf(path), 60);

export const Named = ({ value }: { value: TracedValue }) => (
  <>
    <SafeText className="mr-1 text-muted" text={nameOf(value)} />{" "}
    <SafeText className="font-mono" text={value.text} />
  </>
);

function Call({ call: { id, title, callsAgo }, traceId }: { call: EarlierCall; traceId: string }) {
  return (
    <>
      <Link href={callPath(traceId, id)} className="link">
        <TitleText text={title} />
      </Link>
      , {callsAgo === 1 ? "the call before" : `${plural(callsAgo, "call")} earlier`}
    </>
  );
}

const Field = ({ name }: { name: string }) => (
  <SafeText className="font-mono text-xs" text={name} />
);

const UNSOUGHT = {
  masked: "Masked, so not looked for",
  short: "Too short to look for",
  long: "Too long to look for",
};

export function Source({
  value: { origin, saidLater },
  traceId,
}: {
  value: TracedValue;
  traceId: string;
}) {
  const later = saidLater && ". The user has said it since";
  switch (origin.kind) {
    case "request":
      return (
        <>
          The user said it: <Quoted passage={origin.passage} brief />
        </>
      );
    case "context":
      return (
        <>
          The host gave it, as <Field name={origin.field} />
        </>
      );
    case "field":
      return (
        <>
          Returned{" "}
          {origin.field && (
            <>
              as <Field name={origin.field} />{" "}
            </>
          )}
          by <Call call={origin.call} traceId={traceId} />
          {later}
        </>
      );
    case "text":
      return (
        <>
          First appears in text returned by <Call call={origin.call} traceId={traceId} />
          {later}
        </>
      );
    case "echo":
      return (
        <>
          The agent had itself sent it to <Call call={origin.call} traceId={traceId} />
          {later}
        </>
      );
    case "amendment":
      return "A reviewer put it there";
    case "nowhere":
      return "Nowhere that was kept";
    case "unsought":
      return UNSOUGHT[origin.because];
  }
}

const AND = new Intl.ListFormat("en-GB");

/** What "first" and "nowhere" rest on. */
export function searchText({ searched, gaps, untraced }: Origins): string {
  const read = [
    searched.request && "the request",
    searched.results > 0 && plural(searched.results, "earlier result"),
  ];
  const unread = [
    !searched.request && "the request, which was not kept",
    gaps.distant > 0 && `the run's first ${plural(gaps.distant, "call")}`,
    gaps.unkept > 0 &&
      plural(gaps.unkept, "result that was not kept", "results that were not kept"),
    gaps.cut > 0 && `the end of ${plural(gaps.cut, "long text")}`,
    gaps.masked && "what is masked",
  ].filter((it) => it !== false);
  return [
    `Searched ${AND.format(read.filter((it) => it !== false))}.`,
    unread.length > 0 && `Not searched: ${unread.join("; ")}.`,
    untraced > 0 && `${plural(untraced, "more value was", "more values were")} not looked for.`,
  ]
    .filter(Boolean)
    .join(" ");
}
