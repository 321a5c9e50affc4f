// Search by the starts of words. Both stores are given the same words, so they find the same actions.
import type { Json } from "../contract/json";
import type { Action } from "../gate/action";
import type { Dialect } from "./location";
import { sql, type Sql } from "./sql";

const MAX_WORDS = 200;
const MAX_WORD_LENGTH = 40;

function collect(words: Set<string>, value: Json): Set<string> {
  if (typeof value === "object") {
    for (const child of Object.values(value ?? {}))
      if (words.size < MAX_WORDS) collect(words, child);
    return words;
  }
  for (const [word] of String(value)
    .toLowerCase()
    .matchAll(/[\p{L}\p{M}\p{N}]+/gu)) {
    if (words.size >= MAX_WORDS) break;
    words.add(word.length > MAX_WORD_LENGTH ? [...word].slice(0, MAX_WORD_LENGTH).join("") : word);
  }
  return words;
}

export function wordsOf({ id, key, title, run, envelope }: Action): string {
  const { agent, tool, resource, onBehalfOf, args } = envelope;
  const texts = [id, agent, tool, resource, onBehalfOf, run?.taskId ?? null, title, key, args];
  return [...collect(new Set(), texts)].join(" ");
}

/** Joins `"Action" a` to the words that match, or is null if the query has none. Order by `seq`, which is the fast way. */
export function wordMatch(
  dialect: Dialect,
  query: string,
): { from: Sql; where: Sql; seq: Sql } | null {
  const words = [...collect(new Set(), query)];
  if (words.length === 0) return null;
  if (dialect === "sqlite") {
    return {
      from: sql`(SELECT rowid AS "match" FROM "ActionWords"(${words.map((word) => `"${word}"*`).join(" ")})) w CROSS JOIN "Action" a`,
      where: sql`a."seq" = w."match"`,
      seq: sql`w."match"`,
    };
  }
  return {
    from: sql`(SELECT "seq" AS "match" FROM "ActionWords" WHERE "words" @@ ${words.map((word) => `'${word}':*`).join(" & ")}::tsquery) w, "Action" a`,
    where: sql`a."seq" = w."match"`,
    seq: sql`w."match"`,
  };
}
