import {
  FATES,
  type Fate,
  type ReplayChange,
  type ReplayReport,
} from "../../contract/policy/policy";
import { isWaiting } from "../../contract/actions/states";
import type { Action } from "../action";
import { maskedPaths } from "../masking/mask";
import type { OnRecord } from "./runs";
import { list, withoutSensitive, type Side, type Sides } from "./sides";
import { Simulation, type Played } from "./simulation";
import { WaitingCheck } from "./waiting";

const noFates = () =>
  Object.fromEntries(Object.keys(FATES).map((fate) => [fate, 0])) as Record<Fate, number>;

/**
 * Plays recorded actions under two policies and gathers the differences. Playing both keeps
 * the draft from being blamed for what earlier versions decided.
 */
export class Replay {
  private readonly simulations: Record<Side, Simulation>;
  private readonly totals = { before: noFates(), after: noFates() };
  private readonly changes = new Map<string, ReplayChange>();
  private readonly waiting: WaitingCheck;
  private replayed = 0;
  private masked = 0;

  /** Every action draws on budgets and makes twins, but only the `counted` ones are reported. */
  constructor(
    private readonly sides: Sides,
    now: number,
    private readonly counted: (action: Action) => boolean = () => true,
  ) {
    this.simulations = { before: new Simulation(sides.before), after: new Simulation(sides.after) };
    this.waiting = new WaitingCheck(sides, now);
  }

  play(real: Action, onRecord?: OnRecord): void {
    if (real.unexplained) return;
    if (real.erased) return Object.values(this.simulations).forEach((it) => it.passOver(real));
    const counted = this.counted(real);
    const recorded = withoutSensitive(real, this.sides);
    if (counted && maskedPaths(real)) this.masked++;
    const results: Partial<Record<Side, Played>> = {};
    for (const side of ["before", "after"] as const) {
      this.simulations[side].play(
        recorded,
        (played) => {
          results[side] = played;
          if (counted && results.before && results.after)
            this.compare(results.before, results.after);
        },
        onRecord,
      );
    }
    if (counted && isWaiting(recorded.state)) this.waiting.play(real, onRecord);
  }

  finish(): ReplayReport {
    for (const simulation of Object.values(this.simulations)) simulation.advanceTo(Infinity);
    const changes = [...this.changes.values()].sort((a, b) => b.count - a.count);
    const { replayed, masked, totals, waiting } = this;
    return { replayed, masked, totals, changes, ...waiting.report };
  }

  private compare({ fate: from }: Played, { fate: to, action }: Played): void {
    this.replayed++;
    this.totals.before[from]++;
    this.totals.after[to]++;
    if (from === to) return;
    const change = this.changes.get(`${from} ${to}`) ?? { from, to, count: 0, actions: [] };
    this.changes.set(`${from} ${to}`, change);
    list(change, action);
  }
}
