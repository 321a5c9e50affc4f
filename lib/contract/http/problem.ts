import { z } from "zod";

/** Every stable error code, with its HTTP status. */
export const PROBLEM_STATUS = {
  invalid_request: 400,
  invalid_policy: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_a_reviewer: 403,
  self_approval: 403,
  not_found: 404,
  wrong_state: 409,
  key_conflict: 409,
  digest_mismatch: 409,
  envelope_mismatch: 409,
  outcome_conflict: 409,
  no_grant: 409,
  already_reviewed: 409,
  amendment_refused: 409,
  allowance_refused: 409,
  evidence_stale: 409,
  request_wanted: 409,
  conflict: 409,
  too_large: 413,
  unsupported_media_type: 415,
  internal: 500,
  unavailable: 503,
} as const;
export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** A "no" that changes nothing. It travels as a value and is answered as RFC 9457 problem details. */
export interface Refusal {
  refused: ProblemCode;
  detail: string;
  errors?: Problem["errors"];
}

export const refuse = (code: ProblemCode, detail: string, errors?: Problem["errors"]): Refusal => ({
  refused: code,
  detail,
  ...(errors && { errors }),
});

/** Says what is wrong with each field, both in words and as `errors`. */
export const refuseFields = (errors: { field: string; message: string }[]): Refusal =>
  refuse(
    "invalid_request",
    errors.map(({ field, message }) => `${field}: ${message}`).join("; "),
    errors,
  );

export const isRefusal = (value: unknown): value is Refusal =>
  typeof value === "object" && value !== null && "refused" in value;

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    code: z.string(),
    detail: z.string(),
    errors: z
      .array(
        z.object({
          message: z.string(),
          field: z.string().optional(),
          line: z.number().optional(),
        }),
      )
      .optional(),
  })
  .meta({ id: "Problem" });
export type Problem = z.infer<typeof problemSchema>;
