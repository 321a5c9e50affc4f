import { text } from "node:stream/consumers";
import { Command } from "commander";

/** Claude Code blocks a call on this exit code. On any other failure it lets the tool run. */
const BLOCK = 2;
const OVERRUN = 8000;

function block(error: unknown): never {
  console.error(error instanceof Error ? error.message : error);
  process.exit(BLOCK);
}

async function hook({ wait }: { wait: string }): Promise<void> {
  const { ActionsApi } = await import("../sdk/actions-api");
  const { answerHook } = await import("../sdk/claude-hook");
  const { SHORTEST_WAIT } = await import("../sdk/repeated-call");
  const { milliseconds } = await import("../sdk/time");
  const patience = milliseconds(wait);
  const late = "Countersign did not answer in time, so this call is neither granted nor confirmed.";
  const timer = setTimeout(block, Math.max(patience, SHORTEST_WAIT) + OVERRUN, late);
  const output = await answerHook(new ActionsApi({}), await text(process.stdin), patience);
  clearTimeout(timer);
  console.log(JSON.stringify(output));
}

export const hookCommand = new Command("hook")
  .description("gate Claude Code's tool calls; reads the hook's event on standard input")
  .option("--wait <duration>", "how long a call waits for a person before it is denied", "45s")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : BLOCK))
  .action((options: { wait: string }) => {
    for (const fault of ["uncaughtException", "SIGINT", "SIGTERM"]) process.on(fault, block);
    return hook(options).catch(block);
  });
