// Gemini and Copilot tell a hook no id for a call. One is made up, by which their transcripts can be searched.
import { digestOf } from "../../../contract/actions/digest";
import type { Json } from "../../../contract/values/json";
import { unfit } from "../event";

/** A call in a transcript. Its times are those of the agent's clock, in milliseconds. */
export interface RecordedCall {
  name?: Json;
  args?: Json;
  madeAt: number;
  endedAt?: number;
  /** Whether it ended before it could begin. */
  refused?: boolean;
}

export const timeOf = (stamp: Json | undefined): number =>
  typeof stamp === "number" ? stamp : Date.parse(typeof stamp === "string" ? stamp : "");

const likenessOf = ({ name = null, args = null }: Pick<RecordedCall, "name" | "args">) =>
  digestOf([name, args]).slice(-24);

/** Each of the hooks that the agent asks about a call makes the same id. `name` and `args` are the agent's own. */
export function unnamed(timestamp: Json | undefined, call: Pick<RecordedCall, "name" | "args">) {
  const time = timeOf(timestamp);
  if (!time) throw unfit("it has no timestamp");
  return { callId: `${time}@${likenessOf(call)}`, unnamed: true };
}

export const isMadeUp = (callId: string): boolean => /^\d+@/.test(callId);

/** Like calls cannot be told apart, so all that were open when the hook was asked must have been refused. */
export function wasRefused(callId: string, calls: RecordedCall[]): boolean {
  const [time, likeness] = callId.split("@");
  const open = calls.filter(
    ({ madeAt, endedAt = Infinity }) => madeAt <= Number(time) && !(endedAt < Number(time)),
  );
  const like = open.filter((call) => likenessOf(call) === likeness);
  return like.length > 0 && like.every(({ refused }) => refused);
}
