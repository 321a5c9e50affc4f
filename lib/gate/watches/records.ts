// What a watch makes of one record.
import { hash } from "node:crypto";
import type { State } from "../../contract/actions/states";
import { isJsonObject, type JsonObject } from "../../contract/values/json";
import type { Evaluated, Watch } from "../../policy/policy";
import { pathsIn } from "../../policy/sensitive/sensitive";
import { latestAttempt, type Action } from "../action";
import { idOf } from "../evidence/list";
import { comparable, exactEvidenceOf, isSuccess } from "../evidence/reading";
import { hide } from "../masking/hide";
import { CLOCK_TOLERANCE_MS } from "../time/clock";

const LONGEST_ID = 200;
const ACTION_ID = /^act_\w{1,60}$/;

export interface ReadRecord {
  record: JsonObject;
  /** The digest of its id, or of all of it if it has none. */
  key: string;
  id: string | null;
  at: number | null;
  /** Why it has no id or no time. */
  fault: string | null;
  action: Evaluated<string | null>;
}

const keyOf = (kind: "id" | "whole", text: string) =>
  hash("sha256", `${kind} ${text}`, "base64url").slice(0, 22);

export function readRecord(watch: Watch, record: JsonObject, now: number): ReadRecord {
  const [id, time] = [watch.id(record), watch.at(record)];
  // A record from the future would never be old enough to report.
  const isFuture = time.ok && time.value > now + Math.max(watch.grace, CLOCK_TOLERANCE_MS);
  const undated = time.ok
    ? isFuture && "Its time is in the future; at must give Unix seconds, or ISO 8601."
    : `It has no time (${time.cause}).`;
  return {
    record,
    key: id.ok ? keyOf("id", id.value) : keyOf("whole", comparable(record)),
    id: id.ok ? id.value : null,
    at: time.ok && !isFuture ? time.value : null,
    fault: id.ok ? undated || null : `It has no id (${id.cause}).`,
    action: watch.action(record),
  };
}

/** The id to look up, if the record names something that can be one. */
export const namedBy = ({ action }: ReadRecord): string | null =>
  action.ok && action.value !== null && ACTION_ID.test(action.value) ? action.value : null;

/** All that judging a record needs of the action that it names. */
export interface Named {
  id: string;
  tool: string;
  state: State;
  /** Of its first attempt. */
  grantedAt: number | null;
  /** Whether it explains another record of this watch. */
  hasRecord: boolean;
}

export type RecordVerdict =
  | { is: "explained"; by: string }
  | { is: "expected" }
  /** `misread`: the watch's own expressions fail on it. `repeats`: the action that it names explains another. */
  | { is: "unexplained"; why: string; names?: string; misread?: true; repeats?: true };

export function judgeRecord(watch: Watch, read: ReadRecord, named?: Named): RecordVerdict {
  if (read.fault) return { is: "unexplained", why: read.fault, misread: true };
  const objection = named && objectionTo(watch, read, named);
  if (named && !objection && !named.hasRecord) return { is: "explained", by: named.id };
  const expected = watch.expected(read.record);
  if (expected.ok && expected.value) return { is: "expected" };

  const caveat = expected.ok ? "" : ` Whether it is expected cannot be told (${expected.cause}).`;
  const unexplained = (why: string) => ({ is: "unexplained" as const, why: why + caveat });
  if (named && objection) return { ...unexplained(objection), names: named.id };
  if (named) {
    const why = "The action that it names has another record already.";
    return { ...unexplained(why), names: named.id, repeats: true };
  }
  if (!read.action.ok) {
    const why = `No action explains it: it names none, and is the evidence of none (${read.action.cause}).`;
    return { ...unexplained(why), misread: true };
  }
  return unexplained(
    read.action.value === null
      ? "No action explains it: it names none, and is the evidence of none."
      : "No action explains it: what it names is no action in the store.",
  );
}

function objectionTo(watch: Watch, { at }: ReadRecord, { tool, grantedAt }: Named) {
  if (grantedAt === null) return "It names an action that was never granted.";
  if (!watch.covers(tool)) return "It names an action whose tool is not among the watch's.";
  return couldHaveMade(watch, grantedAt, at) ? null : "It was made before its action was granted.";
}

/** The destination's clock may differ from the gate's by `grace`, and often gives whole seconds. */
export const couldHaveMade = (
  { grace }: Pick<Watch, "grace">,
  grantedAt: number,
  at: number | null,
): boolean => at !== null && at >= grantedAt - grace - 1000;

/** Whether a record that verified the action, and was made at this time, is its doing. */
export function isOwnRecord(watch: Watch, action: Action, at: number | null): boolean {
  const { shows = "nothing", records } = latestAttempt(action)?.before ?? {};
  // An action that only changed a record must not explain its creation.
  const wasThere = shows !== "nothing" && !records;
  return couldHaveMade(wasThere ? { grace: 0 } : watch, firstGrantOf(action), at);
}

export const firstGrantOf = ({ attempts: [first], createdAt }: Action): number =>
  !first || first.presumed ? createdAt : first.grantedAt;

/** The keys of the records that evidence has shown to be this action's own. */
export function keysVerifying(watch: Watch, action: Action): string[] {
  const attempt = latestAttempt(action);
  if (!attempt?.evidence || !isSuccess(attempt.evidence.status) || action.erased) return [];
  const { verdict, proof } = attempt.check ?? {};
  const shown = verdict === "present" || verdict === "pending";
  const isOwn =
    attempt.effect === "confirmed" ||
    attempt.pendingEndedAt !== null ||
    (shown && proof !== "already_so" && proof !== "unknown") ||
    ((verdict === "failed" || verdict === "repeated") && !attempt.before);
  const records = isOwn ? [exactEvidenceOf(attempt.evidence).body].flat() : [];
  // Any other list holds the records of others too.
  if (records.length > 1 && verdict !== "repeated") return [];
  return records.filter(isJsonObject).flatMap((record) => {
    // The list may wrap what evidence reads bare, as an event does.
    const [listed, bare] = [watch.id(record), idOf(record)];
    if (listed.ok) return keyOf("id", listed.value);
    return typeof bare === "string" || typeof bare === "number" ? keyOf("id", String(bare)) : [];
  });
}

export const withoutValues = (record: JsonObject, sensitive: string[]): JsonObject =>
  hide(record, "args", pathsIn(sensitive)) as JsonObject;

/** Its title and id go wherever people look, so they are made without what people may not see. */
export function wordsFor(watch: Watch, { record }: Pick<ReadRecord, "record">) {
  const shown = withoutValues(record, watch.sensitive);
  const found = watch.id(shown);
  const id = found.ok ? found.value.slice(0, LONGEST_ID).toWellFormed() : null;
  return { id, title: watch.title(shown) ?? `${id ?? "A record"} in ${watch.name}` };
}
