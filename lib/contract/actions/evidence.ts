import type { Json } from "../values/json";

/** What a destination showed. `body` is null when `text` is not JSON. */
export interface Evidence {
  status: number;
  body: Json;
  text: string;
  observedAt: string;
}

export type Verdict =
  "present" | "absent" | "differs" | "error" | "pending" | "failed" | "repeated";

/** One `expect` line, held against one piece of evidence. */
export interface Expectation {
  source: string;
  /** What it reads of the evidence, in words: "sale ends on". */
  field: string;
  /** The words before `promised`, such as "at least". Empty where the two must be equal. */
  relation: string;
  holds: boolean;
  /** For a comparison: the side that reads `evidence`, and the other side. Missing if it could not be evaluated. */
  observed?: Json;
  promised?: Json;
  /** The evidence does not have the field at all. */
  missing?: boolean;
  /** Why the line could not be evaluated. */
  cause?: string;
}

/** What proves that this action caused the promised state. `already_so` and `unknown` mean that nothing does. */
export type Proof = "names_action" | "reply" | "observer" | "change" | "already_so" | "unknown";
