// Lists and exports of actions. `where` has no index, so it is applied to what the other filters leave.
import { LIMITS } from "../../../contract/http/limits";
import { refuseFields, type Refusal } from "../../../contract/http/problem";
import type { ActionQuery } from "../../../contract/actions/requests";
import type { Caller } from "../../../contract/people/roles";
import type { ActionPage } from "../../../contract/console/search";
import { isOpen } from "../../../contract/actions/states";
import type { Action } from "../../../gate/action";
import { masked, maskedPaths } from "../../../gate/masking/mask";
import { callOf } from "../../../gate/scope";
import { iso } from "../../../gate/wording";
import { compileExpression } from "../../../policy/cel/compile-expression";
import type { Expression } from "../../../policy/cel/expression";
import { toBoolean } from "../../../policy/cel/values";
import { failed } from "../../../policy/cel/evaluated";
import type { Evaluated } from "../../../policy/policy";
import { readsSensitive } from "../../../policy/sensitive/sensitive";
import type { Sight } from "../../db/sight";
import { csvResponse, type CsvRow } from "../../routing/csv";
import { giveWay, mapInTurns } from "../../runtime/turns";
import type { ActionServices } from "../action-services";
import type { StoredAction } from "../records/action-row";
import { badCursor, getsRealValues } from "./actions";
import { listActions } from "./actions.store";
import { catchUpIfPossible } from "../projections/catch-up.store";
import { past, readsProjections, type ActionFilter } from "./filter.store";

/** One request with `where` looks this far, and spends on each action this share of a rule's work. */
const REACH = { actions: 5000, ms: 500, share: 1 / 8 };

const CSV = {
  name: "actions",
  columns:
    "id createdAt agent onBehalfOf tool case impact title resource args approvedBy approvedAt state reason effect detail endedAt traceId url observed allowanceGivenBy".split(
      " ",
    ),
  plain: ["createdAt", "approvedAt", "endedAt"],
};

type Page = Omit<ActionPage, "items"> & { items: StoredAction[] };

/** An agent sees its own actions, and an observer or a gateway those it speaks for. */
export async function searchActions(
  services: ActionServices,
  sight: Sight,
  caller: Caller,
  { cursor, where, format, ...query }: ActionQuery,
): Promise<ActionPage | Response | Refusal> {
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) return badCursor;
  if (caller.kind === "agent" && query.tool && query.state?.join() === "ready")
    await services.workers.note(caller.name, query.tool);
  const compiled = where?.trim() ? compileExpression(where, ["args"], REACH.share) : null;
  if (compiled && !compiled.ok) return refuseFields([{ field: "where", message: compiled.cause }]);
  const condition = compiled?.value;
  const own =
    caller.kind === "person" || caller.kind === "token" ? {} : { [caller.kind]: caller.name };
  const isOthers = caller.kind === "agent" && (query.agent ?? caller.name) !== caller.name;

  if (readsProjections(query)) await catchUpIfPossible(services);

  async function read(from: string | undefined, limit: number): Promise<Page> {
    if (isOthers) return { items: [], nextCursor: null };
    const filter = past({ ...query, ...own, limit }, from === undefined ? from : Number(from));
    return condition
      ? sift(services, sight, filter, testOf(condition, caller))
      : listActions(services.store, sight, filter);
  }

  if (format === "csv") {
    return csvResponse(CSV, async (next) => {
      const { items, nextCursor } = await read(next ?? cursor, LIMITS.pageSize);
      return { items: await mapInTurns(items, (it) => csvRowOf(services, caller, it)), nextCursor };
    });
  }
  const page = await read(cursor, query.limit);
  const items = await mapInTurns(page.items, (it) => services.actions.viewFor(caller, it));
  return { ...page, items };
}

type Test = (action: Action, now: number) => Evaluated<boolean>;

/** A filter that could read a masked value would give it away, one question at a time. */
const testOf =
  (condition: Expression, caller: Caller): Test =>
  (action, now) => {
    if (action.erased) return failed("its arguments have been erased");
    const seen = getsRealValues(caller) ? action : masked(action);
    if (seen !== action && readsSensitive(condition, maskedPaths(action)))
      return failed("it reads a value that is masked");
    return condition.evaluate(callOf({ ...seen, target: null }, now), toBoolean);
  };

async function sift(
  { store, clock }: ActionServices,
  sight: Sight,
  filter: ActionFilter,
  test: Test,
) {
  const items: StoredAction[] = [];
  const searched: NonNullable<Page["searched"]> = {
    count: 0,
    backTo: null,
    undecided: 0,
    cause: null,
  };
  const startedAt = performance.now();
  let last = filter.before ?? filter.after;
  for (;;) {
    const page = await listActions(store, sight, past({ ...filter, limit: LIMITS.pageSize }, last));
    for (const stored of page.items) {
      const outOfReach =
        searched.count >= REACH.actions || performance.now() - startedAt > REACH.ms;
      if (items.length === filter.limit || (searched.count > 0 && outOfReach)) {
        return { items, nextCursor: String(last), searched };
      }
      const holds = test(stored.action, clock.now());
      if (!holds.ok) {
        searched.undecided += 1;
        searched.cause ??= holds.cause;
      } else if (holds.value) items.push(stored);
      searched.count += 1;
      searched.backTo = iso(stored.action.createdAt);
      last = stored.seq;
      await giveWay();
    }
    if (page.nextCursor === null) return { items, nextCursor: null, searched };
  }
}

function csvRowOf({ actions }: ActionServices, caller: Caller, stored: StoredAction): CsvRow {
  const { id, createdAt, title, state, reason, effect, detail, since, url, ...view } =
    actions.viewFor(caller, stored);
  const { agent, onBehalfOf, tool, impact, resource, args } = view.envelope;
  const { approvedAt } = stored.action.review;
  return {
    ...{
      id,
      createdAt,
      agent,
      onBehalfOf,
      tool,
      impact,
      title,
      resource,
      state,
      reason,
      effect,
      detail,
      url,
    },
    case: view.case,
    observed: view.observed && [view.observed.state, view.observed.reason ?? []].flat().join("/"),
    args: JSON.stringify(args),
    approvedBy: view.approvedBy.join("; "),
    approvedAt: approvedAt === null ? null : iso(approvedAt),
    allowanceGivenBy: view.allowance?.givenBy,
    endedAt: isOpen(state) ? null : since,
    traceId: view.run?.traceId,
  };
}
