import { Command } from "commander";
import { COMMAND_LINE } from "../contract/people/roles";
import { LEFT_BY_ERASURE } from "../contract/actions/masked";
import { erasureSchema } from "../contract/actions/requests";
import { checked, unlessRefused } from "./checked";
import { withExistingStore } from "./with-services";

export const eraseCommand = new Command("erase")
  .description("remove a finished action's arguments, results, reads, title and comments, for good")
  .argument("<id>")
  .requiredOption("--reason <text>", "why; it is kept in the action's history")
  .action(async (id: string, options: { reason: string }) => {
    const { eraseAction } = await import("../server/audit/erasure/erasure.store");
    const { Sight } = await import("../server/db/sight");
    const erasure = { actor: COMMAND_LINE, ...checked(erasureSchema, options) };
    const { action, dialect } = await withExistingStore(async (services) => {
      const { stored, cleared } = unlessRefused(
        await eraseAction(services, Sight.whole, id, erasure),
      );
      await cleared.catch((error: unknown) => {
        throw new Error(
          `${id} is erased, but the store's files may hold its values until a server clears them: ${(error as Error).message}`,
        );
      });
      return { ...stored, dialect: services.store.dialect };
    });
    console.log(`Erased ${id}. Who decided what, and when, stays. ${LEFT_BY_ERASURE[dialect]}`);
    for (const other of [action.undoOf, action.undo?.id, action.twin?.id])
      if (other) console.log(`${other} may hold the same values, and is erased separately.`);
  });
