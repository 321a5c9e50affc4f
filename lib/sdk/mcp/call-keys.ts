// Which action a tool call belongs to, when it may be an earlier call made again.
import { randomUUID } from "node:crypto";
import type { ActionView } from "../../contract/actions/action";
import type { Repeat } from "../../contract/actions/requests";
import type { ActionsApi } from "../http/actions-api";
import { isGateError, messageOf } from "../errors";

const CANCELLED = "Its MCP client cancelled the call.";

export class CallKeys {
  /** By their prefix: the keys of actions whose end the client has not been told. */
  readonly #keys = new Map<string, string>();
  /** By key prefix: a receipt or cancellation that must reach the gate before the same call is made again. */
  readonly #news = new Map<string, Promise<unknown>>();

  constructor(private readonly api: ActionsApi) {}

  async of(call: Repeat): Promise<{ key: string; isNew: boolean }> {
    const { keyPrefix } = call;
    await this.#news.get(keyPrefix);
    const found = this.#keys.get(keyPrefix) ?? (await this.api.repeatedKey(call));
    const known = this.#keys.get(keyPrefix) ?? found;
    const key = known ?? keyPrefix + randomUUID();
    this.#keys.set(keyPrefix, key);
    return { key, isNew: !known };
  }

  /** The next such call is a new action, unless one already has another key. */
  forget(keyPrefix: string, key = this.#keys.get(keyPrefix)): void {
    if (this.#keys.get(keyPrefix) === key) this.#keys.delete(keyPrefix);
  }

  /** Until the gate has a receipt, it takes the next such call for a repeat, and asks a person. */
  confirm(keyPrefix: string, { id, guidance }: ActionView, delivered: Promise<boolean>): void {
    if (!guidance.sendReceipt) return;
    const sent = delivered.then((arrived) => (arrived ? this.api.sendReceipt(id) : null));
    this.#tell(keyPrefix, sent);
  }

  /** Retries through an outage. Otherwise the action could be approved and run after its client cancelled it. */
  cancel(keyPrefix: string, { id, url, envelope }: ActionView): void {
    const failed = (error: unknown) => {
      if (!isGateError(error, "wrong_state"))
        process.emitWarning(`${url} could not be cancelled: ${messageOf(error)}`);
    };
    const sent = this.api.cancel(id, CANCELLED).catch(() => {
      const patience = this.api.timeUntil(envelope.deadline);
      this.api.cancel(id, CANCELLED, { patience }).catch(failed);
    });
    this.forget(keyPrefix);
    this.#tell(keyPrefix, sent);
  }

  #tell(keyPrefix: string, sent: Promise<unknown>): void {
    const settled = Promise.allSettled([sent]).then(() => this.#news.delete(keyPrefix));
    this.#news.set(keyPrefix, settled);
  }

  async settled(): Promise<void> {
    await Promise.all(this.#news.values());
  }
}
