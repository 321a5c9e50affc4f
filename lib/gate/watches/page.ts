// One page of a watch's list, as records. Whatever is not understood is a failure, never an empty list.
import { isJsonObject, type Json, type JsonObject } from "../../contract/values/json";
import { evaluated, failed } from "../../policy/cel/evaluated";
import type { Evaluated, NextPage, Watch, WatchScope } from "../../policy/policy";
import { exactEvidenceOf, isGone, readable, type Reading } from "../evidence/reading";

const SAYS_MORE =
  /^(has_?(more|next(_?page)?)|more|next(_?(page|cursor|token|page_?token|link|url))?|@odata\.nextLink|incomplete_results|(is_?)?truncated)$/i;
const HALF_A_CHARACTER = /\\ud[89a-f]/i;

interface RecordPage {
  records: JsonObject[];
  next: NextPage;
  /** Set if the watch has no `next`, and this field of the answer says that the list goes on. */
  unfollowed?: string;
}

export function readRecords(
  watch: Watch,
  scope: WatchScope,
  reading: Reading,
): Evaluated<RecordPage> {
  const answer = readable(reading);
  if (typeof answer === "string") return failed(answer);
  if (isGone(answer.status)) return failed(`the list itself was not found (${answer.status})`);
  if (answer.status === 206) return failed("the destination sent only a part of the list (206)");
  const exact = exactEvidenceOf(answer);
  if (exact.body === null) return failed("the destination's answer is not JSON");
  const body = HALF_A_CHARACTER.test(answer.text) ? wellFormed(exact.body) : exact.body;
  const seen = { ...scope, evidence: { ...exact, body } };

  const found = watch.records(seen);
  if (!found.ok) return failed(`records cannot be evaluated (${found.cause})`);
  const records = found.value.map((it) => (isJsonObject(it) ? it : { value: it }));
  if (!watch.next) return evaluated({ records, next: true, unfollowed: saysMore(body) });
  const next = watch.next(seen);
  if (!next.ok) return failed(`next cannot be evaluated (${next.cause})`);
  return evaluated({ records, next: next.value });
}

const saysMore = (body: Json): string | undefined =>
  isJsonObject(body)
    ? Object.keys(body).find((key) => body[key] && SAYS_MORE.test(key))
    : undefined;

/** Text with a lone surrogate has no digest, and one such record must not make the whole list unreadable. */
function wellFormed(value: Json): Json {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(wellFormed);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, it]) => [key.toWellFormed(), wellFormed(it)]),
  );
}
