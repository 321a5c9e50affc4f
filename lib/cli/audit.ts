import { pipeline } from "node:stream/promises";
import { Command, Option } from "commander";
import { z } from "zod";
import { periodAndFormat } from "../contract/console/search";
import { nameSchema } from "../contract/values/names";
import type { Entry } from "../server/audit/histories.store";
import { checked } from "./checked";
import { withExistingStore } from "./with-services";

interface Sources {
  export?: string;
  checkpoint?: string;
}

interface ExportOptions {
  format: "jsonl" | "csv";
  from?: string;
  to?: string;
  agent?: string;
}

/** Undefined if the whole history is asked for. */
function extractIn(options: Omit<ExportOptions, "format">) {
  if (Object.keys(options).length === 0) return undefined;
  const { from, to, agent } = checked(
    z.object({ ...periodAndFormat, agent: nameSchema.optional() }),
    options,
  );
  if ((from ?? -Infinity) >= (to ?? Infinity)) throw new Error("--to must be later than --from.");
  const iso = (time?: number) => (time === undefined ? undefined : new Date(time).toISOString());
  return { from: iso(from), to: iso(to), agent };
}

/**
 * Every audit command checks all that it reads, and fails if it finds a fault. `write` turns the
 * entries into its output.
 */
async function audit(
  sources: Sources,
  write?: (entries: AsyncIterable<Entry>) => AsyncIterable<string>,
): Promise<void> {
  const { AuditReport } = await import("../server/audit/report");
  const { heldAgainst } = await import("../server/audit/checkpoint");
  const say = write ? console.error : console.log;
  const report = new AuditReport(say);
  const remote = sources.export === undefined && (await import("./remote")).configuredRemote();
  const file = remote
    ? await (await import("./audit-download")).downloadExport(remote, report)
    : sources.export;

  async function read(source: AsyncIterable<Entry>): Promise<void> {
    const entries =
      sources.checkpoint === undefined ? source : heldAgainst(sources.checkpoint, source, report);
    if (write) return pipeline(write(entries), process.stdout, { end: false });
    const unread = entries[Symbol.asyncIterator]();
    while (!(await unread.next()).done);
  }

  if (file === undefined) {
    const { auditStore } = await import("../server/audit/store-audit");
    await withExistingStore((services) => read(auditStore(services, report)));
  } else {
    const { auditExport } = await import("../server/audit/export");
    await read(auditExport(file, report));
  }
  say(report.summary);
  if (report.faults > 0) process.exitCode = 1;
}

const againstCheckpoint = () =>
  new Option("--checkpoint <file>", "also hold the history against this earlier checkpoint");

export const auditCommand = new Command("audit").description(
  "check and export the history; with COUNTERSIGN_TOKEN, that of the server at COUNTERSIGN_URL",
);

auditCommand
  .command("verify")
  .description("check every action and setting, and name each whose records were altered")
  .addOption(againstCheckpoint())
  .option("--export <file>", "check this JSON Lines export in place of the store")
  .action((sources: Sources) => audit(sources));

auditCommand
  .command("export")
  .description("print every event and change, and the text of each policy version that they cite")
  .option("--from <time>", "only actions with an event from this time, or day in UTC, on")
  .option("--to <time>", "only actions with an event before this time, or to the end of this day")
  .option("--agent <name>", "only this agent's actions")
  .addOption(new Option("--format <format>").choices(["jsonl", "csv"]).default("jsonl"))
  .action(async ({ format, ...options }: ExportOptions) => {
    const extract = extractIn(options);
    const { extracted } = await import("../server/audit/extract");
    const { recordsOf } = await import("../server/audit/export");
    const { csvOf } = await import("../server/audit/csv");
    const { seal } = await import("../server/audit/sealed-file");
    await audit({}, (entries) => {
      const records = recordsOf(extract ? extracted(entries, extract, console.error) : entries);
      return format === "csv" ? csvOf(records) : seal("export", records, Date.now(), extract);
    });
  });

auditCommand
  .command("checkpoint")
  .description("print a checkpoint to keep elsewhere; a rewritten history shows against it")
  .addOption(againstCheckpoint())
  .action(async (sources: Sources) => {
    const { marksOf } = await import("../server/audit/checkpoint");
    const { seal } = await import("../server/audit/sealed-file");
    await audit(sources, (entries) => seal("checkpoint", marksOf(entries), Date.now()));
  });
