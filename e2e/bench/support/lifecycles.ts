// What one client does with one action, on the short path and on the full one.
import assert from "node:assert/strict";
import type { Destination } from "../../support/destination";
import type { Caller } from "./http";

export const orderArgs = (n: number) => ({ order_id: `A${n}`, amount: 20 + (n % 400) });

export const lifecyclePolicy = (destinationUrl: string) => `
version: 1
agents:
  support: { tools: [hold_order, issue_refund], scopes: [orders:write] }
tools:
  hold_order:
    impact: reversible
    title: "Hold order \${args.order_id}"
    resource: "orders/\${args.order_id}"
    scopes: [orders:write]
    rules: [{ name: too-large, when: args.amount > 5000, then: deny }]
    verify: none
  issue_refund:
    impact: financial
    title: "Refund \${args.amount} on order \${args.order_id}"
    resource: "orders/\${args.order_id}"
    scopes: [orders:write]
    rules: [{ name: too-large, when: args.amount > 5000, then: deny }]
    limits: { budget: { sum: args.amount, max: 1000000000, per: 1d } }
    verify:
      http: { url: "${destinationUrl}/refunds/\${action.id}" }
      expect: [evidence.body.amount == args.amount]
`;

const SUCCEEDED = { outcome: "succeeded", result: { ok: true } };

export async function shortPath(agent: Caller, n: number): Promise<void> {
  const proposal = { key: `hold-${n}`, tool: "hold_order", args: orderArgs(n), claimId: `c${n}` };
  const { action } = await agent("actions", proposal);
  const reported = await agent(`actions/${action.id}/attempts/1/outcome`, SUCCEEDED);
  assert.equal(reported.action.state, "completed");
}

export async function fullPath(
  { agent, reviewer, destination }: { agent: Caller; reviewer: Caller; destination: Destination },
  n: number,
): Promise<void> {
  const call = { tool: "issue_refund", args: orderArgs(n) };
  const { id, digest } = (await agent("actions", { key: `refund-${n}`, ...call })).action;
  await reviewer(`actions/${id}/reviews`, { digest, decision: "approve" });
  await agent(`actions/${id}/attempts`, { claimId: `c${n}`, ...call });
  destination.apply(`/refunds/${id}`, call.args);
  await agent(`actions/${id}/attempts/1/outcome`, SUCCEEDED);
  assert.equal((await agent(`actions/${id}?wait=60`)).action.state, "verified");
}
