import { Command } from "commander";
import { COMMAND_LINE } from "../contract/people/roles";
import { haltRequestSchema } from "../contract/actions/requests";
import type { RestoreCheck } from "../contract/console/restore";
import type { Services } from "../server/services";
import { checked, unlessRefused } from "./checked";
import { withExistingStore } from "./with-services";

interface Options {
  reason?: string;
  agent?: string;
  tool?: string;
  run?: string;
  list?: true;
  lift?: string;
  checked?: true;
  restored?: true;
}

export const haltCommand = new Command("halt")
  .description("stop new grants, or lift a halt; running servers obey at once")
  .option("--reason <text>", "make a halt; everyone sees why")
  .option("--agent <name>", "halt only this agent")
  .option("--tool <name>", "halt only this tool")
  .option("--run <traceId>", "halt only this run")
  .option("--list", "list the halts: id, time, who, what and why, with tabs between")
  .option("--lift <id>", "lift a halt")
  .option("--checked", "with --lift: you have looked over what a restore brought back")
  .option("--restored", "say that the store was restored, where it cannot tell by itself")
  .action((options: Options) => {
    const { reason, list, lift, restored, agent, tool, run } = options;
    const asked = [reason, list, lift, restored].filter((option) => option !== undefined);
    if (asked.length !== 1 || (reason === undefined && (agent ?? tool ?? run) !== undefined))
      throw new Error(
        "Give one of --reason TEXT (with any --agent and --tool, or --run), --list, --lift ID or --restored.",
      );
    if (lift !== undefined) return liftOne(lift, options);
    if (restored) return declareRestore();
    return list ? listAll() : make(options);
  });

async function make({ reason: comment, agent, tool, run }: Options): Promise<void> {
  const { halt, scopeOf } = await import("../server/policy/halts");
  const request = checked(haltRequestSchema, { comment, agent, tool, run });
  await withExistingStore(async (services) => {
    const { halt: made } = unlessRefused(await halt(services, COMMAND_LINE, request));
    console.log(`Halted ${scopeOf(made)}. To lift it: countersign halt --lift ${made.id}`);
  });
}

async function declareRestore(): Promise<void> {
  const { haltIfRestored } = await import("../server/restores/restores");
  const made = await withExistingStore((services) =>
    haltIfRestored(services, { by: COMMAND_LINE }),
  );
  console.log(`Halted everything. To lift it: countersign halt --lift ${made?.id}`);
}

/** A restored store has its halt even if no server has started on it yet. */
const withHalts = <T>(work: (services: Services) => Promise<T>): Promise<T> =>
  withExistingStore((services) => services.lineage.follow().then(() => work(services)));

async function listAll(): Promise<void> {
  const { activeHalts, scopeOf } = await import("../server/policy/halts");
  for (const halt of await withHalts(activeHalts))
    console.log([halt.id, halt.at, halt.by, scopeOf(halt), halt.comment].map(oneLine).join("\t"));
}

/** What people typed must not steer a terminal. */
const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Cf}]/gu, " ");

const describe = ({ title, advice, items }: RestoreCheck) =>
  [`${title}. ${advice}`, ...items.map((item) => `  ${oneLine(item)}`)].join("\n");

async function liftOne(id: string, options: Options): Promise<void> {
  const { activeHalts, liftHalt, scopeOf } = await import("../server/policy/halts");
  const { restoreChecks } = await import("../server/restores/checks");
  const { halt } = await withHalts(async (services) => {
    const { restoredTo } = (await activeHalts(services)).find((it) => it.id === id) ?? {};
    if (restoredTo && !options.checked) {
      throw new Error(
        [
          `The store was restored, and has forgotten what came after ${restoredTo}.`,
          ...(await restoreChecks(services)).map(describe),
          "Nothing was lifted. Look these over, then add --checked.",
        ].join("\n\n"),
      );
    }
    return unlessRefused(await liftHalt(services, COMMAND_LINE, id));
  });
  console.log(oneLine(`Lifted the halt on ${scopeOf(halt)}.`));
}
