// An allowance lets calls run unreviewed, so each stored allowance and each use of one is checked
// against the event in which a person gave it.
import { isDeepStrictEqual } from "node:util";
import type { Action, Allowance } from "../../gate/action";
import { projectOf } from "../../gate/controls/allowance";
import { decisionsIn } from "../../gate/masking/fields";
import { maskedPaths } from "../../gate/masking/mask";
import { allowanceColumns, eachAllowanceRow } from "../actions/records/allowances.store";
import { eventOf } from "../actions/records/event-chain";
import { upgradeAllowance } from "../actions/records/upgrades";
import type { Store } from "../db/store";
import { findRemoved, type History } from "./histories.store";
import type { AuditReport } from "./report";

/**
 * If the action that gave the allowance was erased, its event has lost its values, so only the
 * decisions are compared.
 */
function isAsGiven(row: ReturnType<typeof allowanceColumns>, given: Allowance): boolean {
  try {
    const stored = upgradeAllowance(JSON.parse(row.data) as Allowance);
    return (
      isDeepStrictEqual(row, { ...allowanceColumns(stored), data: row.data }) &&
      [stored, decisionsIn(stored)].some((form) => isDeepStrictEqual(form, given))
    );
  } catch {
    return false;
  }
}

/** Undefined where erasure or masking may have taken it away. */
const knownProject = (action: Action) =>
  action.erased || maskedPaths(action) ? undefined : JSON.stringify(projectOf(action));

export async function openAllowanceCheck(store: Store, report: AuditReport) {
  // Only rows that exist before the audit starts are sure to have their event among those that it
  // reads.
  const older = new Set<string>();
  for await (const { id } of eachAllowanceRow(store.db)) older.add(id);
  const given = new Map<string, { allowance: Allowance; used: number; project?: string }>();
  /**
   * Uses and rows whose allowance no event has given so far, by the id of the action that should
   * have given it.
   */
  const unmet = new Map<string, string>();

  /** Actions come in the order of their proposal, so an allowance is met before what it covers. */
  function meet(action: Action, { events }: History): void {
    for (const event of action.review.allowancesGiven ? events.map(eventOf) : [])
      if (event.type === "allowance_given")
        given.set(event.allowance.id, {
          allowance: event.allowance,
          used: 0,
          project: knownProject(action),
        });
    const { id, envelope, run, createdAt } = action;
    const drawn = events.find(({ type }) => type === "covered");
    const event = drawn && eventOf(drawn);
    if (event?.type !== "covered") return;
    const named = event.allowance;
    const known = given.get(named.id);
    if (!known) return void unmet.set(named.actionId, id);
    const { agent, tool, traceId, expiresAt, calls } = known.allowance;
    const projects = new Set([known.project, knownProject(action)].filter(Boolean));
    const within = traceId === null ? projects.size <= 1 : traceId === run?.traceId;
    const alike = agent === envelope.agent && tool === envelope.tool && within;
    if (++known.used > calls || !alike || createdAt >= expiresAt)
      report.fault(id, `it was covered beyond the bounds of the allowance ${named.id}`);
  }

  async function finish(): Promise<void> {
    for await (const { callsLeft, ...row } of eachAllowanceRow(store.db)) {
      const known = given.get(row.id);
      if (!known) {
        if (older.has(row.id)) unmet.set(row.id.replace(/^alw_([^_]*).*/, "act_$1"), row.id);
        continue;
      }
      if (!isAsGiven(row, known.allowance) || callsLeft > known.allowance.calls - known.used)
        report.fault(row.id, "its row allows other calls, or more, than its giver did");
    }
    for (const id of await findRemoved(store, [...unmet.keys()])) unmet.delete(id);
    for (const subject of unmet.values())
      report.fault(subject, "no action records that its allowance was given");
  }

  return { meet, finish };
}
