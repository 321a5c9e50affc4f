import type { z } from "zod";
import { readJson } from "../../contract/values/json";
import { refuse, refuseFields, type Refusal } from "../../contract/http/problem";

export const DEFAULT_MAX_BODY_BYTES = 64 * 1024;
/** `arrayBuffer` is the quickest way to a body, but holds it three times over. */
const COPIED_BYTES = 8 * 2 ** 20;
const utf8 = new TextDecoder("utf-8", { fatal: true });

type Parsed<T> = { value: T } | Refusal;

/** Reads a request's JSON strictly. An empty body stands for `{}`. */
export async function readBody<T>(
  request: Request,
  schema: z.ZodType<T>,
  maxBytes = DEFAULT_MAX_BODY_BYTES,
): Promise<Parsed<T>> {
  const bytes = await readBytes(request, maxBytes);
  if (!bytes) return refuse("too_large", `The body is larger than ${maxBytes} bytes.`);
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    return refuseFields([{ field: "body", message: "is not UTF-8" }]);
  }
  const json = readJson(text || "{}");
  return json.ok
    ? parse(schema, json.value)
    : refuseFields([{ field: json.place, message: json.cause }]);
}

/** Null past the limit, which is found without reading further. */
export async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array | null> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > maxBytes) return null;
  if (declared !== null && Number(declared) <= COPIED_BYTES)
    return new Uint8Array(await request.arrayBuffer());
  const whole = declared === null ? null : Buffer.allocUnsafe(Number(declared));
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    if (size + read.value.length > maxBytes) return null;
    if (whole) whole.set(read.value, size);
    else chunks.push(read.value);
    size += read.value.length;
  }
  return whole?.subarray(0, size) ?? Buffer.concat(chunks);
}

export function parse<T>(schema: z.ZodType<T>, input: unknown): Parsed<T> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return { value: parsed.data };
  return refuseFields(
    parsed.error.issues.map((issue) => ({
      field: issue.path.join(".") || "body",
      message: issue.message,
    })),
  );
}
