// An observed action runs whatever admission says, and keeps what it would have said.
import { z } from "zod";
import { nameSchema } from "../values/names";
import { reasonSchema, type Reason, type State } from "./states";

/** Each state that admission can give, as the end of "Enforcing would have…". */
export const WOULD_HAVE = {
  ready: "let it run",
  awaiting_approval: "asked a person",
  blocked: "blocked it",
  policy_unknown: "held it as unknown",
  exhausted: "stopped it at a limit",
} as const;
export type Admitted = keyof typeof WOULD_HAVE;
export const ADMITTED = Object.keys(WOULD_HAVE) as Admitted[];

export const observedSchema = z.object({
  state: z.enum(ADMITTED),
  reason: reasonSchema.nullable(),
});
export type Observed = z.infer<typeof observedSchema>;

/** The control that would have decided. */
export function decidingControl({ state, reason }: Observed) {
  if (state === "exhausted") return "limits";
  const ofAuthority =
    state === "awaiting_approval" ||
    reason === "scope_missing" ||
    reason === "person_not_allowed" ||
    reason === "rejected";
  return ofAuthority ? "authority" : "policy";
}

export const observedFilterSchema = z
  .enum(["any", "none", ...ADMITTED])
  .optional()
  .meta({
    description: "Observed actions: any, none, or the state that admission would have given",
  });

export const MOST_DRAFTED = 50;

export const observedDraftSchema = z.strictObject({
  source: z.string(),
  agent: nameSchema,
  tools: z.array(nameSchema).max(MOST_DRAFTED, `may name ${MOST_DRAFTED} at most`),
  enforce: z.boolean(),
});
export type ObservedDraft = z.infer<typeof observedDraftSchema>;

export interface ObservedTool {
  tool: string;
  calls: number;
  would: Record<Admitted, number>;
  unverified: number;
  /** Under the policy that is in force for the agent now. */
  listed: boolean;
  classified: boolean;
}

/** GET /api/console/observing/report */
export interface ObservedReport {
  /** Whether the policy in force still observes the agent. */
  observing: boolean;
  /** Where the counts begin, if there are too many calls to count them all. */
  from: string | null;
  calls: number;
  would: Record<Admitted, number>;
  /** Where the actions stand, the commonest first. Only `unverified` is split by reason. */
  endings: { state: State; reason: Reason | null; count: number }[];
  /** The most called first, and how many more there are. */
  tools: ObservedTool[];
  otherTools: number;
}
