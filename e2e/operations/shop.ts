// The policy and the calls that the tests of operations share.
import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import type { Client } from "../support/client";

export const POLICY = `
version: 1
agents:
  support: { tools: ["*"] }
  billing: { tools: ["*"] }
tools:
  add_note: { impact: reversible, title: "\${args.text}", verify: none }
  refund: { impact: financial, verify: none }
`;

export const propose = (agent: Client, tool: string, args: object = {}, extra: object = {}) =>
  agent.post("actions", { key: randomUUID(), tool, args: { n: randomUUID(), ...args }, ...extra });

export const claimNote = (agent: Client, args: object = {}) =>
  propose(agent, "add_note", { text: "A note", ...args }, { claimId: randomUUID() });

export const report = (agent: Client, id: string, result?: unknown) =>
  agent.post(`actions/${id}/attempts/1/outcome`, { outcome: "succeeded", result });

/** Takes a note from proposal to `completed`, and returns its id. */
export async function completeNote(agent: Client, args?: object): Promise<string> {
  const { id } = (await claimNote(agent, args)).body.action;
  const { body, text } = await report(agent, id);
  if (body.action?.state !== "completed") throw new Error(`The note was not completed: ${text}`);
  return id;
}

/** Has several clients repeat a step, until the function that it returns is called. */
export function keepBusy(clients: number, step: () => Promise<unknown>): () => Promise<unknown> {
  let busy = true;
  const loops = Array.from({ length: clients }, async () => {
    while (busy) await step();
  });
  async function stop(): Promise<void> {
    busy = false;
    await Promise.all(loops);
  }
  onTestFinished(stop);
  return stop;
}
