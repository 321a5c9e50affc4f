// The install's part in the hook's key and the store, neither of which may stay in the project.
import { existsSync, rmSync } from "node:fs";
import { COMMAND_LINE } from "../../contract/people/roles";
import { newKeySchema } from "../../contract/people/access";
import { LOOPBACK } from "../../contract/http/proxy-settings";
import { gateUrl } from "../../sdk/http/connection";
import { inProject, ownStore } from "../../server/db/default-store";
import { moveStoreOut } from "../../server/db/move-store";
import { checked, unlessRefused } from "../checked";
import { withServices, withStore } from "../with-services";
import { readCredentials, saveCredentials } from "./credentials";

/** Where 0.2.0 saved the key. */
export const KEY_IN_PROJECT = ".countersign/hook.env";

/** Moves both to the user's own folder. With `agent`, it also makes a key for that agent. */
export async function setUpKey(agent: string | undefined): Promise<void> {
  const details =
    agent === undefined ? null : checked(newKeySchema, { kind: "agent", name: agent });
  // An address on this machine says where this folder's store is going to be served.
  const makesStore = details && LOOPBACK.includes(new URL(gateUrl()).hostname);
  if (!process.env.COUNTERSIGN_DATABASE_URL && (makesStore || inProject() === "store")) {
    moveStoreOut();
    console.log(`This project's store is ${ownStore()}.`);
  }
  if (existsSync(KEY_IN_PROJECT)) {
    saveCredentials(readCredentials(KEY_IN_PROJECT));
    rmSync(KEY_IN_PROJECT);
  }
  if (!details) return;
  const { createKey } = await import("../../server/access/keys");
  await (makesStore ? withStore : withServices)(async (services) => {
    const url = gateUrl(process.env.COUNTERSIGN_URL || services.publicUrl);
    const { key } = unlessRefused(await createKey(services, details, COMMAND_LINE));
    saveCredentials({ url, key });
  });
}
