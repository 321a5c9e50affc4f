import { randomUUID } from "node:crypto";
import type { ActionView } from "../../contract/actions/action";
import type { JsonObject } from "../../contract/values/json";
import { isOpen, isWaiting } from "../../contract/actions/states";
import type { ActionsApi } from "../http/actions-api";
import { isGateError, messageOf, NothingHappened, runsAnyway } from "../errors";
import { guardedCall, type McpOptions, type UnreachableOption } from "../calls/guard";
import { isDone } from "../calls/guard-result";
import type { Reader } from "../calls/read-back";
import { keyPrefixOf, forRepeater, SHORTEST_WAIT } from "../calls/repeated-call";
import { notRun, RECORD_GONE, UNREPORTED } from "../../contract/actions/sentences";
import type { RunTerms } from "../runs/run-scope";
import { withTimeout } from "../time";
import { isUnenforced, runUngated, type MaybeGatedContext } from "../calls/unenforced";
import { Answers, type Running } from "./answers";
import { CallKeys } from "./call-keys";
import { CalledTool } from "./called-tool";
import { grantedParams, isCall, readCall } from "./calls";
import { fitToOutput } from "./declared-output";
import type { Tool } from "./definitions";
import { finalReply } from "./final-reply";
import {
  attemptMeta,
  ErrorReply,
  metaOf,
  resultIn,
  RPC,
  typedFor,
  type CallRequest,
  type Message,
  type RequestId,
} from "./messages";
import { refusal, replyOf, waitingProgress } from "./replies";
import { reportedResult } from "./result";
import { faultOfRun, RUN_META, termsOfCall, type Surroundings } from "./run-terms";
import { overdueWords, UNANSWERED_READ, withinLimit } from "./time-limit";
import type { Upstream } from "./upstream";

export interface ToolCallOptions extends UnreachableOption, McpOptions {
  /** How long a call may wait before it answers "pending", in milliseconds. */
  wait: number;
  /** How much of that may be spent on evidence. Default: all. */
  settleWait?: number;
  /** What the policy puts before each of the server's names. */
  prefix?: string;
  /** Hears how the server defines each tool that is called. */
  onDefinition?: (tool: Tool) => void;
  /** Whether the server is sent a signed grant. */
  signed?: boolean;
  readerFor(upstream: Upstream, meta: JsonObject): Reader<JsonObject>;
}

/** Where it can be told, it resolves with whether the message has left for the client. */
type Answer = (message: Message) => Promise<boolean> | undefined;

interface Call {
  /** It changes if the server asks for input and the client sends the call again. */
  request: CallRequest;
  /** The request that was last answered. */
  answered?: CallRequest;
  keyPrefix: string;
  terms: RunTerms;
  /** Its action, once its tool has started. */
  started?: ActionView;
  /** Its client no longer wants it. */
  withdrawn?: true;
  /** Ends the waiting, and lets a tool that has started finish. */
  hurried: AbortController;
  cancelled: AbortController;
  /** The server's reply to a call that is not enforced, which the client gets as it came. */
  own?: Message;
  /** Its action, if the reply says that it is done, and holds the tool's result or is the last word of it. */
  done?: ActionView;
}

const NO_QUESTION =
  "No question is open for this call, so its answers were not sent. To learn how it stands, make it again without them.";

/** Takes each call of a tool, a resource or a prompt through the gate. */
export class ToolCalls {
  readonly #live = new Map<Call, Promise<void>>();
  readonly #keys: CallKeys;
  readonly #answers: Answers;
  readonly #awaitingInput = new Map<string, (again: CallRequest) => void>();

  constructor(
    private readonly api: ActionsApi,
    private readonly upstream: Upstream,
    private readonly answer: Answer,
    private readonly options: ToolCallOptions,
  ) {
    this.#keys = new CallKeys(api);
    this.#answers = new Answers(api, upstream);
  }

  get isIdle(): boolean {
    return this.#live.size === 0;
  }

  /** Whether a client's message was dealt with here, as every call is, and every answer to the server. */
  take(message: Message, around: Surroundings = {}): boolean {
    const { id = null, method, params } = message;
    if (method === "notifications/cancelled") return this.cancel(params?.requestId as RequestId);
    if (method === undefined) void this.#answers.passOn(message);
    else if (isCall(method)) {
      const request = readCall(message, this.options.prefix ?? "");
      const meta = Object(params?._meta) as JsonObject;
      const fault = faultOfRun(meta[RUN_META]);
      if ("error" in request) void this.answer({ id, ...request });
      else if (fault) void this.answer({ id, error: { code: RPC.invalidParams, message: fault } });
      else this.#start(request, termsOfCall(meta, around));
    } else return false;
    return true;
  }

  /** Whether the id was a tool call's. Its action is cancelled too, which undoes nothing. */
  cancel(id: RequestId): boolean {
    const call = this.#withId(id);
    if (!call) return false;
    call.withdrawn = true;
    cancel(call);
    if (call.started) this.#cancelAction(call, call.started);
    return true;
  }

  /** For a call whose client has gone without cancelling it. */
  hurry(id: RequestId): void {
    this.#withId(id)?.hurried.abort();
  }

  /** Answers every waiting call, and resolves once the tools that have started have ended. */
  async drain(): Promise<void> {
    for (const call of this.#live.keys()) call.hurried.abort();
    await Promise.all(this.#live.values());
    await this.#keys.settled();
  }

  /** Cancels every call, and resolves once what has run is reported. */
  close(): Promise<void> {
    for (const call of this.#live.keys()) cancel(call);
    return this.drain();
  }

  #withId(id: RequestId): Call | undefined {
    return [...this.#live.keys()].find(({ request }) => request.id === id);
  }

  #cancelAction({ keyPrefix }: Call, action: ActionView): void {
    const isWanted = [...this.#live.keys()].some(
      (it) => it.keyPrefix === keyPrefix && !it.withdrawn,
    );
    if (!isWanted && !action.observed) this.#keys.cancel(keyPrefix, action);
  }

  #start(request: CallRequest, terms: RunTerms): void {
    const { id, method, params, args } = request;
    const about = [terms.context, terms.onBehalfOf].filter((it) => it !== undefined);
    const name = method === "tools/call" ? params.name : method;
    const keyPrefix = keyPrefixOf("mcp", name, args, ...about);
    const { requestState = null, inputResponses = null } = params;
    const resume = this.#awaitingInput.get(keyPrefix);
    if (resume && (requestState ?? inputResponses) !== null) return resume(request);
    if (requestState !== null || Object.keys(inputResponses ?? {}).length > 0)
      return void this.answer({ ...typedFor(request, refusal(request, NO_QUESTION)), id });

    const [hurried, cancelled] = [new AbortController(), new AbortController()];
    const call: Call = { request, keyPrefix, terms, hurried, cancelled };
    const answered = this.#decide(call).then((reply) => {
      const delivered = this.#reply(call, reply);
      if (delivered && call.done) this.#keys.confirm(keyPrefix, call.done, delivered);
      this.#live.delete(call);
    });
    this.#live.set(call, answered);
  }

  #reply(call: Call, reply: Message): ReturnType<Answer> {
    const { request, answered, cancelled } = call;
    if (cancelled.signal.aborted || answered === request) return undefined;
    call.answered = request;
    return this.answer({ ...typedFor(request, reply), id: request.id });
  }

  async #decide(call: Call): Promise<Message> {
    const { request, keyPrefix, hurried } = call;
    const { wait, settleWait, whenUnreachable, signed, readsMcp, runLate } = this.options;
    const { tool: name, args } = request;
    const verify = this.options.readerFor(this.upstream, metaOf(request.params));
    const progress = waitingProgress(request, (message) => void this.answer(message));
    let ran = false;
    const called = this.#toolOf(request);
    const tool = async (granted: JsonObject, attempt: MaybeGatedContext) => {
      ran = true;
      progress.stop();
      if (!isUnenforced(attempt)) await called?.refuseMisfit(granted);
      const { progressToken: token } = request.params._meta as JsonObject;
      return withinLimit(attempt, { api: this.api, upstream: this.upstream, token }, (overdue) =>
        this.#run(call, granted, attempt, overdue),
      );
    };
    let key: string | undefined;
    try {
      const found = await this.#keys.of({ tool: name, args, keyPrefix });
      ({ key } = found);
      const objection = await called?.objection(this.api, request, found.isNew);
      if (objection) {
        this.#keys.forget(keyPrefix, key);
        return refusal(request, objection);
      }
      const options = { key, verify, wait, settleWait, whenUnreachable, signed, readsMcp, runLate };
      const told = await withTimeout(Math.max(wait, SHORTEST_WAIT), hurried.signal, (signal) =>
        guardedCall(
          this.api,
          { name, tool, args, reported: reportedResult },
          { ...options, ...call.terms, ...called?.terms, signal, onWait: progress.start },
        ),
      );
      if (!told.action || (told.action.observed && told.action.attempts > 0)) {
        this.#keys.forget(keyPrefix, key);
        // This call picked up an identical call's action. With no gate both would have run, so it starts again.
        if (!ran && !hurried.signal.aborted) return await this.#decide(call);
        return call.own ?? refusal(request, told.message);
      }
      if (call.withdrawn && !call.started && isWaiting(told.action.state))
        this.#cancelAction(call, told.action);
      const ended = !isOpen(told.state) || told.state === "unverified";
      if (ended && !hurried.signal.aborted) this.#keys.forget(keyPrefix, key);
      if (isDone(told.state) && (told.result || told.action.lastAttempt?.late))
        call.done = told.action;
      // The copy that the gate holds has `json` if policy reads it.
      if (!ran) delete told.result?.json;
      const reply = replyOf(request, told);
      return told.result ? reply : await fitToOutput(this.upstream, request, reply);
    } catch (error) {
      // Retention or an erasure has taken the action. The model is told once, and its next call is new.
      if (key && isGateError(error, "key_conflict", "not_found")) {
        if (!hurried.signal.aborted) this.#keys.forget(keyPrefix, key);
        return refusal(request, RECORD_GONE);
      }
      // If there is a key, the guard has already applied `whenUnreachable`.
      if (key || !runsAnyway(error, whenUnreachable))
        return refusal(request, notRun(messageOf(error)));
      const told = await runUngated(tool, { key: randomUUID(), tool: name, args }, error);
      return call.own ?? refusal(request, told.message);
    } finally {
      progress.stop();
    }
  }

  #toolOf({ method, params }: CallRequest): CalledTool | null {
    if (method !== "tools/call") return null;
    return new CalledTool(this.upstream, params.name, metaOf(params), this.options.onDefinition);
  }

  async #run(call: Call, args: JsonObject, attempt: MaybeGatedContext, overdue: AbortSignal) {
    const { action } = attempt;
    const unenforced = isUnenforced(attempt);
    if (unenforced) this.#keys.forget(call.keyPrefix);
    const stop = AbortSignal.any([call.cancelled.signal, overdue]);
    if (stop.aborted) throw new NothingHappened("The call was cancelled.", { retryable: true });
    if (action) {
      call.started = action;
      overdue.addEventListener("abort", () => void this.#answerOverdue(call, action));
    }

    const { method } = call.request;
    const granted = (answers: JsonObject = {}): JsonObject => ({
      ...grantedParams(call.request, args),
      ...answers,
      _meta: {
        ...(call.request.params._meta as JsonObject),
        ...attemptMeta(attempt),
      },
    });
    const running: Running = { action, signal: stop };
    const ask = async (asked: JsonObject) => {
      const again = await this.#askClient(call, asked, stop);
      return granted(await this.#answers.toResult(running, asked, again));
    };
    const reply = await this.#answers.during(running, () =>
      finalReply(this.upstream, granted(), { method, signal: stop, ask }),
    );
    if (unenforced) call.own = reply;
    if (action?.envelope.impact !== "read" || (reply.result && !reply.result.isError)) {
      return resultIn(reply);
    }
    const cause = new ErrorReply(reply);
    throw new NothingHappened(cause.message, { cause });
  }

  /**
   * The server has been asked to stop, and need not say whether it did. The client is answered now.
   * Nothing is reported unless the server does reply, because until then the tool may still act.
   */
  async #answerOverdue(call: Call, granted: ActionView): Promise<void> {
    const known =
      granted.envelope.impact === "read"
        ? UNANSWERED_READ
        : await this.api.read(granted.id, 0).then(
            ({ action }) => forRepeater(action),
            () => UNREPORTED,
          );
    void this.#reply(call, refusal(call.request, `${overdueWords(granted)} ${known}`));
    cancel(call);
  }

  /** The attempt stays live until the client sends the call again. */
  #askClient(call: Call, result: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    return new Promise<JsonObject>((resolve, reject) => {
      signal.throwIfAborted();
      this.#awaitingInput.set(call.keyPrefix, (again) => {
        call.request = again;
        resolve(again.params);
      });
      signal.addEventListener("abort", () => reject(new Error("The input never came.")));
      void this.#reply(call, { result });
    }).finally(() => this.#awaitingInput.delete(call.keyPrefix));
  }
}

function cancel({ cancelled, hurried }: Call): void {
  cancelled.abort();
  hurried.abort();
}
