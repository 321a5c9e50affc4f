// Where an action's values first appeared, among what its run kept before it was proposed.
import { MASKED } from "../../contract/actions/masked";
import { valueAt } from "../../contract/actions/views";
import { shortened } from "../../contract/actions/worst";
import { isRefusal, type Refusal } from "../../contract/http/problem";
import type { Origins } from "../../contract/runs/origins";
import { masked } from "../../gate/masking/mask";
import { Tracer } from "../../traces/origins";
import type { Sight } from "../db/sight";
import { giveWay } from "../runtime/turns";
import { keptRequests, keptResults } from "./kept";
import { callsBefore } from "./origins.store";
import type { RunContext } from "./reader";

const CALLS_SEARCHED = 250;
const LONGEST_TITLE = 80;

export async function originsOf(
  context: RunContext,
  sight: Sight,
  id: string,
): Promise<{ origins: Origins | null } | Refusal> {
  const stored = await context.actions.find(sight, id);
  if (isRefusal(stored)) return stored;
  const { action, proposed, seq } = stored;
  if (!action.run || action.erased || action.undoOf) return { origins: null };
  const { traceId } = action.run;

  const { calls, distant } = await callsBefore(context.store, sight, {
    traceId,
    seq,
    limit: CALLS_SEARCHED,
  });
  const earlier = new Map(
    calls.map(({ action: it }, n) => [it.id, { action: it, callsAgo: n + 1 }]),
  );
  const before = action.createdAt;
  const wanted = { actionIds: [...earlier.keys()], before, limit: CALLS_SEARCHED };
  const results = await keptResults(context, sight, traceId, wanted);
  const requests = (await keptRequests(context, sight, traceId)).flatMap(({ text, ...rest }) =>
    text !== null && Date.parse(rest.at) <= before ? { ...rest, text } : [],
  );
  if (results.length + requests.length === 0) return { origins: null };

  const { envelope, digest } = masked(action);
  const tracer = new Tracer(
    envelope.args,
    (path) => valueAt(action.envelope.args, path) !== valueAt(proposed.envelope.args, path),
  );
  let next = 0;
  async function hearUntil(time: number) {
    for (let it = requests[next]; it && Date.parse(it.at) <= time; it = requests[++next]) {
      tracer.said(it.text);
      await giveWay();
    }
  }
  // The host knows its context from the start, but the opening request tells a reviewer more.
  await hearUntil(results[0] ? Date.parse(results[0].at) : before);
  tracer.given(envelope.context ?? {});
  for (const { actionId, at, text } of results) {
    await hearUntil(Date.parse(at));
    const source = earlier.get(actionId);
    if (!source) continue;
    const { title, envelope: sent } = masked(source.action);
    const call = {
      id: actionId,
      title: shortened(title, LONGEST_TITLE),
      callsAgo: source.callsAgo,
    };
    tracer.returned(call, sent.args, text);
    await giveWay();
  }
  await hearUntil(before);

  const texts = [...requests, ...results];
  const answered = calls.filter(({ action: { attempts } }) =>
    attempts.some(({ outcome, endedAt }) => outcome === "succeeded" && (endedAt ?? 0) <= before),
  );
  const kept = new Set(results.map(({ actionId }) => actionId));
  return {
    origins: {
      digest,
      traceId,
      values: tracer.values,
      untraced: tracer.untraced,
      searched: { request: requests.length > 0, results: results.length },
      gaps: {
        distant,
        unkept: answered.filter((it) => !kept.has(it.action.id)).length,
        cut: texts.filter(({ cut }) => cut).length,
        masked: texts.some(({ text }) => text.includes(MASKED)),
      },
    },
  };
}
