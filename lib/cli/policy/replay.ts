import { plural } from "../../contract/values/plural";
import {
  describeChange,
  describeWaiting,
  replayedMasked,
  type ReplayGroup,
  type ReplayReport,
} from "../../contract/policy/policy";
import { printable, readPolicyFile } from "./files";
import { withKeeper } from "./keeper";

const LISTED = 10;

export async function replay(file: string): Promise<void> {
  const { source } = await readPolicyFile(file);
  await withKeeper(async (keeper) => {
    for await (const message of keeper.replay(source)) {
      const progress = "report" in message ? "" : `Replayed ${message.done} of ${message.total}`;
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${progress}`);
      if ("report" in message) return console.log(describe(message.report).join("\n"));
    }
    throw new Error(`The replay${keeper.where} was cut short. Run it again.`);
  });
}

function describe(report: ReplayReport): string[] {
  const { replayed, masked, changes } = report;
  const changed = changes.reduce((sum, { count }) => sum + count, 0);
  return [
    `Replayed ${plural(replayed, "action")}: ${changed || "none"} would change.`,
    ...(masked > 0 ? [replayedMasked(masked)] : []),
    ...changes.flatMap((change) => group(describeChange(change), change)),
    ...describeWaiting(report).flatMap((waiting) => group(waiting.heading, waiting.group)),
  ];
}

function group(heading: string, { count, actions }: ReplayGroup): string[] {
  const rows = actions
    .slice(0, LISTED)
    .map(({ id, title, detail }) => printable(`  ${id}  ${title}  ${detail}`).trimEnd());
  return ["", `${heading}:`, ...rows, ...(count > LISTED ? [`  and ${count - LISTED} more`] : [])];
}
