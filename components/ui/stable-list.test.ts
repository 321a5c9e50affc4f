import { expect, it } from "vitest";
import { mergeRows } from "./stable-list";

const rows = (ids) => [...ids].map((id) => ({ id, item: id, gone: false }));

/** Rows that have gone are in capitals. */
function merged(shown, latest, grows) {
  const list = mergeRows(rows(shown), rows(latest), grows);
  return [list.rows.map(({ id, gone }) => (gone ? id.toUpperCase() : id)).join(""), list.waiting];
}

it.each([
  ["fills an empty list at once", "", "ab", ["ab", 0]],
  ["holds back rows that would push others down", "bd", "abcd", ["bd", 2]],
  ["adds rows at the end", "ab", "abcd", ["abcd", 0]],
  ["keeps the place of a row that has left", "abc", "ac", ["aBc", 0]],
  ["keeps its order when the server's changes", "abc", "cab", ["abc", 0]],
  ["does not swap one whole list for another", "ab", "cd", ["AB", 2]],
])("%s", (_, shown, latest, expected) => {
  expect(merged(shown, latest)).toEqual(expected);
});

it("keeps a row that newer ones pushed off the page", () => {
  expect(merged("bc", "ab", true)).toEqual(["bc", 1]);
});
