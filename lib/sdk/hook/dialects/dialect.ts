// The hook thinks in Claude Code's terms. A dialect puts another agent's events into them, and the answers back.
import { isJsonObject, type JsonObject } from "../../../contract/values/json";
import { textIn, unfit, type HookEvent, type PromptEvent, type ToolEvent } from "../event";

/** What the hook has to say. With no field it is no decision. */
export interface Answer {
  permissionDecision?: string;
  permissionDecisionReason?: string;
  updatedInput?: JsonObject;
  /** For the model, after a call. */
  additionalContext?: string;
  /** For the user. */
  systemMessage?: string;
}

export interface Dialect {
  /** Null for a tool that is not gated. It throws for an event in a form that it does not know. */
  read(fields: JsonObject): HookEvent | PromptEvent | null;
  write(answer: Answer, event: ToolEvent["name"]): object;
}

/** A call under the name, and with the arguments, that policy knows it by. */
export type Call = Pick<ToolEvent, "tool" | "input"> & { cwd?: string };

/** An argument that came under one of the new names is dropped: the tool ignores it, so policy must too. */
export function renamed(args: JsonObject, names: Record<string, string | null>): JsonObject {
  const nameOf = (key: string) =>
    Object.hasOwn(names, key) ? names[key] : Object.values(names).includes(key) ? null : key;
  return Object.fromEntries(
    Object.entries(args).flatMap(([key, value]) => {
      const name = nameOf(key);
      return name ? [[name, value]] : [];
    }),
  );
}

export function objectIn(fields: JsonObject, name: string): JsonObject {
  const value = fields[name];
  if (isJsonObject(value)) return value;
  throw unfit(`its ${name} is not an object`);
}

/** What holds for a call of any agent but Claude Code. None is known to take an `ask` to a person. */
export const placed = (fields: JsonObject, call: Call) => ({
  cwd: textIn(fields, "cwd"),
  ...call,
  planning: false,
  asks: false,
  amendsCommandsOnly: true,
});

/** An `ask` is never passed on, since it could be taken for a yes. With new arguments it only carries them. */
export const denies = ({ permissionDecision, updatedInput }: Answer): boolean =>
  permissionDecision === "deny" || (permissionDecision === "ask" && !updatedInput);
