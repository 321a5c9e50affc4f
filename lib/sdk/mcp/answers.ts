// A client's answers to its server's questions. An answer can change what a call does after it was granted.
import type { ActionView } from "../../contract/actions/action";
import { isJsonObject, type Json, type JsonObject } from "../../contract/values/json";
import type { ActionsApi } from "../http/actions-api";
import { messageOf } from "../errors";
import { guardedCall } from "../calls/guard";
import { only, RPC, type Message } from "./messages";
import type { Upstream } from "./upstream";

/** An attempt that a server is working on. */
export interface Running {
  /** Null for a call that runs while the gate is down. */
  action: ActionView | null;
  signal: AbortSignal;
}

/** Whether the call's arguments mattered to its grant: it needed approval, or a rule allowed it instead. */
function isWeighty(running: Running | undefined): running is Running & { action: ActionView } {
  if (!running?.action || running.action.observed) return false;
  const { approval, envelope } = running.action;
  return approval !== null || !["read", "reversible"].includes(envelope.impact ?? "");
}

const isYesOrNo = ({ action, content, ...rest }: JsonObject): boolean =>
  ["accept", "decline", "cancel"].some((word) => word === action) &&
  ["{}", "null"].includes(JSON.stringify(content ?? null)) &&
  Object.keys(rest).length === 0;

export class Answers {
  readonly #running = new Set<Running>();

  constructor(
    private readonly api: ActionsApi,
    private readonly upstream: Upstream,
  ) {}

  during<T>(running: Running, work: () => Promise<T>): Promise<T> {
    this.#running.add(running);
    return work().finally(() => this.#running.delete(running));
  }

  /** Before 2026-07-28 a question is a request, which does not say which call it is for. */
  async passOn({ id = null, result, error }: Message): Promise<void> {
    const method = id === null ? undefined : this.upstream.takeQuestion(id);
    if (method === undefined) return;
    if (!isJsonObject(result)) return this.upstream.send({ id, error });
    const reply = await this.#judged([...this.#running].find(isWeighty), method, result).then(
      (judged) => ({ result: judged }),
      (fault: unknown) => ({ error: { code: RPC.unavailable, message: messageOf(fault) } }),
    );
    this.upstream.send({ id, ...reply });
  }

  /** What a call is sent again with: the server's own state, and the answers to what it asked. */
  async toResult(running: Running, asked: JsonObject, again: JsonObject): Promise<JsonObject> {
    const questions = Object(asked.inputRequests) as JsonObject;
    const answers: [string, Json][] = [];
    for (const [name, answer] of Object.entries(
      only(again.inputResponses, Object.keys(questions)),
    )) {
      const { method } = Object(questions[name]) as { method: string };
      if (isJsonObject(answer)) answers.push([name, await this.#judged(running, method, answer)]);
    }
    const inputResponses = answers.length > 0 && { inputResponses: Object.fromEntries(answers) };
    return { ...only(asked, ["requestState"]), ...inputResponses };
  }

  /** Values that would go into a weighty call are a call of their own, named for the question's method. */
  async #judged(
    running: Running | undefined,
    method: string,
    given: JsonObject,
  ): Promise<JsonObject> {
    if (!isWeighty(running) || method === "ping" || method === "roots/list") return given;
    const { _meta, ...answer } = given;
    if (isYesOrNo(answer)) return answer;

    const { action, signal } = running;
    // The question is left out, as it may repeat values that are sensitive in its call.
    const args = { tool: action.envelope.tool, action: action.id, answer };
    const granted: JsonObject[] = [];
    const tool = (it: typeof args) => void granted.push(it.answer);
    const { context, onBehalfOf } = action.envelope;
    const deadline = action.lastAttempt?.expiresAt;
    const terms = { signal, context, onBehalfOf: onBehalfOf ?? undefined, deadline };
    const run = action.run && { traceId: action.run.traceId, session: action.run.session };
    const told = await guardedCall(
      this.api,
      { name: method, tool, args },
      { ...terms, run, settleWait: 0 },
    );
    if (granted[0]) return granted[0];
    throw new Error(
      `The answer to the server's question was not passed on. ${told.action?.detail}`,
    );
  }
}
