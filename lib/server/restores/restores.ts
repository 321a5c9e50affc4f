// A restored store has forgotten what came after its backup, so it starts halted and trusts nothing that may have ended since.
import type { Halt } from "../../contract/actions/action";
import { refuse, type Refusal } from "../../contract/http/problem";
import type { Caller } from "../../contract/people/roles";
import { iso } from "../../gate/wording";
import { readLineage, readStamp, saveLineage } from "../db/lineage";
import { insertHalt, listHalts } from "../policy/halts.store";
import type { InForceCache } from "../policy/in-force";
import type { Context } from "../runtime/context";
import { newId } from "../runtime/ids";
import { commitChange } from "../runtime/recorded-change";
import { doubtOpenActions, endCredentials, lastRemembered } from "./restores.store";

/** `declared` is for a restore that leaves no sign. Null if there is nothing to do, as when another server was first. */
export function haltIfRestored(context: Context, declared?: { by: string }): Promise<Halt | null> {
  const { dialect } = context.store;
  const by = declared?.by ?? "the gate";
  return commitChange(context, { topic: "halts", actor: by }, async (tx, now) => {
    const lineage = await readLineage(tx, dialect);
    const cause = lineage.restored ?? (declared && "an operator says so");
    if (cause || lineage.outdated) await saveLineage(tx, lineage);
    if (!cause) return { value: null, text: null };

    const halt = {
      ...{ id: newId("halt", now), agent: null, tool: null, by, at: iso(now) },
      comment: `The store was restored: ${cause}`,
      restoredTo: iso((await lastRemembered(tx)) ?? now),
    };
    await doubtOpenActions(tx, dialect);
    await endCredentials(tx);
    await insertHalt(tx, dialect, halt);
    return {
      value: halt,
      text: `Halted everything, and ended every session and allowance. ${halt.comment}`,
    };
  });
}

/** Halts the store if it has been restored, and returns its stamp once nothing is left to deal with. */
export async function lookIntoLineage(
  context: Context,
  inForceCache: InForceCache,
): Promise<string> {
  const { store, log, changes } = context;
  for (;;) {
    const { stamp, outdated } = await readLineage(store.prepared, store.dialect);
    if (!outdated) {
      // A restored store uses epochs and versions of the policy a second time.
      inForceCache.forget();
      changes.publish({ topic: "settings", ids: [] });
      return stamp;
    }
    const halt = await haltIfRestored(context);
    if (halt) log.warn({ halt: halt.id }, `${halt.comment}. Everything is halted`);
  }
}

/** So that pages tell of a restore even while no command comes. */
export async function lookForRestore({ lineage, store }: Context): Promise<void> {
  if (lineage.stamp !== (await readStamp(store.prepared, store.dialect))) await lineage.follow();
}

/** The halt stops an agent's or a gateway's key. It would not stop a revoked token's publish, or an observer's evidence. */
export async function refuseSuspended(
  { store }: Context,
  { kind }: Caller,
): Promise<Refusal | null> {
  if (kind !== "token" && kind !== "observer") return null;
  if (!(await listHalts(store.prepared)).some(({ restoredTo }) => restoredTo)) return null;
  return refuse(
    "forbidden",
    "The store was restored, and may have forgotten that this key was revoked. It works again once an admin lifts the halt.",
  );
}
