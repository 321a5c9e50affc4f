// Policy, halts and people, as the gate needs them for a decision. They are read again only when the epoch moves.
import type { Halt } from "../../contract/actions/action";
import type { Person } from "../../contract/people/roles";
import type { Action } from "../../gate/action";
import type { InForce } from "../../gate/facts";
import type { Policy } from "../../policy/policy";
import { listPeople } from "../access/people.store";
import type { Reads } from "../db/prepared";
import { readActiveVersions, versionFor, type ActiveVersions } from "./active-versions.store";
import { CompiledVersions, NO_VERSION } from "./compiled-versions";
import { listHalts } from "./halts.store";

interface Snapshot extends ActiveVersions {
  halts: Halt[];
  people: Person[];
}

export class InForceCache {
  private snapshot: Snapshot | null = null;
  private compiled = new CompiledVersions();

  /** For when the store may have gone back in time. */
  forget(): void {
    this.snapshot = null;
    this.compiled = new CompiledVersions();
  }

  /** What holds for an agent now, with the versions that an action of its has pinned. Pass `epoch` if it has just been read. */
  async of(
    db: Reads,
    subject: { agent: string; action?: Action | null },
    epoch?: number,
  ): Promise<InForce> {
    const { halts, people, ...active } = await this.current(db, epoch);
    const policyVersion = versionFor(active, subject.agent);
    const { policyAt } = await this.pinnedBy(db, subject.action);
    const policy = await this.policyAt(db, policyVersion);
    return {
      policy,
      policyVersion,
      halts,
      people,
      // An attempt that a restore presumes is judged in the decision that pins it.
      policyAt: (version) =>
        version === (policyVersion ?? NO_VERSION) ? policy : policyAt(version),
    };
  }

  async pinnedBy(
    db: Reads,
    action?: Action | null,
  ): Promise<{ policyAt: (version: number) => Policy }> {
    const pinned = new Map<number, Policy>();
    const tool = action?.envelope.tool ?? "";
    for (const { policyVersion: version } of action?.attempts ?? [])
      pinned.set(version, await this.compiled.forTool(db, version, tool));
    return {
      policyAt(version) {
        const policy = pinned.get(version);
        if (!policy) throw new Error(`Policy version ${version} was not loaded.`);
        return policy;
      },
    };
  }

  /** The version in force for every agent outside a canary. */
  async activePolicy(db: Reads): Promise<Policy> {
    return this.policyAt(db, (await readActiveVersions(db)).policyVersion);
  }

  /** A long policy takes seconds to read, which inside a transaction would hold up every server. A fault is left to the decision. */
  async readAhead(db: Reads): Promise<void> {
    const { policyVersion, canary } = await readActiveVersions(db);
    const versions = [policyVersion, canary?.version ?? null];
    await Promise.allSettled(versions.map((version) => this.policyAt(db, version)));
  }

  policyAt(db: Reads, version: number | null): Promise<Policy> {
    return this.compiled.whole(db, version);
  }

  private async current(db: Reads, epoch?: number): Promise<Snapshot> {
    const { snapshot: known, compiled } = this;
    if (known && known.epoch === epoch) return known;
    const active = await readActiveVersions(db);
    if (known?.epoch === active.epoch) return known;
    const snapshot = { ...active, halts: await listHalts(db), people: await listPeople(db) };
    // What was read before `forget` must not outlive it.
    if (compiled === this.compiled) this.snapshot = snapshot;
    return snapshot;
  }
}
