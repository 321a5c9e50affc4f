// What the console asks about watches and what they find.
import type { RecordCounts, RecordKind } from "../actions/watches";
import type { RunView } from "../runs/runs";
import type { JsonObject } from "../values/json";
import type { ActionLink } from "./console";

export interface AlikeAction extends ActionLink {
  agent: string;
  /** The values that its arguments or result have in common with the record. */
  shared: string[];
  /** Why the record cannot be its doing. Null if it can. */
  ruledOut: string | null;
}

/** GET /actions/:id/leads: where an unexplained record may have come from. */
export interface Leads {
  /** The action that the record names, and the one that a person has said it is. */
  names: ActionLink | null;
  explainedBy: ActionLink | null;
  /** The most alike first. */
  alike: AlikeAction[];
  /** Those that were under way when it was made. */
  runs: Pick<RunView, "traceId" | "name" | "agent" | "startedAt">[];
}

/** POST /policy/draft-expected: the lines that would pass over a record, and the draft with one of them. */
export interface ExpectedDraft {
  watch: string;
  lines: string[];
  source: string | null;
}

export interface TriedRecord {
  title: string;
  madeAt: string | null;
  is: RecordKind;
  /** Why it is unexplained. */
  why: string | null;
  /** The action that explains it, or that it names. */
  actionId: string | null;
  record: JsonObject;
}

/** POST /policy/watch-trials: the last day's records, and what a draft's watch would make of each. */
export interface WatchTrial {
  source: string;
  since: string;
  /** Why the list was not read to its end. */
  cause: string | null;
  counts: RecordCounts;
  /** Records that the list gave and that do not count: from before `since`, and with an earlier one's id. */
  older: number;
  again: number;
  /** Explained records that also meet `expected`. The watch would miss the same write if it bypassed the gate. */
  alsoExpected: number;
  /** The first few of each kind, unexplained ones first. */
  records: TriedRecord[];
}
