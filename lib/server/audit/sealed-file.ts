// Exports and checkpoints are JSON Lines between a heading and a seal, so that a lost line shows.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { z } from "zod";
import { extractSchema, type Extract } from "./extract";

type FileKind = "export" | "checkpoint";

/** Format 2 of an export added policy texts and extracts. */
const FORMATS = { export: 2, checkpoint: 1 };
const headingSchema = z.object({
  kind: z.string(),
  format: z.number(),
  at: z.iso.datetime(),
  extract: extractSchema.optional(),
});
const sealSchema = z.object({ kind: z.literal("end"), sha256: z.string() });

export async function* seal(
  kind: FileKind,
  records: AsyncIterable<object>,
  now: number,
  extract?: Extract,
) {
  const digest = createHash("sha256");
  function line(record: object): string {
    const text = `${JSON.stringify(record)}\n`;
    digest.update(text);
    return text;
  }
  yield line({ kind, format: FORMATS[kind], at: new Date(now).toISOString(), extract });
  for await (const record of records) yield line(record);
  yield `${JSON.stringify({ kind: "end", sha256: digest.digest("hex") })}\n`;
}

/** Reading `records` fails at a line that is not one, and at the end if the seal does not hold. */
export async function openSealed<T>(path: string, kind: FileKind, schema: z.ZodType<T>) {
  const lines = linesOf(path);
  const first = (await lines.next()).value ?? { text: "" };
  const heading = headingSchema.safeParse(jsonOf(first.text)).data;
  if (heading?.kind !== kind)
    throw new Error(`${path} is not the JSON Lines that \`countersign audit ${kind}\` writes.`);
  if (heading.format > FORMATS[kind])
    throw new Error(`${path} was written by a newer version of Countersign; upgrade Countersign.`);

  async function* records(): AsyncGenerator<T, undefined> {
    const digest = createHash("sha256").update(`${first.text}\n`);
    for await (const { text, number } of lines) {
      const value = jsonOf(text);
      const record = schema.safeParse(value);
      if (record.success) {
        digest.update(`${text}\n`);
        yield record.data;
        continue;
      }
      const end = sealSchema.safeParse(value).data;
      if (!end) throw new Error(`${path}:${number}: this is not a line of the ${kind}.`);
      if (end.sha256 === digest.digest("hex") && (await lines.next()).done) return;
      throw new Error(`${path} has been changed since it was written: its seal does not match.`);
    }
    throw new Error(`${path} has been cut short: its last line is missing.`);
  }
  return { ...heading, writtenAt: Date.parse(heading.at), records: records() };
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Not readline, which reads a thousand lines ahead and also splits at U+2028. Trimming drops a BOM or a CR. */
async function* linesOf(path: string): AsyncGenerator<{ text: string; number: number }, undefined> {
  let rest = "";
  let number = 0;
  for await (const chunk of createReadStream(path, "utf8") as AsyncIterable<string>) {
    const [ending = "", ...others] = chunk.split("\n");
    const lines = [rest + ending, ...others];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      number += 1;
      if (line.trim()) yield { text: line.trim(), number };
    }
  }
  if (rest.trim()) yield { text: rest.trim(), number: number + 1 };
}
