import { Command } from "commander";

export function runProgram(commands: Command[], version?: string): void {
  const program = new Command("countersign")
    .description("The gate and console for AI agents that can change the world")
    .enablePositionalOptions();
  if (version) program.version(version);
  for (const command of commands) program.addCommand(command);
  program.parseAsync().catch((error: unknown) => {
    console.error((error as Error).message);
    process.exit(1);
  });
}
