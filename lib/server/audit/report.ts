import { plural } from "../../contract/values/plural";
import { inWords, type Extract } from "./extract";
import { erasedEvents, isHistory, type Entry } from "./histories.store";

/** A fault may quote a tampered record, whose control characters must not reach the terminal. */
const printable = (text: string) => text.replace(/\p{Cc}/gu, "\uFFFD");

/** What an audit has met so far. Each fault is reported at once, and only counted here. */
export class AuditReport {
  actions = 0;
  events = 0;
  removed = 0;
  erased = 0;
  masked = 0;
  /** Masked or erased actions that the checkpoint is too old to vouch for. */
  unproven = 0;
  faults = 0;
  /** Set if what is checked is only a part of the history. */
  extract?: Extract;

  private readonly relayed = new Set<string>();

  constructor(private readonly print: (line: string) => void) {}

  count(entry: Entry): void {
    if (isHistory(entry)) {
      this.actions += 1;
      this.events += entry.events.length;
      if (erasedEvents(entry) > 0) this.erased += 1;
      if (entry.masked) this.masked += 1;
    } else this.removed += 1;
  }

  fault(subject: string, cause: string): void {
    const line = printable(`${subject}: ${cause}.`);
    if (this.relayed.has(line)) return;
    this.faults += 1;
    this.print(line);
  }

  /** A fault that a server found. Its export may show the same one, which is then not told twice. */
  relay(line: string): void {
    this.relayed.add(line);
    this.faults += 1;
    this.print(printable(line));
  }

  get summary(): string {
    const removed =
      this.removed > 0 ? `, and ${plural(this.removed, "action")} removed by retention` : "";
    const erased = this.erased > 0 ? ` (${plural(this.erased, "action")} erased)` : "";
    const verdict = this.faults > 0 ? `${plural(this.faults, "fault")} found` : "no fault found";
    return `Checked ${plural(this.actions, "action")} with ${plural(this.events, "event")}${erased}${removed}: ${verdict}.${this.notes}`;
  }

  private get notes(): string {
    const { masked, unproven, extract } = this;
    return [
      extract &&
        ` It is an extract (${printable(inWords(extract))}), so it cannot show that no action was left out.`,
      masked > 0 &&
        ` Values are masked in ${plural(masked, "action")}, and only an audit of the store checks those.`,
      unproven > 0 &&
        ` The checkpoint is from release 0.1.0, so it cannot vouch for the decisions of ${plural(unproven, "masked or erased action")}.`,
    ]
      .filter(Boolean)
      .join("");
  }
}
