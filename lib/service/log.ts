import { destination, pino, type Logger } from "pino";

const LEVELS = ["debug", "info", "warn", "error", "silent"];
const MAX_UNWRITTEN_BYTES = 1024 * 1024;

/** An error's other properties can hold a query's values, a request or a connection's password. */
const err = ({ name, message, code, stack }: NodeJS.ErrnoException) => ({
  type: name,
  message,
  code,
  stack,
});

export function createLog(): Logger {
  const level = process.env.COUNTERSIGN_LOG_LEVEL?.trim().toLowerCase() || "info";
  if (!LEVELS.includes(level))
    throw new Error(`COUNTERSIGN_LOG_LEVEL must be one of ${LEVELS.join(", ")}, not "${level}".`);
  const stderr = destination({ fd: process.stderr.fd, maxLength: MAX_UNWRITTEN_BYTES });
  // A log on a full disk must not stop the gate, and there is nowhere left to say so.
  stderr.on("error", () => undefined);
  return pino(
    {
      level,
      serializers: { err },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    stderr,
  );
}

/** Passes on at most one call a second, for a line that every request might otherwise repeat. */
export function onceASecond<Args extends unknown[]>(write: (...args: Args) => void) {
  let quietUntil = 0;
  return (...args: Args): void => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + 1000;
    write(...args);
  };
}
