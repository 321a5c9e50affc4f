import { isRefusal, type Refusal } from "../../contract/http/problem";
import { giveWay } from "../runtime/turns";

const UNBUFFERED = "x-accel-buffering";

/**
 * An answer whose parts are each made only when the client is ready for it, and none once it has gone.
 * A failure breaks the connection, so part of an answer never passes for the whole.
 */
export function streamed<Part>(
  parts: AsyncGenerator<Part, void>,
  headers: Record<string, string>,
  textOf: (part: Part) => string = String,
): Response {
  const source: UnderlyingDefaultSource = {
    async pull(controller) {
      await giveWay();
      let part = await parts.next();
      while (part.value === "") part = await parts.next();
      if (part.done) controller.close();
      else controller.enqueue(Buffer.from(textOf(part.value)));
    },
    cancel: async () => void (await parts.return()),
  };
  const body = new ReadableStream(source, { highWaterMark: 0 });
  return new Response(body, { headers: { ...headers, [UNBUFFERED]: "no" } });
}

export const isStreamed = (answer: unknown): boolean =>
  answer instanceof Response && answer.headers.has(UNBUFFERED);

/** One JSON message a line. `line` is never set: only its type is read. */
export function jsonLines<Message>(
  messages: AsyncGenerator<Message, void> | Refusal,
): (Response & { line?: Message }) | Refusal {
  if (isRefusal(messages)) return messages;
  const headers = { "content-type": "application/x-ndjson" };
  return streamed(messages, headers, (message) => `${JSON.stringify(message)}\n`);
}
