// Erasure is the only code that rewrites stored events. Each keeps its hash, and a new event seals
// what is left of them.
import { isRefusal, refuse, type Refusal } from "../../../contract/http/problem";
import { denyingRule, refuseErasure } from "../../../gate/erasure";
import { fold } from "../../../gate/evolve";
import type { Scrub } from "../../../gate/masking/echoes";
import type { ActionServices } from "../../actions/action-services";
import { noSuchAction, type Result } from "../../actions/engine/gate";
import { UnitOfWork } from "../../actions/engine/unit-of-work.store";
import { listEvents } from "../../actions/queries/actions.store";
import { ALL_COLUMNS, intentOfAction, type StoredAction } from "../../actions/records/action-row";
import { hashOfDecisions, withDecisionsOnly } from "../../actions/records/decisions";
import { eventOf, type EventRow } from "../../actions/records/event-chain";
import { lastLinkOf } from "../../actions/records/last-link.store";
import { maskedRows } from "../../actions/records/shown-events";
import { asTransaction } from "../../db/prepared";
import type { Sight } from "../../db/sight";
import { columnList } from "../../db/sql";
import type { Db } from "../../db/store";
import { UnknownCommit, type LastLink } from "../../db/unknown-commit";
import {
  clearLeftovers,
  leftoversOf,
  noteLeftovers,
} from "../../retention/erasure-leftovers.store";
import { markErased } from "../../runs/erased-spans.store";
import { giveWay } from "../../runtime/turns";
import { forgetCounted } from "../../watches/records.store";
import { checkHistory } from "../history-check";
import { eraseCopies, scrubOf } from "./copies.store";

interface Erasure {
  actor: string;
  reason: string;
}

interface Erased {
  stored: StoredAction;
  /** Resolves once the values have left its run's spans and the store's files too. */
  cleared: Promise<void>;
}

export async function eraseAction(
  services: ActionServices,
  sight: Sight,
  id: string,
  erasure: Erasure,
): Promise<Erased | Refusal> {
  const found = await services.actions.find(sight, id);
  if (isRefusal(found)) return found;
  const refusal = refuseErasure(found.action);
  if (refusal) return refusal;
  const events = await listEvents(services.store, sight, [id]);
  const scrub = await scrubOf(events);
  // For the titles that notices gave it. Others would wait for this in the transaction.
  const shown = maskedRows(events, {});
  await giveWay();
  let link: LastLink | undefined;
  const result = await services.store
    .transaction(async (tx) => {
      const erased = await erase(services, tx, id, { ...erasure, scrub, shown });
      if (!isRefusal(erased)) link = lastLinkOf(erased);
      return erased;
    })
    .catch((error: unknown) => {
      throw UnknownCommit.linked(error, link);
    });
  if (isRefusal(result)) return result;
  services.changes.publish({ topic: "actions", ids: [id] });
  return { stored: result, cleared: clearLeftovers(services, leftoversOf(result.action), scrub) };
}

async function erase(
  services: ActionServices,
  tx: Db,
  id: string,
  { actor, reason, scrub, shown }: Erasure & { scrub: Scrub; shown: EventRow[] },
): Promise<Result> {
  const { store, clock } = services;
  const writing = asTransaction(tx);
  const unit = await UnitOfWork.on(writing, services, [id]);
  const written = await unit.get(id);
  if (!written) return noSuchAction(id);
  const refusal = refuseErasure(written.action);
  if (refusal) return refusal;
  const events = await tx.event.findMany({ where: { actionId: id }, orderBy: { seq: "asc" } });
  const [row] = await tx.$queryRaw<Record<string, unknown>[]>`
    SELECT ${columnList(ALL_COLUMNS)} FROM "Action" WHERE "id" = ${id}`;
  const checked = checkHistory({ seq: written.seq, id, events, row });
  if ("fault" in checked)
    return refuse(
      "conflict",
      `Erasing ${id} would hide that it fails the audit: ${checked.fault}.`,
    );

  const kept = events.map(withDecisionsOnly);
  const rule = denyingRule(written.action);
  const event = {
    ...({ type: "erased", at: clock.now(), actor, comment: scrub(reason) } as const),
    intent: intentOfAction(written.action),
    decisions: hashOfDecisions(kept),
    ...(rule && { rule }),
  };
  const history = [...kept.map(eventOf), event];
  const [action, proposed] = [fold(history), fold(history.slice(0, 1))];

  for (const { seq, data } of kept)
    await tx.event.updateMany({ where: { actionId: id, seq }, data: { data } });
  const next = unit.put(action, [event], { ...written, proposed, dueAt: null, notices: [] });
  unit.flushed();
  await writing.sent();
  await tx.$executeRaw`UPDATE "Action" SET "taskId" = NULL WHERE "id" = ${id}`;
  await eraseCopies(tx, written.action, [...events, ...shown]);
  await tx.$executeRaw(forgetCounted(store.dialect, [id]));
  if (action.run) await markErased(store, tx, action.run.traceId, scrub, action.createdAt);
  await noteLeftovers(tx, leftoversOf(action), event.at);
  return next;
}
