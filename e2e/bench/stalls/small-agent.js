// A thread of its own, so that no other client delays it. It answers a message with its waits since the last one.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { parentPort, workerData } from "node:worker_threads";

const { url, headers, tool, pauseMs } = workerData;
const agent = new Agent({ keepAlive: true });
const waits = [];
let isAsked = false;
parentPort.on("message", () => (isAsked = true));

async function post(path, body) {
  const start = performance.now();
  const response = await new Promise((resolve, reject) =>
    request(`${url}/api/v1/${path}`, { method: "POST", headers, agent }, resolve)
      .on("error", reject)
      .end(JSON.stringify(body)),
  );
  const answer = await json(response);
  // A refusal is a wait that never ended.
  waits.push(response.statusCode === 200 ? performance.now() - start : Infinity);
  await sleep(isAsked ? 0 : pauseMs);
  if (isAsked) parentPort.postMessage(waits.splice(0));
  isAsked = false;
  return answer;
}

for (;;) {
  const key = randomUUID();
  const { action, attempt } = await post("actions", { key, tool, args: { key }, claimId: key });
  if (attempt) await post(`actions/${action.id}/attempts/1/outcome`, { outcome: "succeeded" });
}
