// Compares the masked action with the real one, to reveal its values and to restore them in an amendment.
import { isDeepStrictEqual } from "node:util";
import type { Json, JsonObject } from "../../contract/values/json";
import type { Reveal } from "../../contract/actions/reveal";
import { valueAt, type ArgPath } from "../../contract/actions/views";
import { writtenPath } from "../../policy/sensitive/sensitive";
import { latestAttempt, repliedAttempt, type Action } from "../action";
import { exactEvidenceOf, type Answered } from "../evidence/reading";
import { targetAnswerOf } from "../scope";
import { masked } from "./mask";

interface Hidden {
  path: ArgPath;
  real: Json;
  shown: Json | undefined;
}

const isBranch = (value: unknown): value is JsonObject => typeof value === "object" && !!value;

/** The smallest parts that differ. */
function hiddenIn(real: Json, shown: Json | undefined, path: ArgPath = []): Hidden[] {
  if (isDeepStrictEqual(real, shown)) return [];
  const alike =
    isBranch(real) && isBranch(shown) && isDeepStrictEqual(Object.keys(real), Object.keys(shown));
  if (!alike) return [{ path, real, shown }];
  return Object.entries(real).flatMap(([key, child]) =>
    hiddenIn(child, shown[key], [...path, Array.isArray(real) ? Number(key) : key]),
  );
}

const read = (answer?: Answered | null): Json => {
  const evidence = answer && exactEvidenceOf(answer);
  return { body: evidence ? (evidence.body ?? evidence.text) : null };
};

function partsOf(action: Action): JsonObject {
  const { args, context = null, resource, scopes, onBehalfOf } = action.envelope;
  const attempt = latestAttempt(action);
  return {
    ...{ args, context, resource, scopes, onBehalfOf, rationale: action.rationale },
    target: read(targetAnswerOf(action)),
    result: repliedAttempt(action)?.result ?? null,
    error: attempt?.error ?? null,
    evidence: read(attempt?.evidence),
  };
}

export const maskedValuesOf = (action: Action): Reveal["values"] =>
  hiddenIn(partsOf(action), partsOf(masked(action))).map(({ path, real }) => ({
    path: writtenPath(path.map(String)),
    value: real,
  }));

/** A decision is made again for each fact that it lacks, and all that is worked out from arguments is kept by them. */
const restored = new WeakMap<JsonObject, Record<"shownArgs" | "args", JsonObject>>();

/**
 * Arguments that a person made from the masked ones, with the real values back in their places. Or
 * the path of one that was touched: whether a new value is the old one would tell what the old one is.
 */
export function withRealValues(action: Action, sent: JsonObject): JsonObject | string {
  const shownArgs = masked(action).envelope.args;
  const known = restored.get(sent);
  if (known?.shownArgs === shownArgs) return known.args;
  const args = JSON.parse(JSON.stringify(sent)) as JsonObject;
  for (const { path, real, shown } of hiddenIn(action.envelope.args, shownArgs)) {
    const key = path.at(-1);
    if (key === undefined || !isDeepStrictEqual(valueAt(args, path), shown))
      return writtenPath(["args", ...path.map(String)]);
    (valueAt(args, path.slice(0, -1)) as JsonObject)[key] = real;
  }
  restored.set(sent, { shownArgs, args });
  return args;
}
