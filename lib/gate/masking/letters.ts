// What is left of a text however it is written: with no escapes, letter case, accents, spaces or punctuation.

const GAP = /[\s\p{Z}\p{M}\p{C}\p{Pd}\p{Pi}\p{Pf}.,:;_/\\'"()+]/gu;
const IS_ASCII_GAP = Array.from({ length: 128 }, (_, code) => !plainly(String.fromCharCode(code)));
/** The same, and much quicker, where there is nothing else. */
const ASCII_GAP = /[^!#-&*0-9<-[\]^`-~]/g;
/** Signs, and the scripts that put no spaces between words. */
const NO_WORD =
  /(?:[^\p{L}\p{N}]|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}ー]){1,256}/gu;

/** Bytes as in a URL or in Python, JSON's escapes at any depth, and HTML's references. */
const ESCAPE =
  /(?<bytes>(?:%(?:25)?|\\{1,8}x)[0-9a-f]{2})|\\{1,8}u(?<unit>d[89ab]..\\{1,8}ud[c-f]..|[0-9a-f]{4})|\\{1,8}[nrt]|&#(?<number>\d{1,6}|x[0-9a-f]{1,5});|&(?<name>[a-z]{2,6});/iy;
const NAMED = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", szlig: "ß" }));
const ACCENTED = /^(.)(?:acute|grave|circ|uml|tilde|ring|cedil|caron)$/;

function plainly(character: string): string {
  return character.normalize("NFKD").toUpperCase().toLowerCase().replace(GAP, "");
}

function escapeAt(text: string, at: number) {
  ESCAPE.lastIndex = at;
  return ESCAPE.exec(text);
}

const byteOf = (escape: string) => parseInt(escape.slice(-2), 16);

/** A byte that starts no character of UTF-8 is read as Latin-1. */
function fromBytes(text: string, at: number, first: string): [string, number] {
  const bytes = [byteOf(first)];
  const [lead = 0] = bytes;
  const count = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let length = first.length;
  while (bytes.length < count) {
    const next = escapeAt(text, at + length)?.groups?.bytes;
    if (!next || byteOf(next) >> 6 !== 2) break;
    bytes.push(byteOf(next));
    length += next.length;
  }
  return count > 1 && bytes.length === count
    ? [Buffer.from(bytes).toString(), length]
    : [String.fromCharCode(lead), first.length];
}

/** The character that is escaped here, and the length of its escape. */
function unescaped(text: string, at: number): [string, number] | null {
  const match = escapeAt(text, at);
  if (!match) return null;
  const { bytes, unit, number, name = "" } = match.groups ?? {};
  const { length } = match[0];
  if (bytes) return fromBytes(text, at, bytes);
  if (unit)
    return [String.fromCharCode(...unit.split(/\\+u/i).map((it) => parseInt(it, 16))), length];
  if (number) return [String.fromCodePoint(Number(`0${number}`)), length];
  return [NAMED.get(name) ?? ACCENTED.exec(name)?.[1] ?? "", length];
}

const mayStartEscape = (code: number) => code === 92 || code === 37 || code === 38;
const standsAsItIs = (code: number) => IS_ASCII_GAP[code] === false && !mayStartEscape(code);

export class Letters {
  readonly letters: string;
  /** Of each stretch that was read at once: its first letter, and its start and end in the text. */
  private readonly firsts: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private edges?: Uint8Array;

  constructor(text: string, readEscapes: boolean) {
    const known = new Map<string, string>();
    let letters = "";
    for (let at = 0, end = 1; at < text.length; at = end++) {
      const code = text.charCodeAt(at);
      const escape = readEscapes && mayStartEscape(code) && unescaped(text, at);
      let plain = "";
      if (escape || code >= 128) {
        const character = escape ? escape[0] : String.fromCodePoint(text.codePointAt(at) ?? 0);
        end = at + (escape ? escape[1] : character.length);
        plain = known.get(character) ?? plainly(character);
        known.set(character, plain);
      } else if (!IS_ASCII_GAP[code]) {
        while (end < text.length && standsAsItIs(text.charCodeAt(end))) end++;
        plain = text.slice(at, end);
      }
      if (plain === "") continue;
      this.firsts.push(letters.length);
      this.starts.push(at);
      this.ends.push(end);
      letters += plain;
    }
    this.letters = letters.toLowerCase();
  }

  private stretchOf(letter: number): number {
    let low = 0;
    for (let high = this.firsts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if ((this.firsts[middle] ?? 0) <= letter) low = middle;
      else high = middle;
    }
    return low;
  }

  /** Where the letter starts in the text, or with `after` ends. */
  placeOf(letter: number, after = false): number {
    const stretch = this.stretchOf(letter);
    const first = this.firsts[stretch] ?? 0;
    const start = this.starts[stretch] ?? 0;
    const end = this.ends[stretch] ?? 0;
    const count = (this.firsts[stretch + 1] ?? this.letters.length) - first;
    if (count === end - start) return start + letter - first + Number(after);
    return after ? end : start;
  }

  /** Whether a word of the text ends before this letter. */
  isEdge(letter: number): boolean {
    this.edges ??= this.findEdges();
    return this.edges[letter] === 1;
  }

  private findEdges(): Uint8Array {
    const { letters, firsts, starts, ends } = this;
    const edges = new Uint8Array(letters.length + 1);
    edges[letters.length] = 1;
    firsts.forEach((first, n) => (edges[first] = Number(starts[n] !== ends[n - 1])));
    for (const { index, 0: signs } of letters.matchAll(NO_WORD))
      edges.fill(1, index, index + signs.length + 1);
    return edges;
  }
}

/** Whether it has only ASCII and no escape. */
export const isPlain = (text: string): boolean => !/[\\%&\x80-\uffff]/.test(text);

/** The letters of a plain text, without their places. Null for any other. */
export const plainLetters = (text: string): string | null =>
  isPlain(text) ? text.replace(ASCII_GAP, "").toLowerCase() : null;

/** `C:\new` holds no escape, and `a\nb` does, so a text that may hold one is read both ways. */
export const readingsOf = (text: string): Letters[] =>
  (/[\\%&]/.test(text) ? [false, true] : [false]).map((escapes) => new Letters(text, escapes));
