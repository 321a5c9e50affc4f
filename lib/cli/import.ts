import { Command } from "commander";

export const importCommand = new Command("import")
  .description("send a saved trace to the gate, using COUNTERSIGN_URL and COUNTERSIGN_KEY")
  .argument("<file>", "OTLP JSON, a download from Tempo or Jaeger, or an Agents SDK export")
  .action(async (file: string) => {
    const { importFile } = await import("./import-file");
    if (!(await importFile(file))) process.exitCode = 1;
  });
