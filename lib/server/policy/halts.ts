import { setTimeout as sleep } from "node:timers/promises";
import type { Halt } from "../../contract/actions/action";
import { refuse, refuseFields } from "../../contract/http/problem";
import type { HaltRequest } from "../../contract/actions/requests";
import { normalTraceId } from "../../contract/values/names";
import { iso } from "../../gate/wording";
import { UnknownCommit } from "../db/unknown-commit";
import type { Context } from "../runtime/context";
import { newId } from "../runtime/ids";
import type { Readmitting } from "../runtime/readmit";
import { commitChange } from "../runtime/recorded-change";
import { commitHalt, deleteHalt, listHalts, listUnrecorded, markRecorded } from "./halts.store";
import { namesInForce } from "./names";

/** How long a halt's answer waits for the log and the waiting actions. It is in force already. */
const FOLLOWING_PATIENCE_MS = 1000;

export const scopeOf = ({ agent, tool, run }: Halt) =>
  run
    ? `the run ${run}`
    : `${tool ?? "every tool"} for ${agent === null ? "every agent" : `the agent ${agent}`}`;

/** A name that nothing has yet may be halted ahead of time. One that only differs in case is a slip. */
function refuseSlip(field: "agent" | "tool", name: string | null, known: string[]) {
  if (name === null || known.includes(name)) return null;
  const meant = known.find((other) => other.toLowerCase() === name.trim().toLowerCase());
  if (!meant) return null;
  const message = `the policy spells it "${meant}", so "${name}" would halt nothing`;
  return refuseFields([{ field, message }]);
}

export async function halt(context: Readmitting, by: string, request: HaltRequest) {
  const { store, clock, changes, log, sweeper } = context;
  const { agent = null, tool = null, comment } = request;
  const run = request.run ? normalTraceId(request.run) : undefined;
  if (agent !== null || tool !== null) {
    const message = "a run is halted whole, so leave out agent and tool";
    if (run) return refuseFields([{ field: "run", message }]);
    const { agents, tools } = await namesInForce(context);
    const slip = refuseSlip("agent", agent, agents) ?? refuseSlip("tool", tool, tools);
    if (slip) return slip;
  }
  const now = clock.now();
  const halt: Halt = { id: newId("halt", now), agent, tool, run, comment, by, at: iso(now) };
  await commitHalt(store, halt)
    .catch((error: unknown) => {
      throw UnknownCommit.linked(error, { halt: halt.id });
    })
    .finally(() => changes.publish({ topic: "halts", ids: [] }));

  const followed = Promise.all([recordHalts(context), sweeper.readmit(halt)]).catch(
    (err: unknown) =>
      log.error({ err }, "a halt is in force, and what follows from it has yet to be done"),
  );
  await Promise.race([followed, sleep(FOLLOWING_PATIENCE_MS, null, { ref: false })]);
  const standing = run ? (await activeHalts(context)).find((it) => it.run === run) : undefined;
  return { halt: standing ?? halt };
}

/** Adds to the change log the halts that it lacks, since their server may have stopped before it recorded them. */
export async function recordHalts(context: Context): Promise<void> {
  for (const halt of await listUnrecorded(context.store.prepared)) {
    await commitChange(context, { topic: "halts", actor: halt.by }, async (tx) => ({
      value: null,
      text: (await markRecorded(tx, halt.id)) ? `Halted ${scopeOf(halt)}: "${halt.comment}"` : null,
    }));
  }
}

export async function liftHalt(context: Context, actor: string, id: string) {
  // A halt that is yet to be recorded counts in the epoch, and is not in the chain that this adds to.
  await recordHalts(context).catch((error: unknown) => {
    throw UnknownCommit.linked(error, undefined);
  });
  return commitChange<{ halt: Halt }>(context, { topic: "halts", actor }, async (tx) => {
    const halt = (await listHalts(tx)).find((halt) => halt.id === id);
    if (!halt)
      return refuse("not_found", `There is no halt ${id}. It may have been lifted already.`);
    await deleteHalt(tx, id);
    return { value: { halt }, text: `Lifted the halt on ${scopeOf(halt)}` };
  });
}

export const activeHalts = ({ store }: Context): Promise<Halt[]> => listHalts(store.db);
