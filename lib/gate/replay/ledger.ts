// The twins and the spending of a replay: what the store would have answered.
import { isOpen } from "../../contract/actions/states";
import { budgetsHeld, spentUnder, type Action, type Twin } from "../action";
import { Known, type Facts, type Question } from "../facts";
import { Inputs } from "../step";
import { twinship } from "../twins";
import { ReplayedRuns } from "./runs";

type Twinship = NonNullable<ReturnType<typeof twinship>>;

export class Ledger {
  readonly runs = new ReplayedRuns();
  /** The ids of the open writes, by fingerprint. */
  private readonly open = new Map<string, Set<string>>();
  /** The twins that have ended, by kind and fingerprint, the first to run out first. */
  private readonly ended = new Map<string, Twinship>();
  /** By name and split: the spending that is still inside the window, oldest first, and its sum. */
  private readonly spending = new Map<string, { slices: Map<number, number>; sum: number }>();

  /** Takes note of where an action stands now. */
  note(action: Action): void {
    const { id, fingerprint } = action;
    const asTwin = twinship(action);
    const open = this.open.get(fingerprint);
    if (isOpen(action.state)) {
      if (asTwin) this.open.set(fingerprint, (open ?? new Set<string>()).add(id));
      return;
    }
    if (open?.delete(id) && open.size === 0) this.open.delete(fingerprint);
    if (!asTwin) return;
    const key = asTwin.twin.as + fingerprint;
    this.ended.delete(key);
    this.ended.set(key, asTwin);
  }

  forgetBefore(now: number): void {
    for (const [key, { until }] of this.ended) {
      if (until > now) return;
      this.ended.delete(key);
    }
  }

  twinOf(fingerprint: string, now: number): Twin | null {
    const recent = (as: Twin["as"]) => {
      const found = this.ended.get(as + fingerprint);
      return found && found.until > now ? found.twin : null;
    };
    const [id] = this.open.get(fingerprint) ?? [];
    return recent("rejected") ?? (id ? { id, as: "duplicate" } : recent("duplicate"));
  }

  /** With the sign -1 it gives back what the action holds, if that is still inside the window. */
  spend(action: Action, sign: 1 | -1): void {
    for (const reservation of budgetsHeld(action)) {
      const { split, start, amount } = reservation;
      const key = `${spentUnder(action.envelope.tool, reservation).at(-1)}\n${split}`;
      const budget = this.spending.get(key) ?? { slices: new Map<number, number>(), sum: 0 };
      if (sign < 0 && !budget.slices.has(start)) continue;
      budget.slices.set(start, (budget.slices.get(start) ?? 0) + sign * amount);
      budget.sum += sign * amount;
      this.spending.set(key, budget);
    }
  }

  /** Under one policy, a pattern has spent at least what any of its tools has. */
  spent({ names, split, from }: Extract<Question, { fact: "spent" }>): number {
    const budget = this.spending.get(`${names.at(-1)}\n${split}`);
    if (!budget) return 0;
    for (const [start, amount] of budget.slices) {
      if (start >= from) break;
      budget.slices.delete(start);
      budget.sum -= amount;
    }
    return budget.sum;
  }
}

/** The ledger answers their questions at once. No attempt is ever live in it. */
export class LedgerInputs extends Inputs {
  constructor(ledger: Ledger, facts: Facts, now: number) {
    const known = new Known((question) => {
      if (question.fact === "twin") return ledger.twinOf(question.fingerprint, now);
      if (question.fact === "spent") return ledger.spent(question);
      if (question.fact === "before")
        return { of: question.of, reading: { cause: "it is a replay", observedAt: now } };
      if (question.fact === "run") return ledger.runs.get(question.traceId)?.answer(question);
      if (question.fact === "allowances") return [];
      if (question.fact === "uncounted") return false;
      if (question.fact === "turn") return { latest: null, busy: false };
      return question.fact === "live" ? 0 : undefined;
    });
    super({ ...facts, known }, now);
  }

  /** A replay records nothing, so it skips the hashing, which is costly. */
  override digestOf(): string {
    return "";
  }
}
