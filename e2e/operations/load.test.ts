import { once } from "node:events";
import { Socket } from "node:net";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { LOAD_LIMITS } from "../../lib/server/http/load";
import { startGate, type TestGate } from "../support/gate";
import { newSqliteStore } from "../support/stores";
import { claimNote, completeNote, POLICY } from "./shop";
import { startUpload } from "./upload";

const line = "POST /api/v1/actions";
let gate: TestGate;
let other;
beforeAll(async () => {
  gate = await startGate(newSqliteStore(), POLICY);
  other = await gate.agent("billing");
});
afterAll(() => gate.close());

/** Requests whose bodies never come, so that they stay under way. */
const stall = ({ headers }, count: number, bytes: number) =>
  Array.from({ length: count }, () => {
    const parts = [Buffer.alloc(bytes)];
    return startUpload({ url: gate.url, line, headers, parts, chunked: false }).socket;
  });

const statusOf = async (answer: Promise<{ status: number }>) => (await answer).status;

it.each([
  ["requests", LOAD_LIMITS.requests.count, 1, "1024 requests"],
  ["bytes", 8, LOAD_LIMITS.requests.bytes / 8, "16777216 bytes"],
])(
  "refuses a key with too many %s under way, and serves the rest",
  async (_, count, bytes, limit) => {
    const runaway = await gate.agent();
    // A request made before all these are counted could take the place of one.
    const sockets = stall(runaway, count + 1, bytes);
    const [refusal] = await Promise.race(sockets.map((socket) => once(socket, "data")));
    expect(String(refusal)).toMatch(/^HTTP\/1.1 503/);
    expect(await statusOf(runaway.post("actions", {}))).toBe(503);

    const { headers, body } = await claimNote(runaway);
    expect(headers.get("retry-after")).toBe("1");
    expect(body).toMatchObject({ code: "unavailable", detail: expect.stringContaining(limit) });
    const chunked = { line, parts: [Buffer.from("{}")], chunked: true };
    expect(
      await statusOf(startUpload({ ...chunked, url: gate.url, headers: runaway.headers }).finish()),
    ).toBe(503);
    await completeNote(other);

    sockets.forEach((socket) => socket.destroy());
    await expect.poll(() => statusOf(runaway.post("actions", {}))).toBe(400);
  },
);

it("refuses a person's stream past their share, until one of the others ends", async () => {
  const { headers } = await gate.person("watcher", "viewer");
  const open = (as = headers) => fetch(`${gate.url}/api/v1/stream`, { headers: as });
  const streams = await Promise.all(
    Array.from({ length: LOAD_LIMITS.streams.count }, () => open()),
  );
  expect(streams.every(({ ok }) => ok)).toBe(true);
  expect(await (await open()).json()).toMatchObject({
    detail: expect.stringContaining("32 streams"),
  });
  streams.push(await open(gate.admin.headers));
  expect(streams.at(-1).status).toBe(200);

  await streams.shift().body.cancel();
  await expect.poll(async () => streams[streams.push(await open()) - 1].status).toBe(200);
  await Promise.all(streams.map(({ body }) => body.cancel()));
});

it("breaks off the oldest pages of a key that leaves too much unread", async () => {
  const agent = await gate.agent();
  for (let n = 0; n < 5; n++) {
    const args = { n, text: "y".repeat(1_000_000) };
    expect(
      await statusOf(agent.post("actions", { key: `large-${n}`, tool: "add_note", args })),
    ).toBe(200);
  }
  const closed = vi.spyOn(Socket.prototype, "destroy");
  const pages = [];
  const ask = () => fetch(`${gate.url}/api/v1/actions`, { headers: agent.headers });
  for (let n = 0; n < 20; n++) pages.push(await ask());
  await expect.poll(() => closed.mock.contexts.some((it) => it.server)).toBe(true);
  closed.mockRestore();

  const read = await Promise.allSettled(pages.map((page) => page.json()));
  const whole = read.filter(({ status }) => status === "fulfilled");
  expect(read.at(-1).value.items.length).toBeGreaterThan(3);
  expect(whole.length).toBeLessThan(pages.length);
});
