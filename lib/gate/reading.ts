import { canonical } from "../contract/digest";
import type { Evidence } from "../contract/evidence";
import type { Json } from "../contract/json";
import { LIMITS } from "../contract/limits";

export interface Answered {
  status: number;
  text: string;
  observedAt: number;
}

/** One look at a destination: what it answered, or why there is no answer. */
export type Reading = Answered | { cause: string; observedAt: number };

export const isSuccess = (status: number): boolean => status >= 200 && status < 300;
export const isGone = (status: number): boolean => status === 404 || status === 410;

/** The reading if it says anything about the destination, or else the cause. */
export function readable(reading: Reading): Answered | string {
  if ("cause" in reading) return reading.cause;
  const { status } = reading;
  if (isSuccess(status) || isGone(status)) return reading;
  if (status === 401 || status === 403) return `the destination refused the read (${status})`;
  if (status >= 300 && status < 400)
    return `the destination redirected (${status}); none is followed`;
  return `the destination answered ${status}`;
}

/** Undefined if the text is not JSON, or is nested too deeply to be compared and shown. */
export function bodyOf({ text }: Answered): Json | undefined {
  try {
    const body = JSON.parse(text) as Json;
    return fitsDepth(body, LIMITS.argsDepth) ? body : undefined;
  } catch {
    return undefined;
  }
}

const fitsDepth = (value: Json, levels: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (levels > 0 && Object.values(value).every((child) => fitsDepth(child, levels - 1)));

export const evidenceOf = (reading: Answered): Evidence => ({
  status: reading.status,
  body: bodyOf(reading) ?? null,
  text: reading.text,
  observedAt: new Date(reading.observedAt).toISOString(),
});

/** What two answers share if they show the same thing, however their JSON is laid out. */
export const contentOf = ({ status, body, text }: Evidence): string =>
  isGone(status) ? "gone" : comparable(body ?? text);

export function comparable(value: Json): string {
  try {
    return canonical(value);
  } catch {
    // RFC 8785 has no form for a lone surrogate or an overflowing number, which a destination can still send.
    return JSON.stringify(value);
  }
}
