// Everything that one action's page shows.
import type { ActionDetail, ActionLink, AmendmentPreview } from "../../../contract/console/console";
import type { JsonObject } from "../../../contract/values/json";
import { isRefusal, type Refusal } from "../../../contract/http/problem";
import type { Person } from "../../../contract/people/roles";
import type { Action } from "../../../gate/action";
import { refuseReveal } from "../../../gate/commands/reveal";
import { sensitiveInUndo, undoCall } from "../../../gate/commands/undo";
import { personNeeded } from "../../../gate/controls/authority";
import { drawsAt, spentQuestion, tidy } from "../../../gate/controls/budgets";
import { refuseErasure } from "../../../gate/erasure";
import type { InForce } from "../../../gate/facts";
import { hide } from "../../../gate/masking/hide";
import { masked, maskedPaths, maskOf } from "../../../gate/masking/mask";
import { showsRows } from "../../../gate/masking/rows";
import { exactEvidenceOf } from "../../../gate/evidence/reading";
import { callOf, targetAnswerOf } from "../../../gate/scope";
import { Inputs, Step } from "../../../gate/step";
import { turnOf } from "../../../gate/evidence/subjects";
import { attemptSummary } from "../../../gate/views/action-view";
import { eventHeadline } from "../../../gate/views/event-text";
import { inquiryOf } from "../../../gate/views/inquiry";
import { investigationOf } from "../../../gate/views/investigation";
import { movesOf, offerOf } from "../../../gate/views/moves";
import { earlierRevisions } from "../../../gate/views/revisions";
import { showOf } from "../../../gate/views/show";
import { iso } from "../../../gate/wording";
import { pathsIn } from "../../../policy/sensitive/sensitive";
import { undoingGateway } from "../../../gate/late-work";
import type { Sight } from "../../db/sight";
import type { Store } from "../../db/store";
import { giveWay } from "../../runtime/turns";
import type { ActionServices } from "../action-services";
import { lateRunnerOf } from "../late-work";
import { resourceKeyOf, type StoredAction } from "../records/action-row";
import { findLatestGrant } from "../records/latest-grants.store";
import { readSpent } from "../projections/spending.store";
import { isBeingCleared } from "../records/erasing.store";
import { eventOf } from "../records/event-chain";
import { shownRows } from "../records/shown-events";
import { findTwins } from "../records/twins.store";
import { eventView } from "./actions";
import { findAction, listActions, listEvents } from "./actions.store";
import { runFindingsOf, withItsRun } from "./run-findings";

const RELATED = 5;

export async function actionDetail(
  services: ActionServices,
  sight: Sight,
  person: Person,
  id: string,
): Promise<ActionDetail | Refusal> {
  const { store, inForceCache, actions } = services;
  const stored = await actions.find(sight, id);
  if (isRefusal(stored)) return stored;
  const { action } = stored;
  const now = services.clock.now();
  const facts = await inForceCache.of(store.db, { agent: action.envelope.agent, action });
  const view = actions.view(stored);
  const shown = masked(action);
  const rows = shownRows((await listEvents(store, sight, [id])).slice(0, stored.version));
  await giveWay();
  const events = rows.map(eventOf);
  const answer = targetAnswerOf(shown);
  const target = answer && exactEvidenceOf(answer);
  const undo = action.undo && (await findAction(store, sight, action.undo.id));
  const undoing = shownUndoCall(action, facts, now);
  const runsUndo = action.undoOf && action.state === "ready" ? action.envelope.tool : undoing?.tool;
  const gateway = undoingGateway(action) ?? (action.undoOf ? action.via?.gateway : undefined);

  return {
    action: view,
    show: await withItsRun(store, action, facts, (run) => showOf(action, facts, now, run)),
    runFindings: await runFindingsOf(store, action, async (other) => {
      const found = await findAction(store, sight, other);
      return found ? linkTo(found) : null;
    }),
    rationale: shown.rationale,
    target: target && {
      evidence: target,
      watched: shown.target?.watched ?? null,
      isRows: showsRows(action),
    },
    earlier: earlierRevisions(events),
    reviews: shown.review.approvals.map(({ by, at, comment }) => ({ by, at: iso(at), comment })),
    attempts: shown.attempts.map(attemptSummary),
    investigation: investigationOf(action, events, facts, now),
    inquiry: inquiryOf(action, events, facts, person),
    moves: movesOf(action, facts, person, now),
    mayErase: person.role === "admin" && refuseErasure(action) === null,
    erasure: {
      store: store.dialect,
      clearing: action.erased !== undefined && (await isBeingCleared(store.db, id)),
    },
    reveal: maskedPaths(action) ? (refuseReveal(action, facts, person)?.detail ?? true) : null,
    offer: offerOf(action, facts, person, now),
    undo: {
      call: undoing,
      action: undo && linkTo(undo),
      worker: runsUndo
        ? await services.workers.presence(action.envelope.agent, runsUndo, gateway)
        : null,
    },
    runner: await lateRunnerOf(services, new Step(new Inputs(facts, now), action)),
    context: {
      askedBecause: personNeeded(action),
      ...(await related(store, sight, action, now)),
      waitsFor: await holderOf(store, sight, new Step(new Inputs(facts, now), action)),
      budgets: await budgetsOf(store, action, facts, now),
    },
    events: rows.map((row, index) => ({
      ...eventView(row, rows[index - 1]?.hash ?? null),
      headline: eventHeadline(eventOf(row)),
    })),
  };
}

function shownUndoCall(action: Action, facts: InForce, now: number) {
  const call = undoCall(action, facts, now);
  if (isRefusal(call)) return null;
  const args = hide(call.args, "args", pathsIn(sensitiveInUndo(action, facts)));
  return { ...call, args: (maskOf(action)?.json(args, "undo") ?? args) as JsonObject };
}

export function linkTo({ action }: StoredAction): ActionLink {
  const { id, title, state, reason } = masked(action);
  const mark = action.observed && { observed: true as const };
  return { id, title, state, reason, createdAt: iso(action.createdAt), ...mark };
}

async function related(store: Store, sight: Sight, action: Action, now: number) {
  const { agent, tool } = action.envelope;
  const resource = resourceKeyOf(action.envelope);
  const limit = RELATED + 1;
  const others = (found: StoredAction[]) =>
    found
      .filter((other) => other.action.id !== action.id)
      .slice(0, RELATED)
      .map(linkTo);

  const twins = await findTwins(store.db, sight, {
    personId: action.personId,
    fingerprint: action.fingerprint,
    except: action.id,
    now,
    limit,
  });
  const named =
    action.twin &&
    !twins.some((twin) => twin.action.id === action.twin?.id) &&
    (await findAction(store, sight, action.twin.id));
  return {
    twins: others(named ? [named, ...twins] : twins),
    sameTool: others((await listActions(store, sight, { agent, tool, limit })).items),
    sameResource: resource
      ? others((await listActions(store, sight, { resource, limit })).items)
      : [],
  };
}

async function holderOf(store: Store, sight: Sight, step: Step): Promise<ActionLink | null> {
  const turn = step.action.flags.includes("behind_doubt") && turnOf(step);
  const grant = turn && (await findLatestGrant(store.db, turn));
  const holder = grant && (await findAction(store, sight, grant.actionId));
  return holder ? linkTo(holder) : null;
}

async function budgetsOf(store: Store, action: Action, facts: InForce, now: number) {
  if (action.erased || maskedPaths(action)?.includes("budget")) return [];
  const ruling = await withItsRun(store, action, facts, (run) =>
    facts.policy.rule({ ...callOf(action, now), run }),
  );
  return Promise.all(
    (ruling.kind === "permitted" ? drawsAt(ruling, now) : []).map(async (draw) => {
      const { name = null, max, per } = draw.budget;
      const { names, split, from } = spentQuestion(action, draw);
      const used = tidy(await readSpent(store.db, { tool: names.at(-1) ?? "", split, from }));
      return { name, amount: draw.reservation.amount, used, max, per };
    }),
  );
}

export async function previewAmendment(
  { actions, gate, store, inForceCache, clock }: ActionServices,
  sight: Sight,
  person: Person,
  id: string,
  args: JsonObject,
): Promise<AmendmentPreview | Refusal> {
  const stored = await actions.find(sight, id);
  if (isRefusal(stored)) return stored;
  const amendment = { digest: masked(stored.action).digest, args, comment: "" };
  const amended = await gate.rehearse(sight, id, { type: "amend", person, amendment });
  if (isRefusal(amended) && amended.refused !== "amendment_refused") return amended;

  const shown = masked(isRefusal(amended) ? stored.action : amended);
  const { title, envelope, case: name = null } = shown;
  const text = isRefusal(amended)
    ? amended.detail
    : `Policy permits these arguments. ${shown.detail}`;
  const facts = await inForceCache.of(store.db, { agent: envelope.agent });
  return {
    acceptable: !isRefusal(amended),
    text,
    title,
    resource: envelope.resource,
    impact: envelope.impact,
    case: name,
    show: isRefusal(amended)
      ? null
      : await withItsRun(store, amended, facts, (run) => showOf(amended, facts, clock.now(), run)),
  };
}
