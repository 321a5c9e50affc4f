// Makes the reads of `verify.mcp`: during a call, and in the background once it has ended.
import type { JsonObject } from "../contract/values/json";
import type { ActionsApi } from "../sdk/http/actions-api";
import { toolReader } from "../sdk/mcp/read-tool";
import type { Upstream } from "../sdk/mcp/upstream";
import { startObserver } from "../sdk/workers/observer";
import type { Reader } from "../sdk/calls/read-back";
import type { Catalogue } from "./catalogue";
import { OWN_META } from "./revisions";
import type { Server } from "./servers-file";

/** The background reader leaves a new action alone for this long, since its call is reading too. */
const CALLS_TURN_MS = 2000;

/**
 * The connection that made a write. The read reuses it, since some servers keep their state in
 * memory.
 */
interface Written {
  server: Server;
  upstream: Upstream;
  _meta: JsonObject;
}

export const readerOf = (
  api: ActionsApi,
  catalogue: Catalogue,
  written?: Written,
): Reader<JsonObject> =>
  toolReader(api, async (tool, action) => {
    const server = catalogue.ownerOf(tool) ?? catalogue.named(action.envelope.context?.server);
    if (!server || !tool.startsWith(server.prefix))
      throw new Error(`No server of this gateway has the tool ${tool}.`);
    const { upstream, _meta } =
      written?.server === server && !written.upstream.closed.aborted
        ? written
        : { ...(await catalogue.connectionTo(server)), _meta: OWN_META };
    return { upstream, _meta, name: tool.slice(server.prefix.length) };
  });

/** Reads for the calls that have stopped waiting, and for those of a gateway that was killed. */
export function startReading(
  api: ActionsApi,
  catalogue: Catalogue,
  onError: (error: unknown) => void,
) {
  const read = readerOf(api, catalogue);
  const unlessFresh: Reader<JsonObject> = (args, context) => {
    const { state, since } = context.action;
    const isFresh = state === "verifying" && api.now() < Date.parse(since) + CALLS_TURN_MS;
    return isFresh ? undefined : read(args, context);
  };
  return startObserver(api, {}, unlessFresh, { onError });
}
