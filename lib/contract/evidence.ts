import type { Json } from "./json";

/** What a destination showed. `body` is null when `text` is not JSON. */
export interface Evidence {
  status: number;
  body: Json;
  text: string;
  observedAt: string;
}

export type Verdict = "present" | "absent" | "differs" | "error";

/** One `expect` line, held against one piece of evidence. */
export interface Expectation {
  source: string;
  holds: boolean;
  /** For a comparison: the side that reads `evidence`, and the other side. Missing if it could not be evaluated. */
  observed?: Json;
  promised?: Json;
  /** Why the line could not be evaluated. */
  cause?: string;
}
