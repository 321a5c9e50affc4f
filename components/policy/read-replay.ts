import { ApiError } from "@/components/ui/api";
import type { ReplayMessage } from "@/lib/contract/policy";
import type { Problem } from "@/lib/contract/problem";

/** Follows a replay's answer, which is one JSON message a line, to its report. */
export async function readReplay(
  path: string,
  request: { source: string | null; signal: AbortSignal },
  onProgress: (message: ReplayMessage) => void,
): Promise<ReplayMessage> {
  const response = await fetch(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ source: request.source }),
    signal: request.signal,
  });
  if (!response.ok)
    throw new ApiError(((await response.json()) as Problem).detail, response.status);

  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const message of lines.map((line) => JSON.parse(line) as ReplayMessage)) {
      if ("report" in message) return message;
      onProgress(message);
    }
  }
  throw new ApiError("The replay was cut short.", 0);
}
