// What an admin would set up by hand: people, keys and a policy.
import { isRefusal, type Refusal } from "../contract/http/problem";
import { createKey } from "../server/access/keys";
import { addPerson } from "../server/access/people";
import { savePasswordless } from "../server/access/people.store";
import { publishPolicy } from "../server/policy/versions";
import { saveAddress } from "../server/runtime/address.store";
import type { Context } from "../server/runtime/context";

export const VISITOR = "operator@example.com";
export const COLLEAGUE = "reviewer@example.com";
const ACTOR = "the demo";

async function must(change: Promise<object | Refusal>): Promise<void> {
  const result = await change;
  if (isRefusal(result)) throw new Error(`The demo cannot be set up: ${result.detail}`);
}

/**
 * Lets the demo's people count as reviewers without a password. Each start of a server resets this,
 * so call it afterwards too.
 */
export async function admitByLinks({ store, publicUrl }: Context): Promise<void> {
  await saveAddress(store.db, publicUrl);
  await store.transaction((tx) => savePasswordless(tx, true));
}

export async function furnish(context: Context, policy: string) {
  await admitByLinks(context);
  const groups = ["finance"];
  await must(
    addPerson(context, { email: VISITOR, name: "Operator", role: "admin", groups }, ACTOR),
  );
  await must(
    addPerson(context, { email: COLLEAGUE, name: "Reviewer", role: "reviewer", groups }, ACTOR),
  );
  await must(publishPolicy(context, { source: policy }, ACTOR));

  const keyFor = async (kind: "agent" | "observer", name: string) =>
    (await createKey(context, { kind, name }, ACTOR)).key;
  return {
    agentKeys: {
      support: await keyFor("agent", "support"),
      operations: await keyFor("agent", "operations"),
      coder: await keyFor("agent", "coder"),
      analyst: await keyFor("agent", "analyst"),
    },
    observerKey: await keyFor("observer", "mail-log"),
  };
}
