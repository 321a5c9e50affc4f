// What one caller can do with many requests, or with what earlier ones have stored.
import { once } from "node:events";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../../lib/contract/http/limits";
import { otlpRequest, otlpSpan } from "../../../lib/traces/spans.fixture";
import { newTraceId } from "../../runs/harness";
import { exporterTo, newRun, requestsOf } from "../support/span-load";
import { haveWatched, watchedItem } from "./by-hand";
import { LARGEST_ARGS, records, times } from "./largest";
import { send } from "./routes";

const post = (scene, url: string, body, caller = scene.programs.agent) =>
  send(scene, caller, { method: "POST", url, body });

const proposal = (tool: string, args: object, more = {}) => ({
  key: newTraceId(),
  tool,
  args,
  ...more,
});

async function propose({ programs }, ...call: Parameters<typeof proposal>): Promise<string> {
  return (await programs.agent.post("actions", proposal(...call))).body.action.id;
}

/** Asks so many times at once, reads nothing for a while, and goes. */
async function leaveUnread({ gate }, { headers }, path: string, count: number, ms: number) {
  const asked = times(count, () =>
    get(gate.url + path, { headers, agent: false }, () => undefined),
  );
  const [first] = await Promise.all([
    once(asked[0], "response"),
    ...asked.map((request) => request.on("error", () => undefined) && sleep(ms)),
  ]);
  for (const request of asked) request.destroy();
  return first[0].statusCode;
}

/** A run whose calls each have a sensitive card of this size. */
async function sensitiveRun(scene, calls: number, bytes: number) {
  const run = { traceId: newTraceId() };
  await post(
    scene,
    "/v1/traces",
    otlpRequest([otlpSpan(run.traceId, 1, null, { note: "a note" })]),
  );
  const call = (n: number) =>
    propose(
      scene,
      "wire",
      { order: "o", customer: "c", amount: 9000, card: records(bytes, `${n}-`) },
      { run },
    );
  return async () => {
    for (let n = 0; n < calls; n++) await call(n);
    return send(scene, scene.people.admin, { url: `/api/v1/runs/${run.traceId}` }, 10_000);
  };
}

async function longRun(scene, spans: number) {
  const run = newRun(spans);
  const exporter = exporterTo(scene.gate.url, scene.programs.agent.key);
  for (const batch of requestsOf(run.spans)) await exporter(batch);
  return run.traceId;
}

const FLOODS = {
  "7 sensitive calls of 870 KB in a run, and its page": (scene) => sensitiveRun(scene, 7, 870_000),
  "500 sensitive calls of 2 KB in a run, and its page": (scene) => sensitiveRun(scene, 500, 4096),
  async "A run of 50,000 spans is read, and an action of it erased"(scene) {
    const traceId = await longRun(scene, 50_000);
    const id = await propose(
      scene,
      "wire",
      { order: "o", card: "4242", amount: 9000 },
      { run: { traceId } },
    );
    return async () => {
      await send(scene, scene.people.admin, { url: `/api/v1/runs/${traceId}` }, 10_000);
      return post(
        scene,
        `/api/console/actions/${id}/erasure`,
        { reason: "asked" },
        scene.people.admin,
      );
    };
  },
  async "A run of 500 effects is read as a story, halted and undone"(scene) {
    const run = { traceId: newTraceId() };
    const effect = async (n: number) => {
      const id = await propose(scene, "tag", { n: `${run.traceId}${n}` }, { run, claimId: "c" });
      await post(scene, `/api/v1/actions/${id}/attempts/1/outcome`, { outcome: "succeeded" });
    };
    await Promise.all(times(500, effect));
    const { admin } = scene.people;
    return async () => {
      await send(scene, admin, { url: `/api/console/runs/${run.traceId}?view=story` }, 10_000);
      return post(scene, `/api/v1/runs/${run.traceId}/undo`, { comment: "misled" }, admin);
    };
  },
  "A watch's page of 1 MiB, of records that nothing explains, and their export":
    (scene) => async () => {
      await haveWatched(scene, true);
      const url = `/api/v1/actions/${await watchedItem(scene)}/records?format=csv`;
      return send(scene, scene.people.admin, { url }, 2000);
    },
  "300 clients register at once, with no key": (scene) => async () => {
    const body = { redirect_uris: ["https://app.example/back"] };
    const register = () => post(scene, "/api/oauth/clients", body, {});
    return Math.max(...(await Promise.all(times(300, register))));
  },
  "A trace batch of 64 MiB"(scene) {
    const [traceId, note] = [newTraceId(), "many words ".repeat(300)];
    const size = JSON.stringify(otlpSpan(traceId, 99_999, 1, { unkept: note })).length + 1;
    const spans = times(LIMITS.traceBatchBytes / size - 1, (n) =>
      otlpSpan(traceId, n + 1, n ? 1 : null, { unkept: note }),
    );
    const body = JSON.stringify(otlpRequest(spans));
    return () => post(scene, "/v1/traces", body);
  },
  "The github starter, for an agent that is there": (scene) => () => {
    const body = { source: scene.usualSource, starter: "github", agent: "spare" };
    return post(scene, "/api/console/policy/draft-starter", body, scene.people.admin);
  },
  "15 proposals of 1 MiB at once"(scene) {
    const bodies = times(15, () => JSON.stringify(proposal("ping", LARGEST_ARGS)));
    return async () =>
      Math.max(...(await Promise.all(bodies.map((body) => post(scene, "/api/v1/actions", body)))));
  },
  async "120 pages of 4 MiB, never read"(scene) {
    for (let n = 0; n < 4; n++) await propose(scene, "ping", { text: "y".repeat(1_000_000) });
    return () => leaveUnread(scene, scene.programs.agent, "/api/v1/actions", 120, 3000);
  },
  "500 streams of a viewer who sees one team": (scene) => () =>
    leaveUnread(scene, scene.people.insider, "/api/v1/stream", 500, 2000),
  "Conditions with costly regular expressions": (scene) => async () => {
    await propose(scene, "ping", { text: "ab".repeat(500_000) });
    const statuses = [];
    for (const pattern of ["a{1000}".repeat(270), "[ab]{999}$"]) {
      const query = new URLSearchParams({ where: `args.text.matches("${pattern}")` });
      statuses.push(await send(scene, scene.programs.agent, { url: `/api/v1/actions?${query}` }));
    }
    return statuses.join(", ");
  },
  async "100 pauses with the largest results"(scene) {
    const [args, result] = [{ pauses: newTraceId() }, "y".repeat(LIMITS.pauseBytes - 20)];
    const attempts = `/api/v1/actions/${await propose(scene, "ping", args)}/attempts`;
    return async () => {
      let status = 0;
      for (let n = 1; n <= LIMITS.pauses; n++) {
        await post(scene, attempts, { claimId: `c${n}`, tool: "ping", args });
        status = await post(scene, `${attempts}/${n}/outcome`, { outcome: "paused", result });
      }
      return status;
    };
  },
};

export const floodCases = Object.entries(FLOODS).map(([name, prepare]) => ({
  name,
  only: "limit",
  prepare,
}));
