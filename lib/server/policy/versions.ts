// Publishing a policy: to everyone, to a canary's agents, or again from the history.
import { LIMITS } from "../../contract/http/limits";
import type {
  CanaryEnd,
  PolicyState,
  Publication,
  Published,
  RollBack,
} from "../../contract/policy/policy";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import { COMMAND_LINE } from "../../contract/people/roles";
import type { Db } from "../db/store";
import type { Context } from "../runtime/context";
import { commitChange, type Changed } from "../runtime/recorded-change";
import { readActiveVersions, type ActiveVersions } from "./active-versions.store";
import { announcePolicy } from "./coming.store";
import { followSensitive } from "./later-masks.store";
import { compileDraft } from "./sources";
import { findVersion, insertVersion, markCanaryEnd, putInForce } from "./versions.store";
import { followVisibility } from "./visibility";
import { followWatches } from "./watches.store";

/** What the routes that are sent a policy share. JSON may spell each byte of it in six. */
export const takingPolicy = {
  method: "post",
  who: ["admin"],
  maxBodyBytes: 7 * LIMITS.policyBytes,
} as const;

export async function compileOrRefuse(source: string) {
  if (Buffer.byteLength(source) > LIMITS.policyBytes) {
    return refuse("too_large", "A policy may be 1 MiB at most.");
  }
  const { draft, problems } = await compileDraft(source);
  if (draft) return draft;
  const detail = problems.map(({ line, message }) => `line ${line}: ${message}`);
  return refuse("invalid_policy", detail.join("\n"), problems);
}

export async function readPolicyState({ store: { db } }: Context): Promise<PolicyState> {
  const { policyVersion, canary } = await readActiveVersions(db);
  const tried = canary && (await findVersion(db, canary.version));
  return {
    active: policyVersion === null ? null : await findVersion(db, policyVersion),
    canary: canary && tried && { ...tried, agents: canary.agents },
  };
}

/** Changes which versions are in force, and with them who sees which agent and which values. */
async function changeVersions<T>(
  context: Context,
  actor: string,
  work: (tx: Db, now: number) => Promise<Changed<T>>,
): Promise<T | Refusal> {
  let masksMore = false;
  const changed = await commitChange<T>(context, { topic: "policy", actor }, async (tx, now) => {
    const made = await work(tx, now);
    if (isRefusal(made)) return made;
    await followVisibility(tx);
    await followWatches(tx, now);
    masksMore = await followSensitive(tx, now);
    return made;
  });
  if (masksMore)
    for (const topic of ["actions", "runs"] as const) context.changes.publish({ topic, ids: [] });
  return changed;
}

/** Told what would be in force, it gives a last check to make inside the transaction. */
export type Guard = (
  proposed: Pick<Publication, "source" | "agents">,
) => Promise<(tx: Db) => Promise<Refusal | null>>;

/** Publishing to everyone ends a canary, or a tightening would miss its agents. */
export async function publishPolicy(
  context: Context,
  { source, baseVersion, agents, note }: Publication,
  actor: string,
  { restores = null, guard }: { restores?: number | null; guard?: Guard } = {},
): Promise<Published | Refusal> {
  const compiled = await compileOrRefuse(source);
  if (isRefusal(compiled)) return compiled;
  // On SQLite the only server is this one, unless this is the command line.
  if (actor === COMMAND_LINE || context.store.dialect !== "sqlite")
    await announcePolicy(context, source);
  const lastCheck = await guard?.({ source, agents });

  return changeVersions<Published>(context, actor, async (tx, now) => {
    const active = await readActiveVersions(tx);
    const overtaken =
      baseVersion === undefined ? null : await refuseOldBase(tx, active, baseVersion);
    const refusal = overtaken ?? (await lastCheck?.(tx));
    if (refusal) return refusal;

    const version = await insertVersion(tx, {
      source,
      author: actor,
      createdAt: now,
      restores,
      note: note || null,
    });
    const { policyVersion, canary } = active;
    if (canary) await markCanaryEnd(tx, canary.version, "replaced");
    await putInForce(
      tx,
      agents
        ? { policyVersion, canary: { version, agents } }
        : { policyVersion: version, canary: null },
    );
    const purpose = restores === null ? "" : ` to roll back to version ${restores}`;
    const audience = agents ? ` as a canary for ${agents.join(", ")}` : "";
    const ended = canary ? `, which ended the canary of version ${canary.version}` : "";
    return {
      value: { version, source },
      text: `Published version ${version}${purpose}${audience}${ended}`,
    };
  });
}

/** History only grows: rolling back publishes the old source as a new version. */
export async function rollBack(
  context: Context,
  { version, baseVersion }: RollBack,
  actor: string,
  guard?: Guard,
) {
  const old = await findVersion(context.store.db, version);
  if (!old) return noSuchVersion(version);
  return publishPolicy(context, { source: old.source, baseVersion }, actor, {
    restores: version,
    guard,
  });
}

export const noSuchVersion = (version: number) =>
  refuse("not_found", `There is no version ${version} of the policy.`);

export async function endCanary(
  context: Context,
  { version, decision }: CanaryEnd,
  actor: string,
  guard?: Guard,
) {
  const promoted = decision === "promote";
  const staying = (await readPolicyState(context))[promoted ? "canary" : "active"];
  const lastCheck = staying && (await guard?.({ source: staying.source }));
  return changeVersions<Pick<Published, "version">>(context, actor, async (tx) => {
    const active = await readActiveVersions(tx);
    if (active.canary?.version !== version) {
      return refuse("conflict", `Version ${version} is no longer a canary.`);
    }
    const refusal = await lastCheck?.(tx);
    if (refusal) return refusal;
    const policyVersion = promoted ? version : active.policyVersion;
    await putInForce(tx, { policyVersion, canary: null });
    await markCanaryEnd(tx, version, promoted ? "promoted" : "withdrawn");
    const text = `${promoted ? "Promoted" : "Withdrew"} the canary of version ${version}`;
    return { value: { version: policyVersion }, text };
  });
}

async function refuseOldBase(
  tx: Db,
  { policyVersion, canary }: ActiveVersions,
  base: number | null,
) {
  const newest = canary?.version ?? policyVersion;
  if (base === newest) return null;
  const found = newest === null ? null : await findVersion(tx, newest);
  const inForce = found
    ? `Version ${found.version}, by ${found.author}, is in force${canary ? " as a canary" : ""}`
    : "No version is in force";
  const began = base === null ? "an empty policy" : `version ${base}`;
  return refuse(
    "conflict",
    `${inForce}, but this edit began from ${began}. Nothing was published.`,
  );
}
