// The agents' tools: plain HTTP calls to the shop. The guards and the workers run the same ones.
import { z } from "zod";
import type { JsonObject } from "../contract/values/json";
import { NothingHappened, type Reader, type Tool } from "../sdk";
import { find } from "./shop/books";
import { OPERATIONS, PRINTER_JAMMED, NON_IDEMPOTENT_TOOL } from "./shop/operations";
import { INBOX, PAGES } from "./shop/outside";
import { GRANT_HEADER } from "./shop/shop";

export interface DemoTool {
  parameters: z.ZodObject;
  run: Tool<JsonObject, unknown>;
  signed?: boolean;
  /** Used only where the policy asks the executor for evidence. */
  verify?: Reader<JsonObject>;
}

export function shopTools(shopUrl: string): Record<string, DemoTool> {
  const get_order: DemoTool = {
    parameters: z.object({ order_id: z.string() }),
    run: async ({ order_id }, { signal }) =>
      replyOf(
        await fetch(`${shopUrl}/orders/${encodeURIComponent(order_id as string)}`, { signal }),
      ),
  };
  const get_ticket: DemoTool = {
    parameters: z.object({ id: z.string() }),
    run: ({ id }) => find(INBOX, id as string),
  };
  // No request leaves the machine: the demo's web has two pages.
  const read_page: DemoTool = {
    parameters: z.object({ url: z.string() }),
    run: ({ url }) => find(PAGES, url as string),
  };
  const write = (name: string, parameters: z.ZodObject): DemoTool => ({
    parameters,
    signed: true,
    async run(args, { grant = "", signal }) {
      const headers = { [GRANT_HEADER]: grant };
      const request = {
        method: "POST",
        headers,
        body: JSON.stringify(args),
        signal: name === NON_IDEMPOTENT_TOOL ? null : signal,
      };
      return replyOf(await fetch(`${shopUrl}/operations/${name}`, request));
    },
    verify: (_, { action, signal }) => fetch(`${shopUrl}/receipts/${action.id}`, { signal }),
  });
  const writes = Object.entries(OPERATIONS).map(
    ([name, { parameters }]) => [name, write(name, parameters)] as const,
  );
  return { get_order, get_ticket, read_page, ...Object.fromEntries(writes) };
}

async function replyOf(response: Response): Promise<unknown> {
  const { ok, status } = response;
  const body = (await response.json()) as { error?: string };
  if (ok) return body;
  // The printer's driver waits for ever and heeds no signal, so the gate loses this executor.
  if (status === PRINTER_JAMMED) return new Promise(() => {});
  // A 4xx is a refusal. After a 5xx, nobody knows what happened.
  if (status < 500) throw new NothingHappened(body.error, { retryable: status === 429 });
  throw new Error(body.error);
}

/** For the observer. No receipt yet is no news, and so no evidence. */
export const readMailLog =
  (shopUrl: string): Reader<JsonObject> =>
  async (_, { action, signal }) => {
    const response = await fetch(`${shopUrl}/mail-log/${action.id}`, { signal });
    const body: unknown = await response.json();
    return response.ok ? { status: response.status, body } : undefined;
  };
