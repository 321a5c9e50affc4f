// One request of a client, and the HTTP answer that is held open for it.
import {
  PerRequestHTTPServerTransport,
  SUBSCRIPTION_ID_META_KEY,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type MessageClassification,
} from "@modelcontextprotocol/server";
import type { JsonObject } from "../contract/values/json";
import { isCall } from "../sdk/mcp/calls";
import type { Message } from "../sdk/mcp/messages";
import type { Surroundings } from "../sdk/mcp/run-terms";
import { newRequestId } from "../sdk/mcp/upstream";
import { ACKNOWLEDGED, asksForTools } from "./list-changes";

export interface Incoming {
  http: Request;
  message: Message;
  era: MessageClassification["era"];
  around: Surroundings;
  /** Resolves with whether the whole answer has left for the client. */
  delivered: Promise<boolean>;
}

const metaIn = (holder?: JsonObject) => Object(holder?._meta) as JsonObject;

/**
 * Clients with one key and no session share a connection, and their request ids may collide. So the
 * server sees this exchange's own id in place of the client's request id, progress token and
 * subscription id.
 */
export class Exchange {
  readonly id = newRequestId();
  /** Whether it is a subscription to changes of the tools, and has been acknowledged. */
  followsTools = false;
  readonly #transport: PerRequestHTTPServerTransport;

  constructor(readonly incoming: Incoming) {
    const { era, message } = incoming;
    // A stream is kept alive while a person is awaited.
    const isLong = isCall(message.method) || message.method === "subscriptions/listen";
    const responseMode = isLong ? "sse" : "auto";
    this.#transport = new PerRequestHTTPServerTransport({ classification: { era }, responseMode });
  }

  /** The id of the exchange that a notification belongs to, if it names one. */
  static namedBy({ params }: Message) {
    return params?.progressToken ?? metaIn(params)[SUBSCRIPTION_ID_META_KEY];
  }

  get request(): Message & { method: string; params: JsonObject } {
    const { method = "", params = {} } = this.incoming.message;
    const meta = metaIn(params);
    const own = "progressToken" in meta && { _meta: { ...meta, progressToken: this.id } };
    return { id: this.id, method, params: { ...params, ...own } };
  }

  /** `closed` is called once, when it has been answered or its client has gone. */
  async open(begin: () => void, closed: () => void): Promise<Response> {
    const { http, message } = this.incoming;
    // Deferred: the transport would take a reply that is sent during dispatch for its own refusal.
    this.#transport.onmessage = () => queueMicrotask(begin);
    this.#transport.onclose = closed;
    await this.#transport.start();
    return this.#transport
      .handleMessage(message as JSONRPCRequest, { request: http })
      .catch(() => new Response(null, { status: 202 }));
  }

  reply({ result, error }: Message): Promise<boolean> {
    const { id } = this.incoming.message;
    this.#write(result ? { id, result: this.#restored(result) } : { id, error });
    return this.incoming.delivered;
  }

  tell({ params, ...message }: Message): void {
    // A policy change also changes the tool list, so the gateway accepts this subscription even if
    // the server does not.
    if (message.method === ACKNOWLEDGED && asksForTools(this.request.params)) {
      const notifications = { ...(params?.notifications as JsonObject), toolsListChanged: true };
      params = { ...params, notifications };
      this.followsTools = true;
    }
    this.#write({ ...message, ...(params && { params: this.#restored(params) }) });
  }

  /** Sends a notification of the gateway's own on a subscription. */
  announce(method: string, params: JsonObject = {}): void {
    this.tell({ method, params: { ...params, _meta: { [SUBSCRIPTION_ID_META_KEY]: this.id } } });
  }

  acknowledge(): void {
    this.announce(ACKNOWLEDGED, { notifications: {} });
  }

  close(): void {
    void this.#transport.close();
  }

  #restored(holder: JsonObject): JsonObject {
    const { id = null, params } = this.incoming.message;
    const [meta, { progressToken = null }] = [metaIn(holder), metaIn(params)];
    const subscribed = meta[SUBSCRIPTION_ID_META_KEY] === this.id;
    return {
      ...holder,
      ...(holder.progressToken === this.id && { progressToken }),
      ...(subscribed && { _meta: { ...meta, [SUBSCRIPTION_ID_META_KEY]: id } }),
    };
  }

  #write(message: Message): void {
    const relatedRequestId = this.incoming.message.id ?? undefined;
    void this.#transport.send({ ...message, jsonrpc: "2.0" } as JSONRPCMessage, {
      relatedRequestId,
    });
  }
}
