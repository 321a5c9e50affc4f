// Who sees which agent's actions and runs.
import { maySee, type Caller } from "../../contract/people/roles";
import { visibilityIn } from "../../policy/watches/visibility";
import type { Reads } from "../db/prepared";
import { Sight } from "../db/sight";
import type { Db } from "../db/store";
import { readActiveVersions, versionFor } from "./active-versions.store";
import { documentAt } from "./compiled-versions";
import { readVisibility, saveVisibility } from "./visibility.store";

export async function sightOf(db: Reads, caller: Caller | null): Promise<Sight> {
  if (!caller) return Sight.only([]);
  if (caller.kind === "agent") return Sight.only([caller.name], caller.user?.id);
  // An admin made any other key, and its routes say how far it reaches.
  if (caller.kind !== "person" || caller.person.role === "admin") return Sight.whole;
  const hidden = [...(await readVisibility(db))].filter(([, to]) => !maySee(caller.person, to));
  return Sight.allBut(
    hidden.map(([agent]) => agent),
    caller.person.id,
  );
}

/**
 * Belongs in the transaction that puts versions in force. An agent that its version no longer names
 * keeps what it had, or retiring an agent would show its past to everyone.
 */
export async function followVisibility(tx: Db): Promise<void> {
  const active = await readActiveVersions(tx);
  const visibility = await readVisibility(tx);
  for (const version of [active.policyVersion, active.canary?.version ?? null]) {
    for (const [agent, visibleTo] of visibilityIn(await documentAt(tx, version))) {
      if (versionFor(active, agent) !== version) continue;
      if (visibleTo) visibility.set(agent, visibleTo);
      else visibility.delete(agent);
    }
  }
  await saveVisibility(tx, visibility);
}
