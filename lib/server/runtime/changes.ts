import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { TOPICS, type Change } from "../../contract/console/stream";
import { openHints } from "../db/hints";
import type { Location } from "../db/location";

/** PostgreSQL refuses a notification of 8,000 bytes. */
const MAX_HINT_BYTES = 7900;
/** After a hint, further changes gather for this long. */
const GATHER_MS = 10;

/** Tells waits and live pages, on this server and on the store's others, what has just been committed. */
export interface Changes {
  publish(change: Change): void;
  subscribe(listener: (change: Change) => void): () => void;
  close(): Promise<void>;
}

export async function openChanges(location: Location, log: Logger): Promise<Changes> {
  const self = randomUUID();
  const listeners = new Set<(change: Change) => void>();
  const announce = (change: Change) => listeners.forEach((listener) => listener(change));
  const fault = (err: unknown) => log.warn({ err }, "cannot exchange hints with other servers");

  const hints = await openHints(location, {
    hint(payload) {
      if (!payload.startsWith(self)) announce(JSON.parse(payload.slice(self.length)) as Change);
    },
    resumed: () => TOPICS.forEach((topic) => announce({ topic, ids: [] })),
    fault,
  });

  const unsent = new ChangeSet();
  let sending = false;
  async function sendHints(): Promise<void> {
    sending = true;
    for (let changes = unsent.take(); changes.length > 0; changes = unsent.take()) {
      for (const change of changes) await hints?.send(self + fitted(change)).catch(fault);
      await sleep(GATHER_MS);
    }
    sending = false;
  }

  return {
    publish(change) {
      announce(change);
      if (!hints) return;
      unsent.add(change);
      if (!sending) void sendHints();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: async () => hints?.close(),
  };
}

function fitted(change: Change): string {
  const text = JSON.stringify(change);
  return Buffer.byteLength(text) <= MAX_HINT_BYTES ? text : JSON.stringify({ ...change, ids: [] });
}

/** Merges changes into one for each topic, and stops naming ids once there are too many. */
export class ChangeSet {
  private static readonly MAX_IDS = 200;
  private readonly topics = new Map<Change["topic"], Set<string> | "any">();

  add({ topic, ids }: Change): void {
    const known = this.topics.get(topic) ?? new Set<string>();
    if (known === "any") return;
    ids.forEach((id) => known.add(id));
    this.topics.set(topic, ids.length === 0 || known.size > ChangeSet.MAX_IDS ? "any" : known);
  }

  take(): Change[] {
    const changes = [...this.topics].map(([topic, ids]) => ({
      topic,
      ids: ids === "any" ? [] : [...ids],
    }));
    this.topics.clear();
    return changes;
  }
}
