export const TOPICS = ["actions", "runs", "policy", "halts", "settings"] as const;

/** The data of a server-sent event, which is named `change`. It names what changed, never its content. */
export interface Change {
  topic: (typeof TOPICS)[number];
  /** Action ids or trace ids. Empty when there are too many to name: assume that any has changed. */
  ids: string[];
}

/** The longest that the stream is silent. */
export const HEARTBEAT_MS = 15_000;
