// People write an account or a phone number in groups, and a model passes it on without them.

const GAP = " \u00a0\u202f()-";
const GAPS = new RegExp(`[${GAP}]`, "g");
const CODE = /^\+?(?=(?:\D*\d){4})[A-Z\d]{8,40}$/;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/**
 * Removes the gaps and upper-cases only ASCII, so that `codeAt` can map positions back to the text.
 */
export const ungrouped = (text: string): string =>
  text.replace(GAPS, "").replace(/[a-z]+/g, (letters) => letters.toUpperCase());

export const isCode = (value: string): boolean => CODE.test(ungrouped(value));

/**
 * The first place of a code in a text, ignoring how each is grouped. `bare` is `ungrouped(text)`,
 * if the caller has it.
 */
export function codeAt(
  text: string,
  value: string,
  bare?: string,
): { start: number; end: number } | null {
  if (!isCode(value)) return null;
  const [within, code] = [bare ?? ungrouped(text), ungrouped(value)];
  if (!within.includes(code)) return null;
  const places: number[] = [];
  for (let at = 0; at < text.length; at++) if (!GAP.includes(text.charAt(at))) places.push(at);
  for (let at = within.indexOf(code); at >= 0; at = within.indexOf(code, at + 1)) {
    const [start, end] = [places[at] ?? 0, (places[at + code.length - 1] ?? 0) + 1];
    if (!LETTER_OR_DIGIT.test(text.charAt(start - 1) + text.charAt(end))) return { start, end };
  }
  return null;
}
