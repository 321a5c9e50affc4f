// Where a call's values came from. What an outsider may have written comes first, with its passage.
import { ChevronRight } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Pane } from "@/components/ui/pane";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionView } from "@/lib/contract/actions/action";
import type { Origins, TracedValue } from "@/lib/contract/runs/origins";
import { groupBy } from "@/lib/contract/values/group-by";
import { useOrigins } from "../queries";
import { COUNTED, isFromText, isUnremarkable, leadingOf, worstFirst } from "./order";
import { Quoted } from "./passage";
import { Named, nameOf, searchText, Source } from "./words";

const MOST_QUOTED = 3;
const MOST_ROWS = 5;

interface Props {
  action: Pick<ActionView, "id" | "digest">;
  /** The arguments that asked for a person. */
  asked: string[];
}

/** Those of the revision that is drawn, if its run kept anything. */
function useDrawn({ id, digest }: Props["action"]): Origins | undefined {
  const origins = useOrigins(id).data?.origins;
  return origins?.digest === digest && origins.values.length > 0 ? origins : undefined;
}

/** Stands above the envelope. It draws only the values that the decision turns on. */
export function LeadingOrigins({ action, asked }: Props) {
  const { isError, data, refetch } = useOrigins(action.id);
  const origins = useDrawn(action);
  if (isError && !data) {
    const retry = (
      <Button size="sm" onClick={() => void refetch()}>
        Try again
      </Button>
    );
    return <Notice action={retry}>Where its values came from could not be loaded.</Notice>;
  }
  const leading = leadingOf(origins?.values ?? [], asked);
  if (!origins || leading.length === 0) return null;
  const more = origins.values.filter((it) => isFromText(it) && !leading.includes(it)).length;
  return (
    <Pane
      title="Where it came from"
      note={more > 0 && `${plural(more, "more value")} came from a result's text`}
    >
      <div className="@container divide-y wrap-anywhere">
        {leading.map((value, index) => (
          <Row key={index} value={value} traceId={origins.traceId} />
        ))}
      </div>
    </Pane>
  );
}

/** Every value but those that lead the page, and what was searched. */
export function ValueOrigins({ action, asked, isLed }: Props & { isLed: boolean }) {
  const origins = useDrawn(action);
  if (!origins) return null;
  const leading = isLed ? leadingOf(origins.values, asked) : [];
  const values = origins.values.filter((it) => !leading.includes(it));
  if (values.length === 0) return <p className="text-xs text-muted">{searchText(origins)}</p>;
  return (
    <Pane title={`Where its ${leading.length > 0 ? "other " : ""}values came from`}>
      <OriginList origins={{ ...origins, values }} />
    </Pane>
  );
}

export function OriginList({ origins }: { origins: Origins }) {
  const { traceId } = origins;
  const values = worstFirst(origins.values);
  const quoted = values.filter(isFromText).slice(0, MOST_QUOTED);
  const rest = values.slice(quoted.length).filter((value) => !isUnremarkable(value));
  const shown = rest.length > MOST_ROWS ? rest.slice(0, MOST_ROWS - 1) : rest;
  const folded = rest.slice(shown.length);
  const unremarkable = groupBy(values.filter(isUnremarkable), ({ origin }) =>
    JSON.stringify(origin),
  );
  const rows = (some: TracedValue[]) =>
    some.map((value, index) => <Row key={index} value={value} traceId={traceId} />);
  return (
    <div className="@container divide-y wrap-anywhere">
      {rows([...quoted, ...shown])}
      {folded.length > 0 && (
        <details className="group/more divide-y">
          <summary className="flex cursor-pointer items-center gap-1 px-3 py-1.5 text-muted not-group-open/more:border-b-0 hover:text-ink">
            <ChevronRight className="size-3.5 shrink-0 group-open/more:rotate-90" />
            {plural(folded.length, "more value")}:{" "}
            {[...groupBy(folded, ({ origin }) => origin.kind)]
              .map(([kind, { length }]) => `${length} ${COUNTED[kind]}`)
              .join(", ")}
          </summary>
          {rows(folded)}
        </details>
      )}
      {[...unremarkable].map(([key, alike]) => (
        <div key={key} className={`${ROW} text-muted`}>
          <p>
            <SafeText text={alike.map(nameOf).join(", ")} />
          </p>
          <p>{alike[0] && <Source value={alike[0]} traceId={traceId} />}</p>
        </div>
      ))}
      <p className="px-3 py-1.5 text-xs text-muted">{searchText(origins)}</p>
    </div>
  );
}

const ROW = "grid gap-x-5 gap-y-0.5 px-3 py-1.5 @xl:grid-cols-[minmax(0,1fr)_minmax(0,2fr)]";

function Row({ value, traceId }: { value: TracedValue; traceId: string }) {
  const { origin } = value;
  return (
    <div role="group" aria-label={nameOf(value)} className={ROW}>
      <p>
        <Named value={value} />
      </p>
      <p className={origin.kind === "text" ? "font-medium" : undefined}>
        <Source value={value} traceId={traceId} />
      </p>
      {origin.kind === "text" && (
        <div className="col-span-full my-1">
          <Quoted passage={origin.passage} />
        </div>
      )}
    </div>
  );
}

/** For the dialog, which covers the page. It draws only what came from a result's text. */
export function OriginInBrief({ action, asked }: Props) {
  const origins = useDrawn(action);
  const first = leadingOf(origins?.values ?? [], asked).find(isFromText);
  if (!origins || !first) return null;
  const others = origins.values.filter((it) => isFromText(it) && it !== first);
  return (
    <p role="note" className="border-l-2 border-waiting-fill pl-3 wrap-anywhere">
      <Named value={first} />. <Source value={first} traceId={origins.traceId} />.
      {others.length > 0 && ` ${plural(others.length, "more value")} came from such text.`}
    </p>
  );
}
