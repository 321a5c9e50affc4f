import { Command } from "commander";
import { serveCommand } from "./serve";
import { initCommand, policyCommand } from "./policy";
import { grantsCommand } from "./grants";
import { hookCommand } from "./hook";
import { mcpCommand } from "./mcp";
import { importCommand } from "./import";
import { auditCommand } from "./audit";
import { backupCommand } from "./backup";
import { keyCommand } from "./key";
import { userCommand } from "./user";

// A command imports what it needs inside its action, so that `hook` and `--help` start at once.
const program = new Command("countersign")
  .description("The gate and console for AI agents that can change the world")
  .enablePositionalOptions()
  .addCommand(serveCommand)
  .addCommand(initCommand)
  .addCommand(policyCommand)
  .addCommand(grantsCommand)
  .addCommand(importCommand)
  .addCommand(mcpCommand)
  .addCommand(hookCommand)
  .addCommand(auditCommand)
  .addCommand(backupCommand)
  .addCommand(keyCommand)
  .addCommand(userCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
