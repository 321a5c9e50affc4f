import { Command } from "commander";
import { COMMAND_LINE } from "../contract/people/roles";
import { withServices } from "./with-services";

export const grantsCommand = new Command("grants").description("manage the key that signs grants");

grantsCommand
  .command("rotate")
  .description("replace the key; grants already signed stay good")
  .option("--revoke", "withdraw the earlier keys at once, as after a leak")
  .action(async ({ revoke = false }: { revoke?: boolean }) => {
    await withServices(({ grants }) => grants.rotate(revoke, COMMAND_LINE));
    console.log(
      revoke
        ? "The new key signs from now on. Destinations drop the earlier keys within a minute."
        : "The new key is published, and signs from a minute from now. The old one stays published for a day.",
    );
  });
