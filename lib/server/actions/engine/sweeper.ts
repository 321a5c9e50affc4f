// Moves the actions that nobody is calling about: timers, checks, and admission after a change.
import type { Action } from "../../../gate/action";
import { CLOCK_TOLERANCE_MS } from "../../../gate/time/clock";
import { targetRereadAt } from "../../../gate/time/timers";
import { Sight } from "../../db/sight";
import type { InForceCache } from "../../policy/in-force";
import type { Context } from "../../runtime/context";
import { onceASecond } from "../../runtime/log";
import type { Affected } from "../../runtime/readmit";
import { giveWay } from "../../runtime/turns";
import { fitting } from "../projections/catch-up.store";
import { findAction } from "../queries/actions.store";
import { isCheckDue, type Checks } from "./checks";
import { bringForward, leaseActions, listStale, type Unread } from "./due.store";
import { isQuestion, type Gate } from "./gate";

const LEASE_MS = 10_000;
const ROUND = 100;
const READMIT_PATIENCE_MS = 2000;

/** Each slice is one commit, which others wait for. */
async function inSlices(
  all: Unread[],
  move: (one: Unread) => Promise<void>,
  enough?: () => boolean,
) {
  for (let start = 0; start < all.length && !enough?.();) {
    await giveWay();
    const slice = fitting(all.slice(start, start + ROUND));
    await Promise.all(slice.map(move));
    start += slice.length;
  }
}

export class Sweeper {
  /** How far the time of day has been ahead of a clock that cannot step. */
  private clockLead: number | null = null;

  constructor(
    private readonly context: Context,
    private readonly inForceCache: InForceCache,
    private readonly gate: Gate,
    private readonly checks: Checks,
  ) {}

  /** For a server: a check that one of its commits makes due does not wait for the sweep. */
  checkAtOnce(): void {
    this.gate.onChange(({ action }) => {
      if (isCheckDue(action, this.context.clock.now())) void this.scheduleCheck(action);
    });
  }

  /**
   * Call after a change to policy or halts, so that the answer to it finds the affected actions moved.
   * It gives up waiting after two seconds; a server's background job sees to the rest, and to all others.
   */
  async readmit(affected?: Affected): Promise<void> {
    const giveUpAt = performance.now() + READMIT_PATIENCE_MS;
    await this.readmitAll(affected, () => performance.now() >= giveUpAt);
  }

  async sweep(): Promise<boolean> {
    const now = this.context.clock.now();
    await this.followClock(now);
    const due = await leaseActions(this.context.store, { now, forMs: LEASE_MS, limit: ROUND });
    await inSlices(due, async ({ id, tool }) => {
      const { action } = (await findAction(this.context.store, Sight.whole, id)) ?? {};
      if (!action) return;
      if (isCheckDue(action, now)) await this.scheduleCheck(action);
      else await this.tick(id, tool, now >= (targetRereadAt(action) ?? Infinity));
    });
    return due.length === ROUND;
  }

  async readmitAll(
    affected?: Affected,
    enough = () => this.context.stopping.signal.aborted,
  ): Promise<void> {
    const stale = await listStale(this.context.store, affected);
    if (stale.length > 0) await this.inForceCache.readAhead(this.context.store.db);
    await inSlices(stale, ({ id, tool }) => this.tick(id, tool, false), enough);
  }

  /** A fault stops no other action, nor the change that asked for this. The action is tried again later. */
  private async tick(id: string, tool: string, reread: boolean): Promise<void> {
    try {
      const result = await this.gate.executeWithoutReading(Sight.whole, id, {
        type: "tick",
        reread,
      });
      if (isQuestion(result)) this.checks.scheduleTargetRead(id, tool);
    } catch (err) {
      this.logFault(err, id);
    }
  }

  private scheduleCheck(action: Action): Promise<void> {
    return this.checks.schedule(action).catch((err: unknown) => this.logFault(err, action.id));
  }

  private readonly logFault = onceASecond((err: unknown, actionId: string) =>
    this.context.log.error({ err, actionId }, "an action could not be moved on"),
  );

  /** Times that were set before the clock stepped back are too far off, so their actions are looked at now. */
  private async followClock(now: number): Promise<void> {
    const lead = now - performance.now();
    const { store } = this.context;
    if (this.clockLead === null) await bringForward(store, now, now + CLOCK_TOLERANCE_MS);
    else if (lead < this.clockLead - CLOCK_TOLERANCE_MS) await bringForward(store, now, 0);
    else if (lead < this.clockLead) return;
    this.clockLead = lead;
  }
}
