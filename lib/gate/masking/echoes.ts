// Finds values again inside other text, such as a card number in an error, in time linear in both.
import type { Json } from "../../contract/values/json";
import { MASKED } from "../../contract/actions/masked";
import { isFieldName, jsonIn, MOST_NESTED } from "./hide";
import { isPlain, plainLetters, readingsOf, type Letters } from "./letters";

/** A shorter value would be found by chance everywhere, and one under `WORD` counts only as a whole word. */
const SHORTEST = 3;
const WORD = 8;
/** A long value is looked for in pieces, since text that quotes it is often cut short. */
const PIECE = 24;

/** An amount is written with or without its cents. */
function spellingsOf(text: string): string[] {
  if (!/^-?\d{1,15}(\.\d{1,6})?$/.test(text) || /^0\d/.test(text)) return [text];
  const amount = Number(text);
  return [text, String(amount), ...(/\.\d{3}/.test(text) ? [] : [amount.toFixed(2)])];
}

function hashAt(letters: string, at: number, length: number): number {
  let hash = 0;
  for (let n = 0; n < length; n++) hash = (Math.imul(hash, 131) + letters.charCodeAt(at + n)) | 0;
  return hash & 0x3fffffff;
}

export type Scrub = (text: string) => string;

/** Values to be looked for, however they are escaped, spaced or grouped. */
export class Echoes {
  private readonly added = new Set<string>();
  /** Each piece, with its value's letters from there to the end. */
  private readonly pieces = new Map<string, string>();
  /** The lengths of the pieces, as bits, by the hash of how they start. */
  private readonly long = new Map<number, number>();
  private readonly short = new Map<number, number>();
  private shortest = PIECE;

  /** It also finds all that `base` does. */
  constructor(
    private readonly marker = MASKED,
    private readonly base?: Echoes,
  ) {}

  /** Each text and number that the value holds, and each key that is not a field's name. */
  add(value: Json, nested = 0): this {
    if (typeof value === "object") {
      for (const child of Object.values(value ?? {})) this.add(child, nested);
      this.addKeys(value);
    } else if (typeof value !== "boolean" && value !== MASKED) {
      this.addText(String(value).trim(), nested);
    }
    return this;
  }

  /** `add` in small steps, for a caller that takes turns. */
  *adding(value: Json): Generator<unknown, unknown, unknown> {
    if (typeof value !== "object" || value === null) return yield this.add(value);
    for (const child of Object.values(value)) yield* this.adding(child);
    this.addKeys(value);
  }

  private addKeys(value: object | null): void {
    for (const key of Array.isArray(value) ? [] : Object.keys(value ?? {}))
      if (!isFieldName(key)) this.add(key, MOST_NESTED);
  }

  private addText(text: string, nested: number): void {
    if (text.length < SHORTEST || this.added.has(text) || this.base?.added.has(text)) return;
    this.added.add(text);
    if (nested < MOST_NESTED) this.add(jsonIn(text) ?? null, nested + 1);
    for (const spelling of spellingsOf(text)) {
      const plain = plainLetters(spelling);
      for (const letters of plain === null ? readingsOf(spelling).map((it) => it.letters) : [plain])
        if (spelling.length >= SHORTEST && letters.length > 1) this.addLetters(letters);
    }
  }

  private addLetters(letters: string): void {
    for (let from = 0; from < letters.length; from += PIECE) {
      const rest = letters.slice(Math.max(0, Math.min(from, letters.length - PIECE)));
      const piece = rest.slice(0, PIECE);
      if (this.pieces.has(piece)) continue;
      this.pieces.set(piece, rest);
      this.shortest = Math.min(this.shortest, piece.length);
      const lengths = piece.length < WORD ? this.short : this.long;
      const start = hashAt(piece, 0, piece.length < WORD ? 2 : WORD);
      lengths.set(start, (lengths.get(start) ?? 0) | (1 << piece.length));
    }
  }

  /** Puts the marker in place of each echo. */
  readonly scrub: Scrub = (text) => {
    if (text.length < Math.min(this.shortest, this.base?.shortest ?? PIECE) && isPlain(text))
      return text;
    const letters = plainLetters(text);
    const seekers = (this.base ? [this, this.base] : [this]).filter((it) => it.mayStartIn(letters));
    if (seekers.length === 0) return text;
    const found = readingsOf(text).flatMap((reading) =>
      seekers.flatMap((it) => it.echoesIn(reading)),
    );
    if (found.length === 0) return text;
    let [scrubbed, covered] = ["", -1];
    for (const [start, end] of found.sort(([a], [b]) => a - b)) {
      if (start > covered) scrubbed += text.slice(Math.max(covered, 0), start) + this.marker;
      covered = Math.max(covered, end);
    }
    return (scrubbed + text.slice(covered)).toWellFormed();
  };

  /** Most texts hold no echo, and this is several times quicker than finding that in full. */
  private mayStartIn(letters: string | null): boolean {
    if (letters === null || this.pieces.size === 0) return this.pieces.size > 0;
    for (let at = 0; at < letters.length; at++) {
      if (at + WORD <= letters.length && this.long.has(hashAt(letters, at, WORD))) return true;
      if (this.short.size > 0 && this.short.has(hashAt(letters, at, 2))) return true;
    }
    return false;
  }

  private echoesIn(reading: Letters): [start: number, end: number][] {
    const found: [number, number][] = [];
    for (let at = 0, covered = 0; at < reading.letters.length; at++) {
      const end = this.endOfEcho(reading, at);
      if (end <= covered) continue;
      const start = at < covered ? found.pop()?.[0] : undefined;
      found.push([start ?? reading.placeOf(at), reading.placeOf(end - 1, true)]);
      covered = end;
      // Only an echo that starts in its last piece can reach past it.
      at = Math.max(at, end - PIECE);
    }
    return found;
  }

  /** Zero if none starts here. */
  private endOfEcho(reading: Letters, at: number): number {
    const { letters } = reading;
    let lengths = at + WORD > letters.length ? 0 : (this.long.get(hashAt(letters, at, WORD)) ?? 0);
    if (this.short.size > 0 && reading.isEdge(at))
      lengths |= this.short.get(hashAt(letters, at, 2)) ?? 0;
    while (lengths !== 0) {
      const length = 31 - Math.clz32(lengths);
      lengths ^= 1 << length;
      let end = at + length;
      const rest = end <= letters.length && this.pieces.get(letters.slice(at, end));
      if (!rest || (length < WORD && !reading.isEdge(end))) continue;
      while (end < letters.length && letters[end] === rest[end - at]) end++;
      return end;
    }
    return 0;
  }
}

export const scrubbing = (values: Json[], marker = MASKED): Scrub =>
  new Echoes(marker).add(values).scrub;

/** Keys can hold a value too. Two that become the same are told apart, so that no field is lost. */
export function scrubJson(value: Json, scrub: Scrub): Json {
  if (typeof value === "string") return scrub(value);
  if (typeof value === "number") return scrub(String(value)) === String(value) ? value : MASKED;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => scrubJson(item, scrub));
  const keys = Object.keys(value);
  const children = keys.map((key) => scrubJson(value[key] as Json, scrub));
  if (keys.every((key, n) => children[n] === value[key] && scrub(key) === key)) return value;
  const taken = new Set(keys);
  return Object.fromEntries(
    keys.map((key, n) => {
      let shown = scrub(key);
      while (shown !== key && taken.has(shown)) shown += ` ${taken.size}`;
      taken.add(shown);
      return [shown, children[n] as Json];
    }),
  );
}
