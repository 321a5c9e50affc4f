// Stored versions of the policy, compiled. They never change, so what is kept is never out of date.
import { compileAccepted, loadParsersFor, partFor } from "../../policy/compile";
import { EMPTY_POLICY } from "../../policy/defaults";
import type { Policy } from "../../policy/policy";
import type { PolicyDocument } from "../../policy/file/schema";
import type { Reads } from "../db/prepared";
import { Recent } from "../runtime/recent";
import { readPolicySource } from "./active-versions.store";
import { documentOf, policyOf } from "./sources";

/** What an attempt pins if a restore presumes it while no policy is in force. */
export const NO_VERSION = 0;

export async function documentAt(db: Reads, version: number | null): Promise<PolicyDocument> {
  const source = version === null ? null : await readPolicySource(db, version);
  return source === null ? { version: 1 } : documentOf(source);
}

export class CompiledVersions {
  /** Few, since a mebibyte of policy compiles to over 30 MB, and each collection of garbage walks them all. */
  private readonly wholes = new Recent<number, Policy>(4);
  private readonly parts = new Recent<string, Policy>(10_000);

  whole(db: Reads, version: number | null): Promise<Policy> {
    if (version === null) return Promise.resolve(EMPTY_POLICY);
    return this.wholes.get(version, async () =>
      policyOf((await readPolicySource(db, version)) ?? ""),
    );
  }

  /** What an attempt pins. Open actions can pin any number of versions, so only their own tools are kept. */
  forTool(db: Reads, version: number, tool: string): Promise<Policy> {
    if (version === NO_VERSION) return Promise.resolve(EMPTY_POLICY);
    return this.parts.get(`${version} ${tool}`, async () => {
      const part = partFor(await documentAt(db, version), tool);
      return loadParsersFor(part).then(() => compileAccepted(part));
    });
  }
}
