// How a tool's arguments are drawn for people. A view names arguments and holds none of their
// values, so that the browser draws from the very envelope that it hashes.
import type { Harm } from "./harm";
import { isJsonObject, type Json, type JsonObject } from "../values/json";

/** The keys and indexes that lead from `args` to one value. */
export type ArgPath = (string | number)[];

export const valueAt = (args: JsonObject, path: ArgPath): Json | undefined =>
  path.reduce<Json | undefined>((value, step) => {
    if (typeof step === "number") return Array.isArray(value) ? value[step] : undefined;
    return isJsonObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, args);

/** One part of a command, or one SQL statement, by its place in the text. */
export interface Step {
  start: number;
  end: number;
  kind: "read" | "edit" | "run" | "rows" | "other";
  harm: Harm;
  /** What gives it that kind, such as "reaches the network". */
  why: string;
  /** Where in the step, or in its here-document, that was found. */
  part?: { start: number; end: number };
  /** Whether it asked for a person. */
  asks: boolean;
  /** Its place among the steps to look at, of which 1 is the worst: those that asked, do harm, or weigh most. */
  rank?: number;
}

export type View =
  | { kind: "diff"; before: ArgPath; after: ArgPath; path?: ArgPath }
  | { kind: "code"; text: ArgPath; path?: ArgPath }
  | { kind: "shell" | "sql"; text: ArgPath; steps?: Step[] }
  /** A `currency` that is text is the code itself. */
  | { kind: "money"; amount: ArgPath; currency: ArgPath | string; minor?: boolean }
  | { kind: "message"; to?: ArgPath; subject?: ArgPath; text?: ArgPath; html?: ArgPath };

/** How to draw one call. */
export interface Show {
  views: View[];
  /** The top-level arguments that made the call need approval. */
  asked: string[];
  /** Where one of those is a list, of which only some items asked: the others. */
  spared?: ArgPath[];
}
