// Actions and their events, as the API shows them.
import type { ActionView, EventView } from "../../../contract/actions/action";
import { groupBy } from "../../../contract/values/group-by";
import type { JsonObject } from "../../../contract/values/json";
import { isRefusal, refuseFields } from "../../../contract/http/problem";
import type { Caller } from "../../../contract/people/roles";
import { isWaiting } from "../../../contract/actions/states";
import type { Show } from "../../../contract/actions/views";
import type { Action } from "../../../gate/action";
import type { InForce } from "../../../gate/facts";
import { masked, maskedPaths } from "../../../gate/masking/mask";
import { timerAt } from "../../../gate/time/timers";
import { actionView } from "../../../gate/views/action-view";
import { eventText } from "../../../gate/views/event-text";
import { showOf } from "../../../gate/views/show";
import { iso } from "../../../gate/wording";
import type { Sight } from "../../db/sight";
import { UnknownCommit } from "../../db/unknown-commit";
import type { Context } from "../../runtime/context";
import { Recent } from "../../runtime/recent";
import { giveWay } from "../../runtime/turns";
import { isQuestion, noSuchAction, type Gate, type Result } from "../engine/gate";
import { isHeld, type Waits } from "../engine/waits";
import type { StoredAction } from "../records/action-row";
import { eventOf, type EventRow } from "../records/event-chain";
import { shownRows } from "../records/shown-events";
import { findAction, findActionsOfRuns, laterTitles, listEvents } from "./actions.store";
import { withItsRun } from "./run-findings";

const HISTORIES_A_READ = 20;

export const badCursor = refuseFields([
  { field: "cursor", message: "is not one that this list gave" },
]);

/** The agent runs the call, and an observer or a gateway has to find the effect. */
export const getsRealValues = (caller?: Caller): boolean =>
  caller?.kind === "agent" || caller?.kind === "observer" || caller?.kind === "gateway";

export class Actions {
  private readonly shows = new Recent<string, Show>(2000);

  constructor(
    private readonly context: Context,
    private readonly gate: Gate,
    private readonly waits: Waits,
  ) {}

  /** As people get it, with its sensitive values masked. */
  readonly view = ({ action, agentSeenAt }: StoredAction): ActionView => ({
    ...actionView(masked(action), agentSeenAt, this.context.publicUrl),
    ...(maskedPaths(action) && { masked: maskedPaths(action) }),
  });

  viewFor(caller: Caller | undefined, stored: StoredAction): ActionView {
    if (!getsRealValues(caller)) return this.view(stored);
    return actionView(stored.action, stored.agentSeenAt, this.context.publicUrl);
  }

  /** Every open inbox asks for these at each change, and marking a command's steps takes several rulings. */
  showWaiting(action: Action, facts: InForce): Promise<Show> {
    const { store, clock } = this.context;
    const show = () =>
      withItsRun(store, action, facts, (run) => showOf(action, facts, clock.now(), run));
    return this.shows.get(`${facts.policyVersion} ${action.digest}`, show);
  }

  /** The action as of now: a timer or a publish that the sweeper has not reached is applied first. */
  async find(sight: Sight, id: string): Promise<Result> {
    const stored = await findAction(this.context.store, sight, id);
    if (!stored) return noSuchAction(id);
    if (!stored.stale && this.context.clock.now() < (timerAt(stored.action) ?? Infinity))
      return stored;
    const ticked = await this.gate
      .executeWithoutReading(sight, id, { type: "tick" })
      .catch((error: unknown) => {
        // What may have been committed is not a change that the caller asked for.
        throw error instanceof UnknownCommit ? error.fault : error;
      });
    return isQuestion(ticked) ? stored : ticked;
  }

  async waitFor(
    sight: Sight,
    id: string,
    options: { byAgent: boolean; seconds: number; signal?: AbortSignal },
  ): Promise<Result> {
    const { byAgent, seconds, signal } = options;
    const found = await this.find(sight, id);
    if (isRefusal(found)) return found;
    if (byAgent && isWaiting(found.action.state)) this.waits.noteAgent(id);
    if (!signal || !isHeld(found)) return found;
    const moved = await this.waits.until(id, { ms: seconds * 1000, byAgent, signal });
    return moved ?? this.find(sight, id);
  }

  /** Oldest first. */
  ofRuns(sight: Sight, traceIds: string[]): Promise<StoredAction[]> {
    return findActionsOfRuns(this.context.store, sight, traceIds);
  }

  laterTitles(ids: string[]): Promise<Map<string, string>> {
    return laterTitles(this.context.store, ids);
  }

  /** Each action's events, oldest first. */
  async events(sight: Sight, ids: string[]): Promise<Map<string, EventView[]>> {
    const views = new Map<string, EventView[]>(ids.map((id) => [id, []]));
    for (let from = 0; from < ids.length; from += HISTORIES_A_READ) {
      const some = ids.slice(from, from + HISTORIES_A_READ);
      const events = await listEvents(this.context.store, sight, some);
      for (const [id, rows] of groupBy(events, ({ actionId }) => actionId)) {
        await giveWay();
        const shown = shownRows(rows);
        views.set(
          id,
          shown.map((row, index) => eventView(row, shown[index - 1]?.hash ?? null)),
        );
      }
    }
    return views;
  }
}

export function eventView(row: EventRow, previousHash: string | null): EventView {
  const { seq, v, type, actor, hash } = row;
  const data = JSON.parse(row.data) as JsonObject;
  const text = eventText(eventOf(row));
  return { seq, v, type, at: iso(row.at), actor, text, data, previousHash, hash };
}
