// What an action's rules found in its run, in words.
import { plural } from "../../contract/values/plural";
import { valueAt } from "../../contract/actions/views";
import { groupBy } from "../../contract/values/group-by";
import type { RunFinding } from "../../contract/console/console";
import { excerpt } from "../../policy/file/excerpt";
import { MOST_VALUES, REQUEST } from "../../policy/run/reader";
import type { Action } from "../action";
import { masked } from "../masking/mask";
import type { Finding } from "../run/findings";

/** `order "A7"`, or `flights.0.date "2024-05-20"`. */
function valueInWords({ envelope: { args, context = {} } }: Action, { place }: Finding): string {
  if (!place) return "A value worked out from the call";
  const steps = place.map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const value = valueAt({ args, context }, steps) ?? valueAt({ args, context }, place);
  const name = (place[0] === "args" ? place.slice(1) : place).join(".");
  const isPlain = typeof value === "string" || typeof value === "number";
  return isPlain ? `${JSON.stringify(excerpt(String(value)))} (${name})` : `The value of ${name}`;
}

function soughtInWords(action: Action, finding: Finding): string {
  const { list, held } = finding;
  const where = list === REQUEST ? "the user's request" : `run.${list}`;
  return `${valueInWords(action, finding)} is ${held ? "" : "not "}in ${where}.`;
}

function stateInWords({ list, size, incomplete }: Finding): string | null {
  if (list === REQUEST) {
    if (incomplete) return "The request is incomplete: a part was too long, or has been removed.";
    return size === 0 ? "The gate had been sent no request for this run." : null;
  }
  const held = size === 0 ? "was empty" : `held ${plural(size, "value")}`;
  if (!incomplete) return `run.${list} ${held}.`;
  return size > MOST_VALUES
    ? `run.${list} is incomplete, as it has passed ${MOST_VALUES.toLocaleString("en")} values.`
    : `run.${list} ${held}, and is incomplete: something that belongs in it was lost.`;
}

type Worded = Pick<RunFinding, "by" | "list" | "decides" | "sought" | "state"> &
  Pick<Finding, "size" | "incomplete">;

/** One for each list that each rule or case read. Those of the rule that asked or denied come first. */
export function findingsInWords(real: Action): Worded[] {
  if (!real.ruled.found || real.erased) return [];
  const action = masked(real);
  const { found = [], askedBy, asks } = action.ruled;
  const deciding = (action.observed ?? action).deniedBy ?? askedBy;
  const groups = groupBy(found, ({ by, list }) => `${list} ${by}`);
  return [...groups.values()]
    .flatMap((findings): Worded | [] => {
      const [first] = findings;
      if (!first) return [];
      const { by, list, size, incomplete } = first;
      const sought = findings.filter(({ held }) => held !== undefined);
      // If the impact required approval, the deciding rules are those that would have allowed the call, but missed.
      const misses = asks !== null && sought.some(({ held }) => !held);
      return {
        ...{ by, list, size, incomplete },
        decides: deciding === undefined ? misses : by === deciding,
        sought: sought.map((it) => soughtInWords(action, it)),
        state: stateInWords(first),
      };
    })
    .sort((a, b) => Number(b.decides) - Number(a.decides));
}
