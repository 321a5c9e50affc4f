// Runs the gate's commands: each is decided inside a shared transaction and answered after its commit.
import { LIMITS } from "../../../contract/http/limits";
import { isRefusal, refuse, type Refusal } from "../../../contract/http/problem";
import type { Proposal } from "../../../contract/actions/requests";
import type { KeyUser, Person } from "../../../contract/people/roles";
import { normalTraceId } from "../../../contract/values/names";
import type { Action } from "../../../gate/action";
import { undoingGateway } from "../../../gate/late-work";
import type { Propose } from "../../../gate/commands/propose";
import { sensitiveInUndo, undoCall } from "../../../gate/commands/undo";
import { refuseReviewer } from "../../../gate/controls/authority";
import type { Command } from "../../../gate/decide";
import { personActor } from "../../../gate/events";
import type { Readings } from "../../../gate/facts";
import { fingerprintOf } from "../../../gate/revision";
import type { UndoStep } from "../../../gate/run-undo";
import type { Sight } from "../../db/sight";
import type { InForceCache } from "../../policy/in-force";
import type { Context } from "../../runtime/context";
import { newId } from "../../runtime/ids";
import { giveWay } from "../../runtime/turns";
import type { Readers } from "../evidence/readers";
import { findAction } from "../queries/actions.store";
import { intentOf, type StoredAction } from "../records/action-row";
import { keepResult } from "../records/kept-results.store";
import { lacksRequest } from "../records/run-requests.store";
import { decideIn, putIn, type Engine, type Input, type ReadQuestion } from "./decisions";
import { GroupCommit } from "./group-commit";
import { Stopwatches } from "./stopwatches";
import type { Needs, UnitOfWork } from "./unit-of-work.store";

/** A destination is read again only if policy or the arguments change meanwhile, or another action takes a turn on it. */
const MOST_READS = 10;

export type Result = StoredAction | Refusal;
type Work<T> = (unit: UnitOfWork, readings?: Readings) => Promise<T | ReadQuestion>;

export type Decide = (input: Input) => Promise<Result | ReadQuestion>;

export const noSuchAction = (id: string): Refusal =>
  refuse("not_found", `There is no action ${id}.`);

const keyIsSpent = (key: string): Refusal =>
  refuse(
    "key_conflict",
    `The key ${JSON.stringify(key)} names an action that has finished, and that retention has removed. Use a new key for a new intent.`,
  );

/** An agent must not fill the store with calls that it may not make. */
function refuseLargeUnlisted({ envelope, detail }: Action): Refusal | null {
  const most = LIMITS.unlistedArgsBytes;
  if (Buffer.byteLength(JSON.stringify(envelope.args)) <= most) return null;
  return refuse(
    "too_large",
    `${detail} Such a call is recorded only with args up to ${most} bytes.`,
  );
}

const requestIsWanted = (traceId: string, key: string): Refusal =>
  refuse(
    "request_wanted",
    `Policy needs the user's request. Send it to /api/v1/runs/${encodeURIComponent(traceId)}/requests with the key ${JSON.stringify(key)}, and propose again.`,
  );

export const isQuestion = (value: object): value is ReadQuestion => "fact" in value;

export class Gate {
  private readonly commits: GroupCommit;
  private readonly engine: Engine;
  private readonly listeners: ((stored: StoredAction) => void)[] = [];

  constructor(
    private readonly context: Context,
    inForceCache: InForceCache,
    private readonly readers: Readers,
  ) {
    this.engine = { inForceCache, stopwatches: new Stopwatches(context.clock) };
    this.commits = new GroupCommit(context, ({ changed }) => {
      for (const stored of changed.values()) this.listeners.forEach((listener) => listener(stored));
      if (changed.size > 0) context.changes.publish({ topic: "actions", ids: [...changed.keys()] });
    });
  }

  /** Hears of each action that this process changes, once the change is committed. */
  onChange(listener: (stored: StoredAction) => void): void {
    this.listeners.push(listener);
  }

  /** With `user`, the call is on that person's behalf, whatever the proposal says. */
  propose(agent: string, asked: Proposal, via?: Action["via"], user?: KeyUser): Promise<Result> {
    const proposal = user ? { ...asked, onBehalfOf: user.email } : asked;
    const id = newId("act", this.context.clock.now());
    const command = { ...proposeCommand(agent, proposal, id), via, personId: user?.id };
    const intent = intentOf(agent, proposal.key, user?.id);
    const needs = {
      tools: [proposal.tool],
      intents: [intent],
      fingerprints: [command.fingerprint],
    };
    return this.untilAnswered(needs, async (unit, readings) => {
      if (unit.wasRemoved(intent)) return keyIsSpent(proposal.key);
      const { traceId = "", requestKey } = proposal.run ?? {};
      if (requestKey && (await this.wantsRequest(unit, agent, traceId, requestKey)))
        return requestIsWanted(traceId, requestKey);
      const before = unit.withIntent(intent);
      const result = await this.apply(unit, { agent, before, command, readings });
      if (before && "action" in result) unit.resumed(before.action, proposal.run);
      return result;
    });
  }

  /** An action that is out of sight is not found. */
  execute(sight: Sight, id: string, command: Command): Promise<Result> {
    return this.untilAnswered(needsOf(id, command), this.workOn(sight, id, command));
  }

  /** Like `execute`, but it hands back the question where that would wait for a destination. */
  executeWithoutReading(
    sight: Sight,
    id: string,
    command: Command,
  ): Promise<Result | ReadQuestion> {
    return this.commits.submit(needsOf(id, command), this.workOn(sight, id, command));
  }

  /** For work whose own rows are committed with its commands, none of which reads a destination. */
  together<T extends object>(
    needs: Partial<Needs>,
    work: (unit: UnitOfWork, decide: Decide) => Promise<T>,
  ): Promise<T> {
    return this.commits.submit(needs, (unit) => work(unit, (input) => this.apply(unit, input)));
  }

  /** What a command would make of an action. Nothing is stored. */
  rehearse(sight: Sight, id: string, command: Command): Promise<Action | Refusal> {
    return this.untilAnswered({ ids: [id] }, async (unit, readings) => {
      const before = await unit.get(id);
      if (!before || !sight.seesAction(before.action)) return noSuchAction(id);
      const { agent } = before.action.envelope;
      const made = await decideIn(unit, this.engine, { agent, before, command, readings });
      return isQuestion(made) ? made : (made.refusal ?? made.action);
    });
  }

  /** Proposes the action that undoes another, and answers with the new one. With `step`, only if none has been tried since that was planned. */
  async undo(
    sight: Sight,
    id: string,
    person: Person,
    comment: string,
    step?: UndoStep,
  ): Promise<Result> {
    const { store, clock } = this.context;
    const seen = await findAction(store, sight, id);
    if (!seen) return noSuchAction(id);
    const { action } = seen;
    const { agent, onBehalfOf, context } = action.envelope;
    const facts = await this.engine.inForceCache.of(store.db, { agent, action });
    const call = refuseReviewer(action, facts, person) ?? undoCall(action, facts, clock.now());
    if (isRefusal(call)) return call;

    const undoId = newId("act", clock.now());
    const proposal = { ...call, key: `undo/${id}/${undoId}`, onBehalfOf, context, run: action.run };
    const undo = { of: id, actor: personActor(person), sensitive: sensitiveInUndo(action, facts) };
    const gateway = undoingGateway(action);
    const via = gateway ? { gateway } : undefined;
    const command = {
      ...proposeCommand(agent, proposal, undoId),
      undo,
      via,
      personId: action.personId,
    };
    const needs = { ids: [id], tools: [call.tool], fingerprints: [command.fingerprint] };

    return this.untilAnswered(needs, async (unit, readings) => {
      const before = await unit.get(id);
      if (!before) return noSuchAction(id);
      if (step && (before.action.undo?.id ?? null) !== step.replaces)
        return refuse("wrong_state", "Its undo has been proposed already.");
      const start = { type: "start_undo", person, undoId, comment } as const;
      const started = await decideIn(unit, this.engine, { agent, before, command: start });
      if (isQuestion(started))
        return refuse("wrong_state", "The action is waiting, so it cannot be undone.");
      if (started.refusal) return started.refusal;
      const proposed = await decideIn(unit, this.engine, {
        agent,
        before: null,
        command,
        readings,
      });
      if (isQuestion(proposed)) return proposed;
      await putIn(unit, this.engine, started);
      return putIn(unit, this.engine, proposed);
    });
  }

  /** A client names what its user has said, and sends it only if this holds. */
  private async wantsRequest(unit: UnitOfWork, agent: string, traceId: string, key: string) {
    const { policy } = await this.engine.inForceCache.of(unit.tx, { agent }, unit.epoch);
    return policy.wantsRequest(agent) && lacksRequest(unit.tx, normalTraceId(traceId), key);
  }

  private workOn(sight: Sight, id: string, command: Command): Work<Result> {
    return async (unit, readings) => {
      const before = await unit.get(id);
      if (!before || !sight.seesAction(before.action)) return noSuchAction(id);
      const { agent } = before.action.envelope;
      return this.apply(unit, { agent, before, command, readings });
    };
  }

  private async apply(unit: UnitOfWork, input: Input): Promise<Result | ReadQuestion> {
    const made = await decideIn(unit, this.engine, input);
    if (isQuestion(made)) return made;
    const isUnlisted = !input.before && made.action.reason === "tool_not_allowed";
    const tooLarge = isUnlisted && refuseLargeUnlisted(made.action);
    if (tooLarge) return tooLarge;
    // A refusal that changed nothing must not mark the action as admitted under this epoch.
    if (made.refusal && made.events.length === 0) return made.refusal;
    const stored = await putIn(unit, this.engine, made);
    if (input.command.type === "report") keepResult(unit.tx, made, input.command.report);
    return made.refusal ?? stored;
  }

  private async untilAnswered<T extends object>(
    needs: Partial<Needs>,
    work: Work<T>,
  ): Promise<T | Refusal> {
    const readings: Readings = {};
    for (let reads = 0; reads <= MOST_READS; reads++) {
      const answer = await this.commits.submit(needs, (unit) => work(unit, readings));
      if (!isQuestion(answer)) return answer;
      Object.assign(readings, await this.read(answer));
      await giveWay();
    }
    return refuse("unavailable", "The action's target kept changing while it was read. Try again.");
  }

  private async read(question: ReadQuestion): Promise<Readings> {
    if (question.fact === "target") {
      const { url, after, read, call } = question;
      return { target: { url, after, reading: (await this.readers.target(read, call)).reading } };
    }
    const { of, read, list, scope } = question;
    return { before: { of, reading: (await this.readers.evidence(read, list, scope)).reading } };
  }
}

function needsOf(id: string, command: Command): Partial<Needs> {
  const review = command.type === "review" ? command.review : undefined;
  return { ids: [id], givesAllowance: review?.allowance || review?.decision === "allow" };
}

function proposeCommand(agent: string, proposal: Proposal, id: string): Propose {
  return {
    type: "propose",
    id,
    agent,
    proposal,
    fingerprint: fingerprintOf({ agent, ...proposal }),
  };
}
