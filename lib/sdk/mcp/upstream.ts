import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../contract/json";
import type { Message, RequestId, Send } from "./messages";

/** The calls that the proxy itself makes to the server. Each has a fresh id, since a retry may not reuse one. */
export class Upstream {
  readonly #waiting = new Map<RequestId, (reply: Message) => void>();
  #closed = false;

  constructor(readonly send: Send) {}

  /** If the signal aborts, the server is asked to stop; but only its reply or its exit settles the call. */
  async callTool(params: JsonObject, signal: AbortSignal): Promise<Message> {
    if (this.#closed) return EXITED;
    const id = `countersign-${randomUUID()}`;
    const cancel = () =>
      this.send({ method: "notifications/cancelled", params: { requestId: id } });
    const replied = new Promise<Message>((resolve) => this.#waiting.set(id, resolve));
    this.send({ id, method: "tools/call", params });
    signal.addEventListener("abort", cancel);
    const reply = await replied;
    signal.removeEventListener("abort", cancel);
    this.#waiting.delete(id);
    return reply;
  }

  /** Whether the message answered one of these calls. */
  take({ id, method, result, error }: Message): boolean {
    const resolve = method === undefined ? this.#waiting.get(id ?? "") : undefined;
    resolve?.({ result, error });
    return resolve !== undefined;
  }

  close(): void {
    this.#closed = true;
    for (const resolve of this.#waiting.values()) resolve(EXITED);
  }
}

const EXITED: Message = { error: { code: -32000, message: "The MCP server exited." } };
