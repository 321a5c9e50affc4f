// What the queue pages show. Counts come from tallies, so they cost the same at any size.
import type { Page } from "../../../contract/actions/action";
import type { ApprovalRow, Counts, ToolAgreement } from "../../../contract/console/console";
import { LIMITS } from "../../../contract/http/limits";
import type { Refusal } from "../../../contract/http/problem";
import type { Person } from "../../../contract/people/roles";
import { STATES } from "../../../contract/actions/states";
import { deadlineOf } from "../../../gate/action";
import { refuseApproval } from "../../../gate/commands/review";
import { stateOfMetric } from "../../../gate/figures/tally";
import { targetAnswerOf } from "../../../gate/scope";
import type { Sight } from "../../db/sight";
import { readActiveVersions } from "../../policy/active-versions.store";
import { giveWay } from "../../runtime/turns";
import type { ActionServices } from "../action-services";
import { DAY_MS, readTallies, readTotals } from "../projections/tallies.store";
import { badCursor } from "./actions";
import { listByDeadline, type DeadlineCursor } from "./actions.store";
import { talliedGroups } from "./groups";

export const UNSEEN = { queue: "blocked", seen: false } as const;
const AGREEMENT_DAYS = 30;
/** How many waiting actions one request for "mine" looks through before it hands back a cursor. */
const MAX_SCANNED = 5000;

export async function countQueues({ store }: ActionServices, sight: Sight): Promise<Counts> {
  const counts = { approvals: 0, running: 0, blocked: 0, unverified: 0, noReviewer: 0, total: 0 };
  const totals = await readTotals(store.db, sight);
  for (const { metric, count } of totals) {
    if (metric === "no_reviewer") counts.noReviewer += count;
    const state = stateOfMetric(metric)?.state;
    if (!state) continue;
    counts.total += count;
    const { queue } = STATES[state];
    if (queue !== "done" && queue !== "blocked") counts[queue] += count;
  }
  for (const { count } of talliedGroups(totals, UNSEEN)) counts.blocked += count;
  return counts;
}

export async function agreement(
  { store, clock }: ActionServices,
  sight: Sight,
): Promise<ToolAgreement[]> {
  const tools = new Map<string, ToolAgreement>();
  const period = { span: DAY_MS, from: clock.now() - (AGREEMENT_DAYS - 1) * DAY_MS };
  for (const { tool, metric, count } of await readTallies(store.db, sight, ["tool"], period)) {
    if ((metric !== "judged" && metric !== "disagreed") || count === 0) continue;
    tools.set(tool, { judged: 0, disagreed: 0, ...tools.get(tool), tool, [metric]: count });
  }
  return [...tools.values()].sort(
    (a, b) => b.disagreed / b.judged - a.disagreed / a.judged || b.judged - a.judged,
  );
}

export async function approvalsFor(
  { store, inForceCache, actions }: ActionServices,
  sight: Sight,
  person: Person,
  query: { mine: boolean; tool?: string; cursor?: string; limit: number },
): Promise<Page<ApprovalRow> | Refusal> {
  const { mine, tool, cursor, limit } = query;
  const [, deadline, seq] = /^(\d{1,15})-(\d{1,9})$/.exec(cursor ?? "") ?? [];
  if (cursor !== undefined && !seq) return badCursor;
  let after: DeadlineCursor | null = seq ? { deadline: Number(deadline), seq: Number(seq) } : null;

  const { epoch } = await readActiveVersions(store.db);
  const items: ApprovalRow[] = [];
  for (
    let scanned = 0, bytes = 0;
    scanned < MAX_SCANNED && bytes < LIMITS.pageBytes;
    scanned += limit
  ) {
    const page = await listByDeadline(store, sight, { after, tool, limit });
    const had = items.length;
    for (const stored of page.items) {
      if (items.length === limit) return { items, nextCursor: cursorOf(after) };
      await giveWay();
      const { action } = stored;
      const facts = await inForceCache.of(store.db, { agent: action.envelope.agent }, epoch);
      const approve = refuseApproval(action, facts, person)?.detail ?? true;
      if (!mine || approve === true) {
        items.push({
          action: actions.view(stored),
          approve,
          show: await actions.showWaiting(action, facts),
          hasRows: targetAnswerOf(action)?.rowsOf !== undefined,
        });
      }
      after = { deadline: deadlineOf(action), seq: stored.seq };
    }
    if (!page.more) return { items, nextCursor: null };
    if (items.length > had) bytes += page.bytes;
    if (items.length === limit) break;
  }
  return { items, nextCursor: cursorOf(after) };
}

const cursorOf = (after: DeadlineCursor | null) => after && `${after.deadline}-${after.seq}`;
