// What a user's own gate needs in its store. Whatever is there already is kept.
import { mkdirSync } from "node:fs";
import { COMMAND_LINE } from "../../contract/people/roles";
import { OWNER } from "../../contract/people/access";
import { withTerminal } from "../../policy/drafts/with-terminal";
import { policyFromStarter } from "../../policy/starters/starters";
import { createKey, createKeyLookup } from "../../server/access/keys";
import { addPerson } from "../../server/access/people";
import { findPerson } from "../../server/access/people.store";
import { newToken } from "../../server/access/tokens";
import { publishPolicy, readPolicyState } from "../../server/policy/versions";
import type { Services } from "../../server/services";
import { unlessRefused } from "../checked";
import { readCredentials, saveCredentials } from "../hook/credentials";
import { ownCredentials, ownGateFile, ownStoreUrl } from "../hook/user-gate";
import { withStore } from "../with-services";
import { startOwnGate, stopOwnGate } from "./process";

const AGENT = "coder";

async function fill(services: Services): Promise<void> {
  if (!(await readPolicyState(services)).active) {
    const source = withTerminal(policyFromStarter("coding-agent", AGENT));
    unlessRefused(await publishPolicy(services, { source, baseVersion: null }, COMMAND_LINE));
  }
  if (!(await findPerson(services.store.db, { email: OWNER }))) {
    // The password is never shown. It exists because a person with no way to sign in does not count
    // as a reviewer.
    const owner = { email: OWNER, name: "You", groups: [], password: newToken() };
    unlessRefused(await addPerson(services, { ...owner, role: "admin" }, COMMAND_LINE));
  }
  const saved = readCredentials(ownCredentials()).key;
  if (saved && (await createKeyLookup(services)(saved))) return;
  const made = await createKey(services, { kind: "agent", name: AGENT }, COMMAND_LINE);
  saveCredentials({ key: unlessRefused(made).key }, ownCredentials());
}

/** Returns its address. It is started afresh, so that it runs the version that is installed. */
export async function setUpOwnGate(): Promise<string> {
  mkdirSync(ownGateFile(), { recursive: true, mode: 0o700 });
  await stopOwnGate();
  await withStore(fill, ownStoreUrl());
  return startOwnGate(process.execPath);
}
