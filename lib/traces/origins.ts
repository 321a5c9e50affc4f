// Looks for a call's texts in what came before it. It is given only what people are shown, so it cannot confirm a guess at a masked value.
import { MASKED } from "../contract/actions/masked";
import type { ArgPath } from "../contract/actions/views";
import { shortened } from "../contract/actions/worst";
import type { EarlierCall, Origin, Passage, TracedValue } from "../contract/runs/origins";
import type { Piece } from "../contract/runs/story";
import { isJsonObject, type Json, type JsonObject } from "../contract/values/json";
import { foldCase } from "../contract/values/letter-case";
import { mentionAt } from "../policy/cel/mentions";
import { webAddressesIn } from "../policy/cel/web-addresses";
import { codeAt, isCode, ungrouped } from "./codes";
import { piecesOf } from "./pieces";

const MOST_VALUES = 50;
/** A shorter text is found by chance. */
const SHORTEST = 3;
const SHORTEST_INSIDE = 6;
const LONGEST = 2000;
const AROUND = 160;
const LONGEST_FIELD = 60;
const ADDRESS =
  /(?<![\p{L}\d._+-])[\p{L}\d._+-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){1,8}/gu;

interface Sought extends Omit<TracedValue, "origin"> {
  origin?: Origin;
  /** Set on a link's host name, which is reported only if the link itself is not found. */
  link?: Sought;
  /**
   * The first result that has it as part of a longer value. Used only if no result has it by
   * itself.
   */
  inside?: Origin;
}

function* textsIn(value: Json, path: ArgPath = []): Generator<Sought> {
  if (typeof value === "string") yield { path, text: value.trim() };
  else if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* textsIn(item, [...path, index]);
  else if (isJsonObject(value))
    for (const [key, child] of Object.entries(value)) yield* textsIn(child, [...path, key]);
}

const isProse = ({ text }: Sought) => /\s/.test(text);

/**
 * Yields a text, and then its links and addresses, since a model rewords a message but copies
 * those.
 */
function* withParts(whole: Sought): Generator<Sought> {
  const { path, text } = whole;
  yield whole;
  for (const [address] of text.matchAll(ADDRESS)) yield { path, part: "address", text: address };
  for (const found of webAddressesIn(text)) {
    const link = found === text ? whole : { path, part: "link" as const, text: found };
    yield link;
    const site = /^(?:[a-z]+:\/\/)?(?:[^/?#]*@)?([^/?#:]+)/i.exec(found)?.[1];
    if (site) yield { path, part: "site", text: site, link };
  }
}

function unsought({ text }: Sought): Origin | undefined {
  if (text.includes(MASKED)) return { kind: "unsought", because: "masked" };
  if (text.length < SHORTEST) return { kind: "unsought", because: "short" };
  return text.length > LONGEST ? { kind: "unsought", because: "long" } : undefined;
}

function passageIn(text: string, start: number, end: number): Passage {
  const [from, to] = [Math.max(0, start - AROUND), end + AROUND];
  const [before, after] = [text.slice(from, start), text.slice(end, to)];
  return {
    before: (from > 0 ? `…${before.replace(/^\S{0,20}\s/, "")}` : before).toWellFormed(),
    match: shortened(text.slice(start, end)),
    after: (to < text.length ? `${after.replace(/\s\S{0,20}$/, "")}…` : after).toWellFormed(),
  };
}

interface Found {
  isWhole: boolean;
  field?: string;
  passage: Passage;
}

/** A text's values, read once for all that is looked for in them. */
class Haystack {
  private readonly pieces: Piece[];
  private readonly whole = new Map<string, Piece>();
  private readonly joined: string;
  private readonly folded: string;
  private bare?: string;

  constructor(private readonly text: string) {
    this.pieces = [...piecesOf(text)];
    for (const piece of this.pieces.toReversed())
      this.whole.set(foldCase(piece.text.trim()), piece);
    this.joined = this.pieces.map((piece) => piece.text).join("\0");
    this.folded = foldCase(`${this.joined}\0${text}`);
  }

  find(value: string): Found | null {
    return this.findAsWritten(value) ?? this.findRegrouped(value);
  }

  private findRegrouped(value: string): Found | null {
    const at = isCode(value) && codeAt(this.joined, value, (this.bare ??= ungrouped(this.joined)));
    return at ? this.foundAt(at.start, at.end - at.start) : null;
  }

  private findAsWritten(value: string): Found | null {
    const folded = foldCase(value);
    const exact = this.whole.get(folded);
    if (exact) return foundIn(exact, 0, exact.text.length, true);
    if (!this.folded.includes(folded)) return null;
    const at = mentionAt(this.joined, value);
    if (at) return this.foundAt(at.start, value.length);
    // A text that only starts like JSON loses punctuation when it is split, so search it whole too.
    const plain = this.pieces.length > 1 && mentionAt(this.text, value);
    return plain ? foundIn({ text: this.text }, plain.start, plain.end) : null;
  }

  findInside(value: string): Found | null {
    const at = value.length < SHORTEST_INSIDE ? -1 : this.joined.indexOf(value);
    return at < 0 ? null : this.foundAt(at, value.length);
  }

  private foundAt(at: number, length: number): Found | null {
    let start = at;
    for (const piece of this.pieces) {
      if (start < piece.text.length)
        return foundIn(piece, start, start + length, length === piece.text.length);
      start -= piece.text.length + 1;
    }
    return null;
  }
}

const foundIn = ({ field, text }: Piece, start: number, end: number, isWhole = false): Found => ({
  isWhole,
  field: field && shortened(field, LONGEST_FIELD),
  passage: passageIn(text, start, end),
});

/**
 * Finds where each of a call's values first appeared. Call `said`, `given` and `returned` in the
 * order in which things happened.
 */
export class Tracer {
  private readonly sought: Sought[];
  readonly untraced: number;

  /** `isAmended` says of a path whether a reviewer put its value there. */
  constructor(args: JsonObject, isAmended: (path: ArgPath) => boolean) {
    const distinct = new Map<string, Sought>();
    for (const whole of textsIn(args)) {
      for (const it of withParts(whole)) {
        const key =
          it.text === MASKED ? JSON.stringify(it.path) : `${it.link ? "site" : ""} ${it.text}`;
        if (it.text && !distinct.has(key)) distinct.set(key, it);
      }
    }
    const all = [...distinct.values()];
    const values = all.filter(({ link }) => !link);
    // If there are too many values, ids and addresses come before prose.
    const chosen = new Set(
      values.toSorted((a, b) => Number(isProse(a)) - Number(isProse(b))).slice(0, MOST_VALUES),
    );
    this.untraced = values.length - chosen.size;
    this.sought = all.filter((it) => chosen.has(it.link ?? it));
    for (const it of this.sought)
      it.origin =
        unsought(it) ?? (!it.part && isAmended(it.path) ? { kind: "amendment" } : undefined);
  }

  private get open(): Sought[] {
    return this.sought.filter(({ origin }) => !origin);
  }

  said(text: string): void {
    for (const it of this.sought) {
      const wasRead = it.origin && "call" in it.origin;
      const at = (!it.origin || wasRead) && (mentionAt(text, it.text) ?? codeAt(text, it.text));
      if (at && wasRead) it.saidLater = true;
      else if (at) it.origin = { kind: "request", passage: passageIn(text, at.start, at.end) };
    }
  }

  given(context: JsonObject): void {
    const haystack = new Haystack(JSON.stringify(context));
    for (const it of this.open) {
      const found = haystack.find(it.text);
      if (found) it.origin = { kind: "context", field: found.field ?? found.passage.match };
    }
  }

  returned(call: EarlierCall, args: JsonObject, text: string): void {
    const { open } = this;
    if (open.length === 0) return;
    const haystack = new Haystack(text);
    let sent: Haystack | undefined;
    for (const it of open) {
      const alone = haystack.find(it.text);
      const found = alone ?? (it.inside ? null : haystack.findInside(it.text));
      if (!found) continue;
      const { isWhole, field, passage } = found;
      sent ??= new Haystack(JSON.stringify(args));
      it[alone ? "origin" : "inside"] =
        (sent.find(it.text) ?? (!alone && sent.findInside(it.text)))
          ? { kind: "echo", call }
          : { kind: isWhole ? "field" : "text", call, field, passage };
    }
  }

  get values(): TracedValue[] {
    const originOf = ({ origin, inside }: Sought) => origin ?? inside;
    return this.sought
      .filter((it) => !it.link || (originOf(it) && !originOf(it.link)))
      .map((it) => ({
        path: it.path,
        part: it.part,
        text: shortened(it.text),
        origin: originOf(it) ?? { kind: "nowhere" },
        saidLater: it.saidLater,
      }));
  }
}
