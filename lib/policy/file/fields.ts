// The kinds of value that a policy file holds, read as people type them.
import { z } from "zod";
import { isJsonObject } from "../../contract/values/json";
import { nameSchema } from "../../contract/values/names";
import type { PolicyProblem } from "../../contract/policy/policy";
import { readDuration } from "./duration";
import { nearest, resembles } from "./nearest";
import type { YamlReading } from "./yaml";

/** A mapping with known keys. A key with nothing after it counts as left out. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const keys = Object.keys(shape);
  const dropEmpty = (value: unknown) =>
    isJsonObject(value)
      ? Object.fromEntries(
          Object.entries(value).filter(([key, item]) => item !== null || !keys.includes(key)),
        )
      : value;
  // The valid keys travel as the message, for `problemsOf` to choose the nearest from.
  const error = (issue: { code: string }) =>
    issue.code === "unrecognized_keys" ? keys.join(" ") : undefined;
  return z.preprocess(
    (value) => dropEmpty(value === null ? {} : value),
    z.strictObject(shape, { error }),
  );
}

export const key = <T extends z.ZodType>(schema: T, description: string) =>
  schema.optional().describe(description);

const fromText = (read: (text: string) => unknown) => (value: unknown) =>
  typeof value === "string" ? read(value.trim()) : value;

export const text = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.string().trim().min(1, "is empty"),
);

export const name = z.preprocess(fromText(String), nameSchema);

export const pattern = name.refine((value) => !value.slice(0, -1).includes("*"), {
  error: (issue) => `"${String(issue.input)}" may have a * only at its end`,
});

export const word = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  z.preprocess(
    fromText((typed) => typed.toLowerCase()),
    z.enum(words),
  );

export const flag = z.preprocess(
  fromText((typed) =>
    /^(true|yes|on)$/i.test(typed) ? true : /^(false|no|off)$/i.test(typed) ? false : typed,
  ),
  z.boolean(),
);

export const numeric = (schema: z.ZodNumber) =>
  z.preprocess(
    fromText((typed) =>
      /^\d+(_\d{3})*(\.\d+)?$/.test(typed) ? Number(typed.replaceAll("_", "")) : typed,
    ),
    schema,
  );

export const count = numeric(z.int().min(1, "must be 1 or more").max(1_000_000));

export const durationOrZero = text.transform((written, context) => {
  const duration = readDuration(written);
  if (duration.ok) return duration.value;
  context.addIssue(duration.cause);
  return z.NEVER;
});

export const duration = durationOrZero.refine((ms) => ms > 0, "must be longer than zero");

/** One word, or else a duration. */
export const durationOr = <const Word extends string>(other: Word) =>
  text.meta({ anyOf: [{ const: other }, { type: "string" }] }).transform((written, context) => {
    if (written.toLowerCase() === other) return other;
    const read = duration.safeParse(written);
    if (read.success) return read.data;
    context.addIssue(`${read.error.issues[0]?.message} (it takes a duration, or ${other})`);
    return z.NEVER;
  });

/** A lone name stands for a list of one. `a, b` without brackets does not: it would be one name. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    fromText((typed) => (typed.includes(",") ? typed : [typed])),
    z.array(item),
  );

export const expressions = z.preprocess(
  fromText((typed) => [typed]),
  z.array(text),
);

const EXPECTED: Record<string, string> = {
  array: "a list, such as [a, b]",
  object: "keys with values, indented below it",
  record: "keys with values, indented below it",
  string: 'text; put quotes around it if it holds ": " or starts with [ or {',
  boolean: "true or false",
  int: "a whole number",
  number: "a number, with no separator or unit",
};

/** Checks a YAML file against a schema, and words each issue with its line. */
export function readAs<T>(
  schema: z.ZodType<T>,
  yaml: YamlReading,
): { ok: true; value: T } | { ok: false; problems: PolicyProblem[] } {
  const parsed =
    yaml.problems.length > 0 ? null : schema.safeParse(yaml.value, { reportInput: true });
  if (parsed?.success) return { ok: true, value: parsed.data };
  const problems =
    parsed?.error.issues.flatMap((issue) => problemsOf(issue, yaml)) ?? yaml.problems;
  return { ok: false, problems: problems.map((problem) => blamingPaste(problem, yaml.rows)) };
}

/** Names the usual debris of pasted text, which is hard to see and which YAML's own error does not mention. */
function blamingPaste({ line, message }: PolicyProblem, rows: string[]): PolicyProblem {
  const row = rows[line - 1] ?? "";
  if (row.startsWith("```")) return { line, message: "remove the ``` lines; they are Markdown" };
  const hint = row.includes("\u00a0") ? " (this line has a no-break space; type a plain one)" : "";
  return { line, message: message + hint };
}

function problemsOf(issue: z.core.$ZodIssue, yaml: YamlReading): PolicyProblem[] {
  const keys = issue.path.filter((key) => typeof key === "string");
  const [key = "the file", parent] = keys.toReversed();
  if (issue.code === "unrecognized_keys") {
    const place = keys.length > 0 ? ` under ${key}` : "";
    const known = issue.message.split(" ");
    return issue.keys.map((unknown) => {
      const meant = nearest(unknown, known) ?? "";
      const advice = resembles(unknown, meant)
        ? `did you mean "${meant}"?`
        : `check its spelling and its indentation. The keys here are ${known.join(", ")}`;
      const message = `unknown key "${unknown}"${place}; ${advice}`;
      return { line: yaml.lineOf([...issue.path, unknown]), message };
    });
  }
  if (issue.code === "invalid_union") {
    // A union here is a word or a section: what was written says which was meant.
    return (issue.errors.at(isJsonObject(issue.input) ? -1 : 0) ?? []).flatMap((inner) =>
      problemsOf({ ...inner, path: [...issue.path, ...inner.path] }, yaml),
    );
  }
  const missing = issue.input === undefined && issue.code !== "custom";
  const message = missing ? `${parent ?? "the file"} needs "${key}"` : describe(issue, key);
  return [{ line: yaml.lineOf(issue.path), message }];
}

function describe(issue: z.core.$ZodIssue, key: string): string {
  switch (issue.code) {
    case "invalid_type":
      return `${key} must be ${EXPECTED[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `${key} cannot be ${JSON.stringify(issue.input)}; it takes ${issue.values.join(", ")}`;
    case "invalid_key":
      return issue.issues[0]?.message ?? issue.message;
    default:
      return `${key}: ${issue.message}`;
  }
}
