import { z } from "zod";
import { actionSchema, type ActionView } from "./action";
import { jsonObjectSchema } from "./json";
import { nameSchema, timeSchema } from "./names";
import { pageQuerySchema } from "./requests";

const SPAN_KINDS = ["agent", "model", "tool", "handoff", "guardrail", "other"] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

/** Every status of a run, with its label and what it means. */
export const RUN_STATUSES = {
  running: { label: "Running", text: "Its end has not arrived, so what is shown is provisional." },
  waiting: {
    label: "Waiting",
    text: "One of its actions is waiting for a person, or for its agent to resume.",
  },
  quiet: {
    label: "Gone quiet",
    text: "Its end never arrived and nothing new is coming. It may have stopped part-way.",
  },
  interrupted: {
    label: "Interrupted",
    text: "It ended during a tool call or straight after one, with no answer from the model.",
  },
  error: { label: "Ended in error", text: "It ended with an error." },
  ok: { label: "Finished", text: "It ended without an error." },
} as const;
export type RunStatus = keyof typeof RUN_STATUSES;

export const FINDINGS = {
  effect_before_tripwire: "Effect before tripwire",
  ungated_write: "Ungated write",
  unverified_effect: "Unverified effect",
} as const;
type FindingKind = keyof typeof FINDINGS;
const FINDING_KINDS = Object.keys(FINDINGS) as FindingKind[];

const usageSchema = z.object({ inputTokens: z.int(), outputTokens: z.int() });
export type Usage = z.infer<typeof usageSchema>;

const spanSchema = z
  .object({
    id: z.string(),
    parentId: z.string().nullable(),
    name: z.string(),
    kind: z.enum(SPAN_KINDS),
    status: z.enum(["open", "ok", "error"]),
    startedAt: timeSchema,
    endedAt: timeSchema.nullable(),
    errorType: z.string().optional(),
    model: z.string().optional(),
    promptVersion: z.string().optional(),
    taskId: z.string().optional(),
    /** As the span reported it: a parent may repeat its children's. */
    usage: usageSchema.optional(),
    handoff: z.object({ from: z.string().optional(), to: z.string().optional() }).optional(),
    tripped: z.boolean().optional(),
    /** Its number, if the span is one turn of an agent's loop. */
    turn: z.int().optional(),
    /** What the policy's `traces.keep` lets through. */
    attributes: jsonObjectSchema.optional(),
  })
  .meta({ id: "Span" });
export type SpanView = z.infer<typeof spanSchema>;

const runSchema = z
  .object({
    traceId: z.string(),
    name: z.string(),
    status: z.enum(Object.keys(RUN_STATUSES) as RunStatus[]),
    /** Null for a run that a person imported. */
    agent: z.string().nullable(),
    taskId: z.string().nullable(),
    promptVersion: z.string().nullable(),
    models: z.array(z.string()),
    startedAt: timeSchema,
    /** Null until its end arrives. */
    endedAt: timeSchema.nullable(),
    /** When a span last arrived or an action last moved, by the gate's clock. */
    lastSeenAt: timeSchema,
    spanCount: z.int(),
    errorCount: z.int(),
    actionCount: z.int(),
    usage: usageSchema,
    findings: z.array(z.enum(FINDING_KINDS)),
  })
  .meta({ id: "Run" });
export type RunView = z.infer<typeof runSchema>;

const findingSchema = z.object({
  kind: z.enum(FINDING_KINDS),
  text: z.string(),
  /** The first few that it is about. */
  spanIds: z.array(z.string()),
  actionIds: z.array(z.string()),
});
export type Finding = z.infer<typeof findingSchema>;

export const runAnswerSchema = z.object({
  run: runSchema,
  /** Each parent before its children, and siblings by their start. */
  spans: z.array(spanSchema),
  actions: z.array(actionSchema),
  findings: z.array(findingSchema),
});
export type RunAnswer = z.infer<typeof runAnswerSchema>;

export const runQuerySchema = pageQuerySchema.extend({
  taskId: nameSchema.optional(),
  finding: z.enum(["any", ...FINDING_KINDS]).optional(),
  q: nameSchema
    .optional()
    .meta({ description: "Part of a run's name, agent, task id or trace id" }),
});
export type RunQuery = z.infer<typeof runQuerySchema>;

/** What became of a batch or a file of spans. */
export interface Receipt {
  accepted: number;
  rejected: number;
  /** Why, for the first few that were refused. */
  causes: string[];
  /** The first few runs that it added to. */
  traceIds: string[];
}

/** A span as the waterfall needs it. Times are milliseconds after the run's start. */
export type SpanLine = [
  id: string,
  depth: number,
  name: string,
  kind: SpanKind,
  status: SpanView["status"] | "tripped",
  start: number,
  end: number | null,
];

export interface Phase {
  kind: "waiting" | "running" | "verifying";
  start: number;
  end: number | null;
}

/** An action on its run's timeline. Times are milliseconds after the run's start. */
export interface PlacedAction {
  action: ActionView;
  /** The span it is drawn inside, if that has arrived. */
  spanId: string | null;
  start: number;
  phases: Phase[];
  decisions: { at: number; text: string }[];
}

/** GET /api/console/runs/:traceId. One span in full is at …/spans/:spanId. */
export interface RunTimeline {
  run: RunView;
  lines: SpanLine[];
  actions: PlacedAction[];
  findings: Finding[];
}
