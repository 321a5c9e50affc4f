// The agents' and reviewers' part in one past action. How each move ends is the gate's decision.
import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../contract/values/json";
import { isRefusal } from "../../contract/http/problem";
import type { Proposal, Report } from "../../contract/actions/requests";
import type { Person } from "../../contract/people/roles";
import { isOpen, STATES } from "../../contract/actions/states";
import type { Result } from "../../server/actions/engine/gate";
import type { StoredAction } from "../../server/actions/records/action-row";
import { Sight } from "../../server/db/sight";
import type { Services } from "../../server/services";
import { ShopError, type Books } from "../shop/books";
import { OPERATIONS } from "../shop/operations";
import { carryOut } from "../shop/shop";
import { MINUTE_MS, type PastRun } from "./calendar";
import type { Timed } from "./set-clock";

const TOOL_MS = 350;
const LOOKS_EVERY_MS = 25 * MINUTE_MS;

const HAPPENED = { reason: "happened", comment: "I found it in the shop's books." } as const;
const AGAIN = {
  reason: "did_not_happen",
  retry: true,
  comment: "The courier has no such booking. Book it again.",
} as const;

export interface Stage {
  services: Services;
  books: Books;
  reviewers: readonly [Person, Person];
}

type Command = Parameters<Services["gate"]["execute"]>[2];

function stored(result: Result): StoredAction {
  if (isRefusal(result)) throw new Error(`The demo's past cannot be made: ${result.detail}`);
  return result;
}

const execute = async ({ services }: Stage, { action }: StoredAction, command: Command) =>
  stored(await services.gate.execute(Sight.whole, action.id, command));

const check = async ({ services }: Stage, { action }: StoredAction) =>
  stored(await services.checks.checkNow(Sight.whole, action.id));

/** Proposes a call, and stays until the agent has its answer. */
export async function* makeCall(
  stage: Stage,
  run: PastRun,
  proposal: Proposal,
): Timed<StoredAction> {
  const proposed = await stage.services.gate.propose(run.agent, {
    ...proposal,
    claimId: randomUUID(),
    canReadBefore: true,
  });
  return yield* untilAnswered(stage, stored(proposed), run.review);
}

async function* untilAnswered(stage: Stage, first: StoredAction, review?: PastRun["review"]) {
  let latest = first;
  while (isOpen(latest.action.state) && latest.action.state !== "unverified")
    latest = yield* move(stage, latest, review);
  return latest;
}

async function* move(
  stage: Stage,
  latest: StoredAction,
  review: PastRun["review"],
): Timed<StoredAction> {
  const { state, reason, digest, envelope, attempts, ruled } = latest.action;
  const { tool, args } = envelope;
  const { clock } = stage.services;
  if (state === "awaiting_approval" && review) {
    const { after, by, ...decided } = review;
    yield after;
    const person = stage.reviewers[by];
    return execute(stage, latest, { type: "review", person, review: { digest, ...decided } });
  }
  if (state === "ready" && reason === null) {
    yield 40;
    // The coder is the only agent with executor evidence, and it only writes new files.
    const before = ruled.source === "executor" ? { status: 404 } : undefined;
    const claim = { claimId: randomUUID(), tool, args, before };
    return execute(stage, latest, { type: "claim", claim });
  }
  if (state === "running") {
    yield TOOL_MS;
    const report = await runTool(stage, latest);
    return execute(stage, latest, { type: "report", attempt: attempts.length, report });
  }
  const isFirstLook = state === "verifying" && !attempts.at(-1)?.check;
  yield isFirstLook ? 60 : (latest.dueAt ?? Infinity) - clock.now();
  if (state !== "verifying") return execute(stage, latest, { type: "tick" });
  if (ruled.source === "http") return check(stage, latest);

  const { source, body } = postedFor(envelope);
  const observedAt = new Date(clock.now()).toISOString();
  const evidence = { attempt: attempts.length, status: 200, body, observedAt };
  return execute(stage, latest, { type: "post_evidence", source, evidence });
}

type Posted = { source: { kind: "agent" | "observer"; name: string }; body: JsonObject };

const postedFor = ({
  tool,
  agent,
  args,
}: {
  tool: string;
  agent: string;
  args: JsonObject;
}): Posted =>
  tool === "send_email"
    ? { source: { kind: "observer", name: "mail-log" }, body: { delivered_to: args.to ?? null } }
    : { source: { kind: "agent", name: agent }, body: { text: args.content ?? null } };

async function runTool({ books }: Stage, { action }: StoredAction): Promise<Report> {
  if (!(action.envelope.tool in OPERATIONS)) return { outcome: "succeeded" };
  try {
    await carryOut(books, action.id, action.envelope);
    return { outcome: "succeeded", result: { ok: true } };
  } catch (error) {
    if (!(error instanceof ShopError)) throw error;
    return { outcome: error.status < 500 ? "failed" : "ambiguous", error: error.message };
  }
}

/** What the gate and people do once the agent has gone, so that nothing is left for the visitor. */
export async function* followUp(stage: Stage, first: StoredAction): Timed {
  const [person] = stage.reviewers;
  let latest = first;
  while (latest.action.reason === "check_failed" && latest.dueAt !== null) {
    yield LOOKS_EVERY_MS;
    latest = await check(stage, latest);
  }
  const { id, state, reason, attempts } = latest.action;
  if (state === "unverified") {
    yield LOOKS_EVERY_MS;
    const resolution = {
      attempts: attempts.length,
      ...(stage.books.receipts.has(id) ? HAPPENED : AGAIN),
    };
    yield* untilAnswered(
      stage,
      await execute(stage, latest, { type: "resolve", person, resolution }),
    );
  } else if (STATES[state].queue === "blocked" && reason !== "rejected") {
    yield LOOKS_EVERY_MS;
    await execute(stage, latest, { type: "mark_seen", person });
  }
}
