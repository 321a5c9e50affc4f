import { expect, it, onTestFinished } from "vitest";
import { client } from "../support/client";
import { startGate } from "../support/gate";
import { onBothStores } from "../support/stores";
import { completeNote, POLICY, propose } from "./shop";

onBothStores("metrics", (newStore) => {
  it("count requests and actions under fixed labels, for people and observers only", async () => {
    const gate = await startGate(await newStore(), POLICY);
    onTestFinished(gate.close);
    const [agent, prometheus] = [await gate.agent(), await gate.observer("prometheus")];
    const id = await completeNote(agent);
    const waiting = (await propose(agent, "refund")).body.action.id;
    await agent.get("/api/v1/no-such-route");
    const held = agent.get(`actions/${waiting}?wait=60`);
    const scrape = async () => (await prometheus.get("/metrics")).text;
    await expect.poll(scrape).toContain("countersign_awaited_actions 1\n");

    const text = await scrape();
    expect(text.split("\n")).toEqual(
      expect.arrayContaining([
        'countersign_requests_total{route="POST /api/v1/actions",status="200"} 2',
        'countersign_requests_total{route="unknown",status="404"} 1',
        'countersign_request_seconds_count{route="POST /api/v1/actions"} 2',
        'countersign_action_changes_total{state="completed"} 1',
        'countersign_actions{state="completed",reason=""} 1',
        'countersign_actions{state="awaiting_approval",reason="approval_required"} 1',
        'countersign_oldest_open_seconds{queue="unverified"} 0',
      ]),
    );
    expect(text).toMatch(/^countersign_oldest_open_seconds\{queue="approvals"\} \d+\.\d+$/m);
    expect(text).toMatch(/^process_resident_memory_bytes \d+$/m);
    for (const name of [id, "support", "refund", "no-such-route"]) expect(text).not.toContain(name);

    await agent.post(`actions/${waiting}/cancel`, {});
    await held;
    expect(await scrape()).not.toContain("approval_required");
    expect((await gate.admin.get("/metrics")).status).toBe(200);
    expect((await agent.get("/metrics")).status).toBe(403);
    expect((await client(gate.url).get("/metrics")).status).toBe(401);
  });
});
