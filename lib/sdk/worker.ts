import type { ActionView } from "../contract/action";
import type { ActionsApi } from "./actions-api";
import { reportAttempt, runAttempt, type Tool } from "./attempt";
import { follow } from "./follow";
import type { GuardOptions } from "./guard";
import { watch, type Watcher, type WatchOptions } from "./watch";

type Job = { run: Tool<never, unknown> } & Pick<GuardOptions<never>, "verify" | "signed">;

/** Each tool's function, alone or with the options that its guard has. */
export type WorkerTools = Record<string, Job["run"] | Job>;

export function startWorker(api: ActionsApi, tools: WorkerTools, options: WatchOptions): Watcher {
  async function* findReady(signal: AbortSignal) {
    for (const tool of Object.keys(tools)) yield* api.list({ tool, states: ["ready"] }, { signal });
  }

  // One attempt only: a retry comes round again as a `ready` action.
  async function work(ready: ActionView, signal: AbortSignal): Promise<void> {
    const tool = tools[ready.envelope.tool];
    if (!tool || ready.reason === "halted") return;
    const { run, verify, signed }: Job = typeof tool === "function" ? { run: tool } : tool;
    const { action, attempt } = await api.claim(ready, signed);
    if (!attempt) return;
    const reported = await reportAttempt(api, action, await runAttempt(api, run, action, attempt));
    if (!verify) return;
    await follow(api, { action: reported }, { waitUntil: 0, claims: false, verify, signal });
  }

  return watch(findReady, work, options);
}
