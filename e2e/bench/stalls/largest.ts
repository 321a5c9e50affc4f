// Input at the stated limits.
import { stringify } from "yaml";
import { z } from "zod";
import { LIMITS } from "../../../lib/contract/http/limits";

/** Room for what is sent beside the bulk. */
const SPARE = 2048;
const LONG_TEXT = 1000;

export const times = <T>(length: number, make: (n: number) => T) =>
  Array.from({ length }, (_, n) => make(n));

/** Many small values cost more than one long text. No two are alike. */
export function records(bytes: number, salt = "") {
  const record = (n: number) => ({ sku: `item-${salt}${1e6 + n}`, note: `line ${1e6 + n}`, n: 1 });
  const length = Math.floor((bytes - SPARE) / (JSON.stringify(record(0)).length + 1));
  return { lines: times(length, record) };
}

export const LARGEST_ARGS = records(LIMITS.argsBytes);

/** A policy, as YAML, with as many more tools as fit. Each has expressions of its own. */
export function largestPolicy(policy: { tools: object }): string {
  const entry = (n: number) => ({
    impact: "financial",
    title: `Pay \${args.amount} from account ${n}`,
    resource: `accounts/${n}/\${args.payee}`,
    rules: [{ name: "too large", when: `args.amount > ${n} && args.payee != "us"`, then: "deny" }],
    limits: { budget: { max: n, per: "1d" } },
    verify: "none",
  });
  const sizeOf = (value: object) => stringify(value).length;
  const count =
    (LIMITS.policyBytes - sizeOf(policy) - SPARE) / sizeOf({ tools: { pay_9999: entry(9999) } });
  const more = times(count, (n) => [`pay_${n + 1}`, entry(n + 1)]);
  return stringify({ ...policy, tools: { ...policy.tools, ...Object.fromEntries(more) } });
}

function largestValue(
  name: string,
  { type, maximum, maxLength, properties, anyOf, $ref, enum: listed },
) {
  if (anyOf) return largestValue(name, anyOf[0]);
  if (name === "limit") return maximum;
  if (type === "string" && !listed && maxLength > LONG_TEXT && name !== "where")
    return "many words ".repeat(maxLength / 11).trim();
  const isAnyJson = $ref || type === undefined || (type === "object" && !properties);
  if (!isAnyJson || name === "args") return undefined;
  return records(LIMITS[`${name}Bytes`] ?? LIMITS.evidenceBytes);
}

/** The input with each page size, free text and free JSON as large as its schema takes. */
export function enlarged(schema: z.ZodType | undefined, input: object) {
  if (!schema) return input;
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return Object.entries(properties).reduce((all, [name, described]) => {
    const value = largestValue(name, described);
    return value !== undefined && schema.safeParse({ ...all, [name]: value }).success
      ? { ...all, [name]: value }
      : all;
  }, input);
}
