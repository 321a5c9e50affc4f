import { resolve } from "node:path";
import { Command } from "commander";

export const backupCommand = new Command("backup")
  .description("copy a SQLite store to a new file, even while it is being served")
  .argument("<file>")
  .action(async (file: string) => {
    const { backUp } = await import("../store/backup");
    const { configuredStoreUrl, locateExisting } = await import("../store/location");
    backUp(locateExisting(configuredStoreUrl()), resolve(file));
    console.log(`Backed up to ${file}.`);
  });
