import { z } from "zod";
import { emailSchema, groupsSchema, labelSchema } from "./access";

export const NOTICE_LABELS = {
  approval_needed: "Approval needed",
  reminder: "Still awaiting approval",
  escalated: "Escalated for approval",
  no_reviewer: "Too few people can approve",
  unverified: "Effect unverified",
  effect_failed: "Failed after it was pending",
  budget_spent: "Over budget",
  blocked_burst: "Many calls blocked",
  watch_behind: "A watch has fallen behind",
} as const;

/** The page that lists what each kind tells of. */
export const NOTICE_QUEUES: Record<keyof typeof NOTICE_LABELS, string> = {
  approval_needed: "/approvals",
  reminder: "/approvals",
  escalated: "/approvals",
  no_reviewer: "/approvals",
  unverified: "/unverified",
  effect_failed: "/unverified",
  budget_spent: "/blocked",
  blocked_burst: "/blocked",
  watch_behind: "/watches",
};

/** What the gate has to tell people. It never holds arguments. */
export interface NoticeDraft {
  kind: keyof typeof NOTICE_LABELS;
  /** Empty if it is about no action. */
  actionId: string;
  /** Absent from a notice that an earlier release queued. */
  agent?: string;
  title: string;
  /** Who is entitled to act. None means anyone who may review. */
  groups: string[];
  /** The id of the person who must confirm the call, and whether reviewers have a part too. */
  requester?: { id: string; alone: boolean };
  at: number;
  /** Set if it asks for an approval that may be given in Slack. */
  chat?: true;
  /** Set if its channel may not be told what the action is. */
  withheld?: true;
  /** The shared budget that is spent, if it is one. */
  budget?: string;
  /** The agent or budget that is in trouble. Drafts with the same value make one notice. */
  trouble?: string;
}

export const pathOf = ({ kind, actionId, withheld }: NoticeDraft): string =>
  withheld || !actionId ? NOTICE_QUEUES[kind] : `/actions/${actionId}`;

export function labelOf(draft: Pick<NoticeDraft, "kind" | "agent" | "budget">): string {
  const { kind, agent, budget } = draft;
  if (kind === "blocked_burst" && agent) return `Many calls of ${agent} blocked`;
  return budget ? `Over the shared budget ${budget}` : NOTICE_LABELS[kind];
}

const urlSchema = z
  .url({ protocol: /^https?$/, error: "must be an http or https address", abort: true })
  .max(2000)
  .refine((text) => {
    const { username, password } = new URL(text);
    return !username && !password;
  }, "must not hold a user name or password");

const targetSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("webhook"), url: urlSchema }),
  z.strictObject({ kind: z.literal("slack"), url: urlSchema }),
  z.strictObject({
    kind: z.literal("slack_app"),
    channel: z
      .string()
      .trim()
      .regex(/^[CG][A-Z0-9]{1,39}$/, "must be the channel's ID, such as C0123ABCDEF, not its name"),
  }),
  z.strictObject({
    kind: z.literal("email"),
    host: z
      .string()
      .trim()
      .pipe(z.union([z.hostname(), z.ipv6()], "must be a host name, with no scheme or port")),
    port: z.int().min(1).max(65_535),
    security: z.enum(["starttls", "tls", "none"]),
    user: z.string().trim().max(320).optional(),
    password: z.string().max(1000).optional(),
    from: emailSchema,
  }),
]);

export const newChannelSchema = z.strictObject({
  name: labelSchema,
  target: targetSchema,
  /** Limits the channel to the actions that these groups review. */
  groups: groupsSchema.default([]),
});
export type NewChannel = z.infer<typeof newChannelSchema>;
export type ChannelKind = NewChannel["target"]["kind"];

/** Where a channel sends to, with its secrets. It never leaves the server. */
export type ChannelTarget =
  | Exclude<NewChannel["target"], { kind: "webhook" }>
  | { kind: "webhook"; url: string; secret: string };

const base64url = (bytes: number) => z.base64url().length(Math.ceil((bytes * 4) / 3));

/** A browser's push subscription, with a name to know it by. */
export const newDeviceSchema = z.strictObject({
  name: labelSchema,
  endpoint: urlSchema,
  keys: z.strictObject({ p256dh: base64url(65), auth: base64url(16) }),
});
export type NewDevice = z.infer<typeof newDeviceSchema>;
export type PushTarget = { kind: "push" } & Omit<NewDevice, "name">;

export interface DeviceView {
  /** The SHA-256 of its endpoint, by which a browser knows its own. */
  id: string;
  name: string;
}

export interface ChannelView {
  id: string;
  name: string;
  kind: ChannelKind;
  /** The host alone, as the rest of a webhook's address is often its secret; or a Slack channel's ID. */
  host: string;
  groups: string[];
}

export interface DeliveryView {
  id: string;
  channel: string;
  recipient: string | null;
  summary: string;
  state: "pending" | "delivered" | "failed";
  tries: number;
  /** Why the latest try failed. */
  cause: string | null;
  nextTryAt: string | null;
  createdAt: string;
}
