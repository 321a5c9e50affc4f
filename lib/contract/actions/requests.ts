import { z } from "zod";
import { outcomeSchema } from "./action";
import { TOOLS_A_LIST } from "../http/gateway";
import { impactSchema } from "./impact";
import { ALL_FIGURES, sliceSchema } from "../console/insights";
import { jsonObjectSchema, jsonSchema } from "../values/json-schemas";
import { LIMITS } from "../http/limits";
import { nameSchema, timeSchema } from "../values/names";
import { observedFilterSchema } from "./observing";
import { oneOrSeveral, periodAndFormat } from "../console/search";
import { effectSchema, reasonSchema, stateSchema } from "./states";
import { keptTextSchema } from "../runs/kept";

const claimId = z.string().min(1).max(200);
const optionalComment = z.string().max(4000).nullish();
const comment = z.string().trim().min(1, "a comment is required").max(4000);

const postedReadingSchema = z.strictObject({
  status: z.int().min(100).max(599),
  body: jsonSchema.optional(),
});
export type PostedReading = z.infer<typeof postedReadingSchema>;

const canReadBefore = z.boolean().optional().meta({
  description:
    "Answer readBefore, and grant nothing, where the caller must read the destination first",
});

const definition = nameSchema.optional().meta({
  description: "A digest of how the tool is now defined. Approvals given under another one lapse",
});

export const proposalSchema = z.strictObject({
  key: z.string().min(1).max(1000),
  tool: nameSchema,
  args: jsonObjectSchema,
  context: jsonObjectSchema.nullish(),
  onBehalfOf: z.string().max(320).nullish(),
  deadline: timeSchema.nullish(),
  rationale: z.string().max(16_000).nullish(),
  run: z
    .strictObject({
      traceId: nameSchema,
      spanId: nameSchema.nullish(),
      taskId: nameSchema.nullish(),
      session: z.boolean().optional().meta({
        description: "It is an MCP session, which rules read only under agents.NAME.runs: session",
      }),
      requestKey: nameSchema.nullish().meta({
        description:
          "Names the user's latest message. The answer is request_wanted if policy lacks it",
      }),
    })
    .nullish(),
  claimId: claimId.nullish(),
  signed: z.boolean().optional(),
  definition,
  canReadBefore,
  readsMcp: z.boolean().optional().meta({
    description: "The caller makes the reads of verify.mcp itself, as the stdio proxy does",
  }),
  runLate: z.boolean().optional().meta({
    description: "A gateway sends false for a call that only its caller's session can run",
  }),
  canAsk: z.boolean().optional().meta({
    description: "If the grant has a prompt, the caller runs the tool only once a person agrees",
  }),
});
export type Proposal = z.infer<typeof proposalSchema>;

export const claimSchema = z.strictObject({
  claimId,
  tool: nameSchema,
  args: jsonObjectSchema,
  signed: z.boolean().optional(),
  canReadBefore,
  definition,
  before: postedReadingSchema
    .optional()
    .meta({ description: "What the caller's own read of the destination has just shown" }),
});
export type Claim = z.infer<typeof claimSchema>;

export const reportSchema = z.strictObject({
  outcome: outcomeSchema,
  retryable: z.boolean().nullish(),
  result: jsonSchema.optional(),
  error: jsonSchema.optional(),
  kept: keptTextSchema
    .optional()
    .meta({ description: "What the model is given, if the attempt has keep" }),
});
export type Report = z.infer<typeof reportSchema>;

export const readBackSchema = proposalSchema.pick({ tool: true, args: true });

export const repeatSchema = readBackSchema.extend({ keyPrefix: proposalSchema.shape.key });
export type Repeat = z.infer<typeof repeatSchema>;

export const toolListSchema = z.strictObject({ tools: z.array(z.string()).max(TOOLS_A_LIST) });

export const listingSchema = toolListSchema.extend({
  policyVersion: z.int().nullable(),
  observed: z
    .boolean()
    .meta({ description: "The agent is only observed, so every tool is listed" }),
});
export type Listing = z.infer<typeof listingSchema>;

export const receiptSchema = z.strictObject({});

export const postedEvidenceSchema = z.strictObject({
  attempt: z.int().min(1),
  ...postedReadingSchema.shape,
  observedAt: timeSchema,
});
export type PostedEvidence = z.infer<typeof postedEvidenceSchema>;

export const cancellationSchema = z.strictObject({
  digest: z.string().max(200).optional(),
  comment: optionalComment,
});

export const reviewSchema = z
  .strictObject({
    digest: z.string().max(200),
    decision: z.enum(["approve", "reject", "allow"]),
    comment: optionalComment,
    allowance: z
      .boolean()
      .optional()
      .meta({ description: "Also give the allowance that policy offers" }),
  })
  .refine((body) => !body.allowance || body.decision === "approve", {
    path: ["allowance"],
    message: 'goes only with the decision "approve"',
  });
export type ReviewRequest = z.infer<typeof reviewSchema>;

export const amendmentSchema = z.strictObject({
  digest: z.string().max(200),
  args: jsonObjectSchema,
  comment,
});
export type Amendment = z.infer<typeof amendmentSchema>;

export const erasureSchema = z.strictObject({
  reason: z.string().trim().min(1, "a reason is required").max(4000),
});

export const undoSchema = z.strictObject({ comment });

export const resolutionSchema = z
  .strictObject({
    attempts: z.int().min(0),
    saw: z
      .strictObject({
        reason: reasonSchema.nullable(),
        effect: effectSchema,
        records: z.int().nullish(),
      })
      .optional()
      .meta({ description: "The action's reason and effect as the person saw them" }),
    reason: z.enum(["happened", "did_not_happen", "handled", "reverted"]),
    comment,
    retry: z.boolean().optional(),
    explainedBy: nameSchema
      .optional()
      .meta({ description: "For an unexplained record: the granted action that made it" }),
  })
  .refine((body) => !body.explainedBy || body.reason === "happened", {
    path: ["explainedBy"],
    message: 'goes only with the reason "happened"',
  })
  .refine((body) => !body.retry || body.reason === "did_not_happen", {
    path: ["retry"],
    message: 'goes only with the reason "did_not_happen"',
  });
export type Resolution = z.infer<typeof resolutionSchema>;

export const haltRequestSchema = z.strictObject({
  agent: nameSchema.nullish(),
  tool: nameSchema.nullish(),
  run: nameSchema.nullish().meta({ description: "A trace id. It goes with no agent or tool" }),
  comment,
});
export type HaltRequest = z.infer<typeof haltRequestSchema>;

export const pageQuerySchema = z.object({
  cursor: nameSchema.optional(),
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(50),
});

/** `q` matches an id, or the starts of words in the title, key, resource and arguments. */
export const actionQuerySchema = pageQuerySchema.extend({
  ...periodAndFormat,
  state: oneOrSeveral(stateSchema),
  reason: reasonSchema.optional(),
  ...sliceSchema.shape,
  counted: z
    .enum(ALL_FIGURES)
    .optional()
    .meta({ description: "Only those that this figure of Insights counts" }),
  observed: observedFilterSchema,
  traceId: nameSchema.optional(),
  unreported: z
    .stringbool()
    .optional()
    .meta({ description: "Only those whose last attempt has no reported outcome" }),
  impact: impactSchema.optional(),
  approver: nameSchema.optional().meta({ description: "The email of a person who approved it" }),
  q: z.string().max(500).optional(),
  where: z.string().max(2000).optional().meta({ description: "A CEL expression over args" }),
  order: z
    .enum(["newest", "oldest"])
    .optional()
    .meta({ description: "Which come first; newest by default" }),
});
export type ActionQuery = z.infer<typeof actionQuerySchema>;
