import { Command, InvalidArgumentError } from "commander";
import { configuredPublicUrl } from "./with-services";

interface ServeOptions {
  port: number;
  host: string;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number up to 65535.");
}

export const serveCommand = new Command("serve")
  .description("run the gate and its console")
  .option("--port <n>", "the port; 0 takes any free one", parsePort, 3000)
  .option("--host <h>", "the address to bind", "127.0.0.1")
  .action(async ({ port, host }: ServeOptions) => {
    const { startServer } = await import("../http/server");
    const { configuredStoreUrl } = await import("../store/location");
    const server = await startServer({
      databaseUrl: configuredStoreUrl(),
      publicUrl: configuredPublicUrl(),
      host,
      port,
    });
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => void server.close().then(() => process.exit(0)));
    }
    const setupLink = await server.access.setupLink();
    console.log(`Countersign is listening on ${server.url}`);
    if (setupLink) console.log(`Create the first admin with this one-time link:\n  ${setupLink}`);
  });
