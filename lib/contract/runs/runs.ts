import { z } from "zod";
import { actionSchema, type ActionView } from "../actions/action";
import { jsonObjectSchema } from "../values/json-schemas";
import { nameSchema, timeSchema } from "../values/names";
import { plural } from "../values/plural";
import { pageQuerySchema } from "../actions/requests";
import { oneOrSeveral, periodAndFormat } from "../console/search";

const SPAN_KINDS = ["agent", "model", "tool", "handoff", "guardrail", "other"] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

/** Every status of a run, with its label and what it means. */
export const RUN_STATUSES = {
  running: { label: "Running", text: "It is still under way, so what is shown is provisional." },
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
    text: "It stopped part-way: in a step that never ended, or at a pause that was never resumed.",
  },
  ended_on_tool: {
    label: "Ended on a tool",
    text: "Its last step was a tool call. Either its agent stops there by design, or its stream was cancelled.",
  },
  error: { label: "Ended in error", text: "It ended with an error." },
  ok: { label: "Finished", text: "It ended without an error." },
} as const;
export type RunStatus = keyof typeof RUN_STATUSES;
const runStatusSchema = z.enum(Object.keys(RUN_STATUSES) as RunStatus[]);

export const FINDINGS = {
  effect_before_tripwire: "Effect before tripwire",
  effect_after_tripwire: "Effect after tripwire",
  failed_effect: "Effect failed later",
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
    /** Its parent is in another process, and may never be sent here. */
    remoteParent: z.boolean().optional(),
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
    /** It ended by pausing its graph, which is no error. */
    paused: z.boolean().optional(),
    /** A coding agent's call, which its hook proposes under the session's id. */
    hooked: z.boolean().optional(),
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
    status: runStatusSchema,
    /** Null for a run that a person imported. */
    agent: z.string().nullable(),
    taskId: z.string().nullable(),
    promptVersion: z.string().nullable(),
    models: z.array(z.string()),
    startedAt: timeSchema,
    /** Null until its end arrives. */
    endedAt: timeSchema.nullable(),
    /** From its start to the latest time that its spans show, or without spans to `lastSeenAt`. */
    durationMs: z.number(),
    /** When its agent last sent a span or spoke of an action, by the gate's clock. */
    lastSeenAt: timeSchema,
    /** While its end has not arrived: when it counts as gone quiet, unless more comes. */
    quietAt: timeSchema.nullable(),
    spanCount: z.int(),
    errorCount: z.int(),
    actionCount: z.int(),
    /** How many of those are only observed. Left out if none is. */
    observedCount: z.int().optional(),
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
  ...periodAndFormat,
  status: oneOrSeveral(runStatusSchema),
  agent: nameSchema.optional(),
  taskId: nameSchema.optional(),
  finding: z.enum(["any", ...FINDING_KINDS]).optional(),
  q: nameSchema
    .optional()
    .meta({ description: "Part of a run's name, agent, task id or trace id" }),
});
export type RunQuery = z.infer<typeof runQuerySchema>;

export const TRACE_FORMS =
  "JSON from OTLP, Tempo, Jaeger, Zipkin v2, Python's OpenTelemetry console exporter or the Agents SDK";

/** What became of a batch or a file of spans. */
export interface Receipt {
  accepted: number;
  /** How many of those were stored already. Left out if none was. */
  already?: number;
  rejected: number;
  /** Why, for the first few that were refused. */
  causes: string[];
  /** The first few runs that it added to. */
  traceIds: string[];
}

/** OTLP's answer has no field for a receipt's `already`. */
export const ALREADY_HEADER = "countersign-already";

export function importedText(
  { accepted, already = 0 }: Pick<Receipt, "accepted" | "already">,
  where: string,
): string {
  const imported = `Imported ${plural(accepted - already, "span")} ${where}.`;
  if (already === 0) return imported;
  const spans = (place: string) =>
    `${plural(already, "span")}${place} ${already === 1 ? "was" : "were"} there already.`;
  return accepted > already ? `${imported} ${spans("")}` : spans(` ${where}`);
}

/** A span as the waterfall needs it. Times are milliseconds after the run's start. */
export type SpanLine = [
  id: string,
  depth: number,
  name: string,
  kind: SpanKind,
  status: SpanView["status"] | "tripped" | "paused",
  start: number,
  end: number | null,
  errorType?: string,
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

/** What both views of a run have at their head. */
export interface RunOverview {
  run: RunView;
  findings: Finding[];
  /** The first few spans in which an error began. */
  errorSpanIds: string[];
  /** What to call those spans, and the findings', by their ids. */
  spanLabels: Record<string, string>;
  /** How many decisions people made. */
  decisions: number;
  /** How many of its writes have each effect. */
  effects: Partial<Record<ActionView["effect"], number>>;
  /** The first few runs whose actions it has resumed, and that have resumed its own. */
  resumes: string[];
  resumedIn: string[];
  /** The run of its coding session, which holds its actions. */
  session?: string;
}

/** GET /api/console/runs/:traceId. One span in full is at …/spans/:spanId. */
export interface RunTimeline extends RunOverview {
  view: "waterfall";
  lines: SpanLine[];
  actions: PlacedAction[];
}

/** A span, or an earlier action, that came before an action. */
export interface Step {
  id: string;
  name: string;
  kind: SpanKind | "action";
  state?: ActionView["state"];
  observed?: true;
  /** `tripped`, or the type of its error. */
  trouble?: string;
  /** Milliseconds from its start to the proposal. */
  before: number;
}

/** What an action's run did before it. */
export interface LeadUp {
  run: RunView;
  /** The last few, oldest first, and how many came before those. */
  steps: Step[];
  earlier: number;
  /** Guardrails that tripped before the action ran, or at all if it has not run. */
  tripped: { id: string; name: string }[];
}
