// The sessions of each agent's key, and how many of them may hold a connection.
import type { JsonObject } from "../contract/values/json";
import { isGateError } from "../sdk/errors";
import { GATEWAY_LIMITS } from "./limits";
import type { Parties } from "./link";
import { Session } from "./session";

const SWEEP_EVERY_MS = 60_000;
const RECHECK_EVERY_MS = 1000;
const ENDED_REMEMBERED = 1000;

const leastRecent = (sessions: Session[]) => sessions.toSorted((a, b) => a.usedAt - b.usedAt)[0];

export class Sessions {
  readonly #byKey = new Map<string, Map<string, Session>>();
  readonly #ended: string[] = [];
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_EVERY_MS);
  readonly #rechecker = setInterval(() => this.#recheck(), RECHECK_EVERY_MS);
  readonly #asking = new Set<string>();

  find(key: string, id: string): Session | undefined {
    return this.#byKey.get(key)?.get(id);
  }

  hasEnded(id: string): boolean {
    return this.#ended.includes(id);
  }

  /** Null if this key has too many in use. */
  open(key: string, id: string, parties: Parties, handshake: JsonObject | null): Session | null {
    const own = this.#byKey.get(key) ?? new Map<string, Session>();
    this.#byKey.set(key, own);
    const known = own.get(id);
    if (known) return known;
    if (own.size >= GATEWAY_LIMITS.sessions) forgetUnused(own);
    if (own.size >= GATEWAY_LIMITS.sessions) return null;
    const session = new Session(parties, handshake, () => makeRoom([...own.values()]));
    own.set(id, session);
    return session;
  }

  end(key: string, id: string): void {
    void this.find(key, id)?.close();
    this.#byKey.get(key)?.delete(id);
    if (this.#ended.push(id) > ENDED_REMEMBERED) this.#ended.shift();
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    clearInterval(this.#rechecker);
    const all = [...this.#byKey.values()].flatMap((own) => [...own.values()]);
    await Promise.all(all.map((session) => session.close()));
  }

  /**
   * A stream stays open long after its request was checked, so this asks again whether its key
   * still works and whether the policy has changed.
   */
  #recheck(): void {
    for (const [key, own] of this.#byKey) {
      const holding = [...own.values()].find((it) => it.isListening || it.isAwaited);
      if (!holding || this.#asking.has(key)) continue;
      this.#asking.add(key);
      void holding.parties.agent
        .listing([])
        .then(({ policyVersion }) => own.forEach((session) => session.hearOf(policyVersion)))
        .catch((error: unknown) => {
          // Other errors keep the streams open: a gate that is down has revoked no key.
          if (isGateError(error, "unauthenticated", "forbidden"))
            for (const session of own.values()) session.dismiss(error.message);
        })
        .finally(() => this.#asking.delete(key));
    }
  }

  #sweep(): void {
    for (const [key, own] of this.#byKey) {
      forgetUnused(own);
      if (own.size === 0) this.#byKey.delete(key);
      for (const session of own.values()) {
        const isIdle = performance.now() > session.usedAt + GATEWAY_LIMITS.idle;
        if (isIdle && !session.isAwaited) void session.disconnect();
      }
    }
  }
}

function forgetUnused(own: Map<string, Session>): void {
  for (const [id, it] of own) if (!it.isConnected && !it.isBusy && !it.isListening) own.delete(id);
}

function makeRoom(sessions: Session[]): void {
  const { connections } = GATEWAY_LIMITS;
  const connected = sessions.filter((session) => session.isConnected);
  if (connected.length < connections) return;
  const spare = leastRecent(connected.filter((session) => !session.isBusy));
  if (!spare) throw new Error(`This key has ${connections} sessions at work, which is the limit.`);
  void spare.disconnect();
}
