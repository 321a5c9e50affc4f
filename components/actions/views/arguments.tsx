import { useMemo } from "react";
import { Button } from "@/components/ui/button";
import { Pane } from "@/components/ui/pane";
import { visibleJson } from "@/components/ui/text/hidden-characters";
import { Notice } from "@/components/ui/notice";
import type { Envelope } from "@/lib/contract/actions/action";
import type { Show } from "@/lib/contract/actions/views";
import { leavesOf, type Leaf } from "../values/leaves";
import { Uncut } from "../values/portion";
import { fitsIn } from "../values/size";
import { SOURCE } from "../values/source";
import { Fields, LeafList } from "../values/value";
import { fillViews, leftOver, type Filled } from "./fill";
import { useWhole } from "./use-whole";
import { cwdOf, Views, type Shown } from "./views";

/** All that a call holds: its views, its other arguments and its context. */
export function Arguments({ envelope, show }: { envelope: Envelope; show: Show }) {
  const { fits, whole, showAll } = useWhole(envelope, show);
  if (fits) return <AllArguments envelope={envelope} show={show} />;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {!whole && (
        <Notice tone="waiting" action={<Button onClick={showAll}>Show all of it</Button>}>
          These arguments are too large to draw at once. They can be approved only once they are
          shown whole.
        </Notice>
      )}
      <Pane title="Arguments">
        {whole ? <AsJson {...envelope} /> : <Fields value={envelope.args} />}
      </Pane>
      <Context envelope={envelope} cwdIsDrawn={false} />
    </div>
  );
}

/** A browser lays out a mebibyte of text far sooner than its fields. */
function AsJson({ args }: Envelope) {
  const json = useMemo(() => visibleJson(args), [args]);
  return (
    <div role="group" aria-label="As JSON" tabIndex={0} className="max-h-[60dvh] overflow-y-auto">
      <pre className={`${SOURCE} p-3`}>{json}</pre>
    </div>
  );
}

/** About so many rows leave what follows them on the first screen. */
const SHORT = 16;

const placeOf = ({ asks, value }: Leaf) => (asks ? 0 : fitsIn(SHORT, value) ? 1 : 2);

function AllArguments({ envelope, show }: Shown) {
  const { args } = envelope;
  const views = fillViews(show, args);
  // What asked for a person, then what is short: nothing that is quick to read comes below a long text.
  const others = useMemo(
    () => leftOver(views, args, show).sort((a, b) => placeOf(a) - placeOf(b)),
    [views, args, show],
  );
  const drawn = <Views envelope={envelope} show={show} />;
  const othersAreFew = others.length <= 4 && others.every((leaf) => placeOf(leaf) < 2);
  const othersFirst = others.some(({ asks }) => asks) || (othersAreFew && views.some(isLongText));
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {!othersFirst && drawn}
      {(others.length > 0 || views.length === 0) && (
        <Pane title={views.length > 0 ? "Other arguments" : "Arguments"}>
          <Uncut value>
            {others.length > 0 ? <LeafList leaves={others} /> : <Fields value={args} />}
          </Uncut>
        </Pane>
      )}
      {othersFirst && drawn}
      <Context envelope={envelope} cwdIsDrawn={views.some(({ kind }) => kind === "shell")} />
    </div>
  );
}

/** Steps are not counted, since a long command begins with its worst. */
const isLongText = (view: Filled) =>
  (view.kind === "message" || view.kind === "code") &&
  !fitsIn(
    2 * SHORT,
    (view.text?.value ?? "") + ((view.kind === "message" && view.html?.value) || ""),
  );

function Context({ envelope, cwdIsDrawn }: Pick<Shown, "envelope"> & { cwdIsDrawn: boolean }) {
  const drawn = ["", cwdIsDrawn && cwdOf(envelope) !== undefined && "cwd"];
  const leaves = leavesOf(envelope.context ?? {}).filter(({ path }) => !drawn.includes(path));
  if (leaves.length === 0) return null;
  return (
    <Pane title="The call's context" note="as its agent or gateway claims">
      <Uncut value>
        <LeafList leaves={leaves} />
      </Uncut>
    </Pane>
  );
}
