// One client's session with one server. Its connection opens on demand, and reopens after it ends.
import {
  WebStandardStreamableHTTPServerTransport,
  type JSONRPCMessage,
} from "@modelcontextprotocol/server";
import type { JsonObject } from "../contract/values/json";
import { messageOf } from "../sdk/errors";
import { isCall } from "../sdk/mcp/calls";
import { TOOLS_CHANGED, typedFor, type Message } from "../sdk/mcp/messages";
import { refusal } from "../sdk/mcp/replies";
import { knownNotification } from "../sdk/mcp/screen";
import { notRun } from "../contract/actions/sentences";
import { connect } from "./connection";
import { Exchange, type Incoming } from "./exchange";
import { GATEWAY_LIMITS } from "./limits";
import { Link, type Parties } from "./link";

/** How many of a server's requests are held while the client has no stream open. */
const MOST_HELD = 16;

export const failureOf = (request: Message, why: string): Message =>
  typedFor(request, refusal(request, isCall(request.method) ? notRun(why) : why));

export class Session {
  usedAt = performance.now();
  #opening: Promise<Link> | null = null;
  #link: Link | null = null;
  /** The policy version of the oldest list of tools that the client may hold. */
  #listedUnder?: number | null;
  #stream: WebStandardStreamableHTTPServerTransport | null = null;
  readonly #open = new Map<unknown, { exchange: Exchange; cancelled: AbortController }>();
  readonly #held: Message[] = [];

  /** `makeRoom` throws if this key may open no more connections. */
  constructor(
    readonly parties: Parties,
    private readonly handshake: JsonObject | null,
    private readonly makeRoom: () => void,
  ) {}

  get isConnected(): boolean {
    return this.#opening !== null;
  }

  get isAwaited(): boolean {
    return this.#open.size > 0;
  }

  get isBusy(): boolean {
    return this.isAwaited || this.#link?.calls.isIdle === false;
  }

  get isListening(): boolean {
    return this.#stream !== null;
  }

  request(incoming: Incoming): Promise<Response> {
    const exchange = new Exchange(incoming);
    const cancelled = new AbortController();
    const isRoom = this.#open.size < GATEWAY_LIMITS.requests;
    this.#open.set(exchange.id, { exchange, cancelled });
    const begin = async () => {
      if (!isRoom) throw new Error(`A session has ${GATEWAY_LIMITS.requests} requests at most.`);
      const link = await this.#connected();
      if (!this.#open.has(exchange.id)) return null;
      if (exchange.request.method !== "initialize") this.#sendHeld();
      return link.answer(exchange, cancelled.signal);
    };
    return exchange.open(
      () =>
        void begin()
          .catch((error: unknown) => failureOf(exchange.request, messageOf(error)))
          .then((reply) => reply && this.#toClient({ ...reply, id: exchange.id })),
      // Only under 2026-07-28 does closing the request cancel the call.
      () => this.#withdraw(exchange.id, this.handshake === null),
    );
  }

  /** A notification, or an answer to a request of the server's. */
  notify(message: Message): void {
    const { method, params } = message;
    if (!this.handshake || method === "notifications/initialized") return;
    if (method === "notifications/cancelled") {
      for (const { exchange } of this.#open.values())
        if (exchange.incoming.message.id === params?.requestId) this.#withdraw(exchange.id, true);
    } else if (method === undefined) this.#link?.calls.take(message);
    else {
      const notification = knownNotification(message);
      if (notification) this.#link?.connection.upstream.send(notification);
    }
  }

  /** The stream for what the server sends outside any request. A new one replaces the one before. */
  async listen(http: Request): Promise<Response> {
    const stream = new WebStandardStreamableHTTPServerTransport();
    const response = await stream.handleRequest(http);
    if (!response.ok) return response;
    void this.#stream?.close();
    this.#stream = stream;
    http.signal.addEventListener("abort", () => {
      if (this.#stream === stream) this.#stream = null;
      void stream.close();
    });
    this.#sendHeld();
    return response;
  }

  /**
   * Tells the client that its tools have changed if the policy has. A client that is not listening
   * is told when it next listens.
   */
  hearOf(policyVersion: number | null): void {
    this.#noteListing(policyVersion);
    if (this.#listedUnder !== policyVersion && this.#toolsChanged())
      this.#listedUnder = policyVersion;
  }

  #noteListing(policyVersion: number | null): void {
    if (this.#listedUnder === undefined) this.#listedUnder = policyVersion;
  }

  /** Announces a change of tools. False if the client was not listening. */
  #toolsChanged(): boolean {
    const following = [...this.#open.values()].filter(({ exchange }) => exchange.followsTools);
    for (const { exchange } of following) exchange.announce(TOOLS_CHANGED);
    void this.#stream?.send({ jsonrpc: "2.0", method: TOOLS_CHANGED });
    return following.length > 0 || this.#stream !== null;
  }

  /**
   * Closes the streams and requests of a key that the gate now refuses. Tool calls get that refusal
   * from the gate themselves.
   */
  dismiss(why: string): void {
    void this.#stream?.close();
    this.#stream = null;
    for (const [id, { exchange, cancelled }] of this.#open) {
      if (exchange.request.method === "tools/call") continue;
      void this.#toClient({ ...failureOf(exchange.request, why), id: id as string });
      cancelled.abort();
    }
  }

  async disconnect(): Promise<void> {
    const opening = this.#opening;
    this.#opening = null;
    await opening?.then(
      (link) => link.close(),
      () => undefined,
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.#stream?.close(), this.disconnect()]);
  }

  #connected(): Promise<Link> {
    if (this.#opening) return this.#opening;
    this.makeRoom();
    const { server } = this.parties;
    const forget = () => {
      if (this.#opening === opening) this.#opening = null;
    };
    const opening = connect(server, this.handshake, (message) => void this.#toClient(message)).then(
      (connection) => {
        connection.upstream.closed.addEventListener("abort", forget);
        return (this.#link = new Link(
          this.parties,
          connection,
          (it) => this.#toClient(it),
          (version) => this.#noteListing(version),
        ));
      },
      (error: unknown) => {
        forget();
        this.parties.warn(`${server.name}: ${messageOf(error)}`);
        throw new Error(
          `The MCP server ${server.name} is not available. The gateway's log says why.`,
        );
      },
    );
    return (this.#opening = opening);
  }

  #withdraw(id: string, cancels: boolean): void {
    const { exchange, cancelled } = this.#open.get(id) ?? {};
    this.usedAt = performance.now();
    if (!this.#open.delete(id)) return;
    cancelled?.abort();
    if (cancels) this.#link?.calls.cancel(id);
    else this.#link?.calls.hurry(id);
    exchange?.close();
  }

  #toClient(message: Message): Promise<boolean> | undefined {
    const isReply = message.method === undefined;
    const id = isReply ? message.id : Exchange.namedBy(message);
    const { exchange } = this.#open.get(id) ?? {};
    if (isReply) {
      this.#open.delete(id);
      return exchange?.reply(message);
    }
    if (id === undefined && message.method === TOOLS_CHANGED && !this.handshake)
      this.#toolsChanged();
    else if (id === undefined) this.#sendUnasked(message);
    else exchange?.tell(message);
    return undefined;
  }

  #sendUnasked(message: Message): void {
    const newest = [...this.#open.values()].at(-1)?.exchange;
    if (newest && newest.request.method !== "initialize") newest.tell(message);
    else if (this.#stream) void this.#stream.send({ ...message, jsonrpc: "2.0" } as JSONRPCMessage);
    else if (message.id !== undefined && this.#held.length < MOST_HELD) this.#held.push(message);
  }

  #sendHeld(): void {
    for (const message of this.#held.splice(0)) this.#sendUnasked(message);
  }
}
