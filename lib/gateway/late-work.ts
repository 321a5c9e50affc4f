// Runs what is ready once its caller has gone: approved calls, retries and undos.
import type { ActionView } from "../contract/actions/action";
import { groupBy } from "../contract/values/group-by";
import type { JsonObject } from "../contract/values/json";
import type { AttemptContext } from "../sdk/calls/attempt";
import type { ActionsApi } from "../sdk/http/actions-api";
import { CalledTool } from "../sdk/mcp/called-tool";
import { finalReply, noInput } from "../sdk/mcp/final-reply";
import { attemptMeta, resultIn } from "../sdk/mcp/messages";
import { reportedResult } from "../sdk/mcp/result";
import type { Upstream } from "../sdk/mcp/upstream";
import { NothingHappened, messageOf } from "../sdk/errors";
import { watch, type Pool, type Watcher } from "../sdk/workers/watch";
import { Queue } from "../sdk/workers/queue";
import type { Catalogue } from "./catalogue";
import { readerOf } from "./evidence";
import { GATEWAY_LIMITS } from "./limits";
import { OWN_META } from "./revisions";
import type { Server } from "./servers-file";

/** How long a late call waits for evidence before it leaves that to the background reader. */
const SETTLE_WAIT_MS = 2000;
const RETRY_SERVER_MS = 5000;

export function startLateWork(
  api: ActionsApi,
  catalogue: Catalogue,
  onError: (error: unknown) => void,
): Watcher {
  /** The tools whose actions are being claimed. A tool at its concurrency limit delays no other. */
  const claiming = new Set<string>();
  const downAt = new Map<Server, number>();
  let undoTools: string[] = [];

  const isUp = (server: Server | undefined): server is Server =>
    server?.runLate === true &&
    performance.now() > (downAt.get(server) ?? -Infinity) + RETRY_SERVER_MS;

  /**
   * An undo's tool may belong to another server than the original's, or to none of this gateway's.
   */
  function serverFor({ envelope: { tool, context }, undoOf }: ActionView): Server | undefined {
    const server =
      catalogue.ownerOf(tool) ?? (undoOf ? undefined : catalogue.named(context?.server));
    const isSame = undoOf !== null || server?.name === context?.server;
    return isUp(server) && isSame && tool.startsWith(server.prefix) ? server : undefined;
  }

  /** Nothing is claimed for a server that is down, so its actions keep their attempts. */
  async function claimAll(server: Server, tool: string, ready: ActionView[], pool: Pool) {
    const { upstream } = await catalogue.connectionTo(server).catch((error: unknown) => {
      downAt.set(server, performance.now());
      throw new Error(`${server.name}: ${messageOf(error)}`);
    });
    const name = tool.slice(server.prefix.length);
    const called = new CalledTool(upstream, name, OWN_META);
    const queue = new Queue(api, {
      async run(args: JsonObject, attempt) {
        await called.refuseMisfit(args);
        return call(upstream, { name, arguments: args }, attempt);
      },
      definitionNow: called.definitionNow,
      reported: reportedResult,
      verify: readerOf(api, catalogue),
      signed: server.signed,
      settleWait: SETTLE_WAIT_MS,
      leavesOverdue: true,
    });
    await queue.sweep(ready, pool);
  }

  async function sweep(pool: Pool): Promise<void> {
    const has = {
      servers: catalogue.servers.filter(isUp).map(({ name }) => name),
      undoTools: undoTools.filter((tool) => isUp(catalogue.ownerOf(tool))),
    };
    let cursor: number | undefined;
    do {
      const page = await api.lateWork({ ...has, cursor }, { signal: pool.signal });
      ({ undoTools } = page);
      cursor = page.nextCursor ? Number(page.nextCursor) : undefined;
      for (const [tool, ready] of groupBy(page.items.filter(serverFor), (it) => it.envelope.tool)) {
        const server = ready[0] && serverFor(ready[0]);
        if (!server || claiming.has(tool)) continue;
        claiming.add(tool);
        const own = ready.filter((action) => serverFor(action) === server);
        void claimAll(server, tool, own, pool)
          .catch((error: unknown) => error === pool.signal.reason || onError(error))
          .finally(() => claiming.delete(tool));
      }
    } while (cursor !== undefined);
  }

  return watch([sweep], { concurrency: GATEWAY_LIMITS.lateCalls, onError });
}

async function call(upstream: Upstream, params: JsonObject, attempt: AttemptContext) {
  const { signal } = attempt;
  if (upstream.closed.aborted || signal.aborted)
    throw new NothingHappened("The MCP server was not available in time.", { retryable: true });
  const _meta = { ...OWN_META, ...attemptMeta(attempt) };
  return resultIn(await finalReply(upstream, { ...params, _meta }, { signal, ask: noInput }));
}
