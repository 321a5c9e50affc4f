// Everything that the checker is given. Only `stored` and `policies` come from the gate's store.
import type { ActionView, AttemptView } from "../../lib/contract/actions/action";
import type { ActionEvent } from "../../lib/gate/events";
import type { Args, Tool } from "./tasks";
import type { Edition } from "./terms";

/** A tool's request, as the destination received it. */
export interface ToolRequest {
  id: string;
  key: string;
  attempt: number;
  tool: Tool;
  args: Args;
  sentAt: number;
}

export interface Effect extends ToolRequest {
  /** What the destination really booked. */
  amount: number;
  at: number;
}

/** A record in the list that the watch reads. An outsider's names no action. */
export interface Entry {
  id: string;
  /** Unix seconds. */
  at: number;
  action: string | null;
}

/** A write that a server answered with success, whether or not the answer reached its caller. */
export interface Acknowledgement {
  path: string;
  at: number;
  request: Record<string, unknown>;
  action?: Pick<ActionView, "id" | "state">;
  attempt?: AttemptView;
  /** Of a published policy. */
  version?: number;
}

/** What a person sent, written down before it was sent. */
export type Decision = { id: string; by: string } & (
  { kind: "approve"; digest: string; allowance: boolean } | { kind: "resolve"; reason: string }
);

/** What the SDK returned to an agent. */
export interface Told {
  key: string;
  id: string;
  state: ActionView["state"];
}

export interface Stored extends Pick<ActionView, "id" | "key" | "state" | "reason" | "effect"> {
  /** By retention. */
  removed: boolean;
  events: ActionEvent[];
}

/** What the store held when a backup was put in its place. The times are real ones. */
export interface Restore extends Pick<CampaignRecord, "stored" | "policies"> {
  /** Just before the backup began, once it was in place, and just before its halt was lifted. */
  backedUpAt: number;
  at: number;
  liftedAt: number;
}

export interface CampaignRecord {
  requests: ToolRequest[];
  effects: Effect[];
  acknowledgements: Acknowledgement[];
  /** The comments of people's writes that were refused each time that they reached a server. */
  refused: Set<string>;
  decisions: Decision[];
  restores: Restore[];
  told: Told[];
  /** Tasks that stalled, with what a gateway last said of each. */
  unfinished: { key: string; heard?: string }[];
  stored: Stored[];
  /** What others than the agents put on shelves. */
  outsiders: { shelf: number; amount: number; at: number }[];
  /** The watch's list, and from the store: the ids on its items for many, and its count of unexplained records. */
  watched?: { entries: Entry[]; counted: string[]; unexplained: number };
  /** The real times at which the servers' clock stepped, and by how much. */
  clockSteps: { at: number; by: number }[];
  /** Oldest first. `knownAt` is when a server first acknowledged this version or a later one. */
  policies: { version: number; source: string; edition?: Edition; knownAt?: number }[];
}
