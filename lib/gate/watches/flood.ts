// However many records nothing explains, people get few items and one notice.
import type { ReadRecord, RecordVerdict } from "./records";

/** The most items that one watch keeps open. Further records are counted on one more. */
const MOST_OPEN = 100;

export type Due = Extract<RecordVerdict, { is: "unexplained" }> & { read: ReadRecord };

interface Standing {
  /** Its items that are open, besides the one for many. */
  open: number;
  /** That one is open, and says that the watch looks wrong. */
  looksWrong: boolean;
  /** How many records nothing explains, counting those that are too young to report. */
  waiting: number;
  /** How many actions of its tools took effect in the same time, and have no record. */
  unmatched: number;
}

interface Shares {
  singly: Due[];
  together: Due[];
  /** Why the watch itself looks wrong, if it does. No record is then reported singly. */
  fault: string | null;
}

export function shareOut(due: Due[], standing: Standing): Shares {
  const { open, looksWrong } = standing;
  const fault = faultShownBy(due, standing);
  const shares: Shares = { singly: [], together: [], fault };
  const repeated = new Set<string | undefined>();
  let room = fault || looksWrong ? 0 : MOST_OPEN - open;
  for (const it of due) {
    // The action is the item, however many records it has.
    const fits = (it.repeats && repeated.has(it.names)) || room-- > 0;
    if (fits && it.repeats) repeated.add(it.names);
    shares[fits ? "singly" : "together"].push(it);
  }
  return shares;
}

function faultShownBy(due: Due[], { waiting, unmatched }: Standing): string | null {
  // A steady stream passes `grace` only a few records at a time, so the younger records count too.
  const isAdrift = waiting > MOST_OPEN && unmatched > MOST_OPEN;
  const misread = due.filter((it) => it.misread);
  if (misread.length > MOST_OPEN || (isAdrift && misread.length > due.length / 2))
    return `The watch cannot read these records, so it may be wrong. For example: ${misread[0]?.why}`;
  if (new Set(due.filter((it) => it.repeats).map((it) => it.names)).size > MOST_OPEN)
    return "Many actions each have a second record, so the watch may be listing one effect twice.";
  return isAdrift
    ? "Many records name no action while many granted actions have no record, so the watch's action may be wrong."
    : null;
}

export const TOO_MANY = `No action explains these records. A watch keeps ${MOST_OPEN} items open, and counts the rest here.`;
