export const GATEWAY_LIMITS = {
  requestBytes: 4 * 2 ** 20,
  /** Of one message from a server. */
  messageBytes: 16 * 2 ** 20,
  /** How much a server may send on one connection without being asked. */
  unasked: { ms: 10_000, messages: 10_000, bytes: 16 * 2 ** 20 },
  /** How long a server has to say that it speaks 2026-07-28, and then to take a handshake or list its tools. */
  discovery: 10_000,
  handshake: 30_000,
  /** For each agent's key. */
  sessions: 256,
  connections: 16,
  /** For each session. */
  requests: 256,
  idle: 30 * 60_000,
  /** How many calls run at once with no caller waiting. */
  lateCalls: 32,
  /** How long tools that have started may run on once the gateway is asked to stop. */
  drain: 10_000,
} as const;
