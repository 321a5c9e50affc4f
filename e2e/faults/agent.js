// An agent: it takes tasks on standard input, and prints what the SDK told it of each.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Countersign, GateError, NothingHappened } from "countersign/sdk";

const gate = new Countersign();
/** The steps after a deploy can be covered only if it has been approved by then. */
const patienceWith = ({ tool, args }) =>
  Number(process.env.PATIENCE_MS) * (tool === "deploy" && args.step === undefined ? 4 : 1);

async function callDestination({ key, tool, delayMs }, args, { idempotencyKey, attempt }) {
  if (attempt === 1) await sleep(delayMs);
  const body = JSON.stringify({ id: idempotencyKey, key, attempt, tool, args, sentAt: Date.now() });
  const { ok, status } = await fetch(process.env.DESTINATION_URL, { method: "POST", body });
  if (!ok) throw new NothingHappened(`It answered ${status}.`, { retryable: status === 503 });
}

/** More calls than an allowance covers, and first one for another site. They wait for the deploy, however slow that is. */
const stepsAfter = ({ key, args, ...task }) =>
  [args.site + 2, ...Array(4).fill(args.site)].map((site, step) => ({
    ...task,
    key: `${key}-${step}-again`,
    args: { ...args, site, step },
    delayMs: 0,
  }));

async function carryOut(task) {
  const { key, tool, args, run } = task;
  const guarded = gate.guard(tool, (...call) => callDestination(task, ...call));
  try {
    const { state, action } = await guarded(args, { key, run, wait: patienceWith(task) });
    if (tool === "label" && state === "unverified")
      await carryOut({ ...task, key: `${key}-again`, tool: "relabel", delayMs: 0 });
    if (tool === "deploy" && args.step === undefined)
      await Promise.all(stepsAfter(task).map(carryOut));
    console.log(JSON.stringify({ key, id: action.id, state }));
  } catch (error) {
    // Retention has removed its action, which had finished.
    if (error.code === "key_conflict") return console.log(JSON.stringify({ key }));
    // An action is not found after that, or after a restore. Proposing its key tells which.
    const passing = ["unreachable", "unavailable", "not_found"];
    if (!(error instanceof GateError && passing.includes(error.code))) throw error;
    await sleep(500);
    await carryOut(task);
  }
}

createInterface(process.stdin)
  .on("line", (line) => void carryOut(JSON.parse(line)))
  .on("close", () => process.exit());
