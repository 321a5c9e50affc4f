import { canonical } from "../../contract/actions/digest";
import { valueAt, type ArgPath, type Show, type View } from "../../contract/actions/views";
import { showCall } from "../../policy/explanation/views";
import type { RunReader } from "../../policy/run/reader";
import type { Action } from "../action";
import type { InForce } from "../facts";
import { masked } from "../masking/mask";
import { callOf } from "../scope";

/** How an action's arguments are to be drawn, and which of them asked for a person. */
export function showOf(action: Action, { policy }: InForce, now: number, run?: RunReader): Show {
  if (action.unexplained) return { views: [], asked: [] };
  const waits = action.state === "awaiting_approval";
  const { views, asked, spared } = showCall(
    policy,
    { ...callOf(action, now), run },
    action.case,
    waits,
  );
  const { args } = masked(action).envelope;
  // Steps and spared items describe the real value, and have no place in one that is masked.
  const isPlain = (path: ArgPath) =>
    canonical(valueAt(args, path)) === canonical(valueAt(action.envelope.args, path));
  const shown = (view: View): View =>
    "steps" in view && !isPlain(view.text) ? { ...view, steps: [] } : view;
  return {
    views: views.map(shown),
    asked: asked.filter((key) => Object.hasOwn(args, key)),
    spared: spared?.filter((path) => isPlain(path.slice(0, 1))),
  };
}
