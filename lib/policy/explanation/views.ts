// A tool's views, made ready for one call.
import { valueAt, type ArgPath, type Show, type View } from "../../contract/actions/views";
import type { Call, Policy } from "../policy";
import { EACH } from "../tools/show";
import { stepsOf } from "./steps";

/** A longer list is drawn as fields. */
const MOST_ITEMS = 100;

/** A view whose paths hold `[*]` stands for one view of each item of that list. */
function forEachItem(view: View, { args }: Call): View[] {
  const paths = Object.entries(view).filter(
    (entry): entry is [string, ArgPath] => Array.isArray(entry[1]) && entry[1].includes(EACH),
  );
  const first = paths[0]?.[1];
  if (!first) return [view];
  const list = valueAt(args, first.slice(0, first.indexOf(EACH)));
  if (!Array.isArray(list) || list.length > MOST_ITEMS) return [];
  return list.map((_, index) => ({
    ...view,
    ...Object.fromEntries(paths.map(([key, path]) => [key, path.with(path.indexOf(EACH), index)])),
  }));
}

/** The items of a list that would need nobody alone, if another would need a person alone. */
function sparedIn(key: string, call: Call, policy: Policy): ArgPath[] {
  const list = call.args[key];
  if (!Array.isArray(list) || list.length < 2 || list.length > MOST_ITEMS) return [];
  const asks = list.map((item) => {
    const ruling = policy.rule({ ...call, args: { ...call.args, [key]: [item] } });
    return ruling.kind === "permitted" ? Boolean(ruling.ask) : null;
  });
  return asks.includes(true) ? asks.flatMap((one, at) => (one === false ? [[key, at]] : [])) : [];
}

/** A call whose tool or case is not in the policy has no views. Only one that `waits` has marks. */
export function showCall(
  policy: Policy,
  call: Call,
  inCase: string | undefined,
  waits: boolean,
): Show {
  const asked = waits ? policy.askedBy(call) : [];
  const withSteps = (view: View): View =>
    view.kind === "shell" || view.kind === "sql"
      ? { ...view, steps: stepsOf(view, call, policy, asked.includes(String(view.text[0]))) }
      : view;
  const views = policy.tool(call.tool, inCase)?.show ?? [];
  const spared = asked.flatMap((key) => sparedIn(key, call, policy));
  return { views: views.flatMap((view) => forEachItem(view, call)).map(withSteps), asked, spared };
}
