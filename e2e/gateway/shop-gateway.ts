// The SDK tests' shop, with a gateway in front of it.
import { afterAll, beforeAll } from "vitest";
import { policyFor, useShop } from "../sdk/shop";
import { local, startGateway } from "./harness";

const program = (path) => (shop) => local(`${import.meta.dirname}/${path}`, shop.destination.url);
export const ODD = program("odd-server.js");
export const SHOP_2025 = program("../sdk/programs/mcp-server.js");
export const SHOP_2026 = program("../sdk/programs/mcp-server-2026.js");

/** A tool keeps its entry under the prefix `b_` too, and `limited` has two tools. */
const policy = (destination) =>
  policyFor(destination)
    .replace(
      "agents:",
      "retention: { actions: 1d }\nagents:\n  limited: { tools: [note, b_get_order] }",
    )
    .concat("  b_note: { impact: reversible, verify: none }\n  b_get_order: { impact: read }\n");

export function useGateway(serversOf, options = {}) {
  const shop = useShop(undefined, policy);
  beforeAll(async () => {
    shop.own = { url: shop.address.url, key: (await shop.server.gateway()).key };
    shop.key = (await shop.server.agent("support", "edge")).key;
    shop.servers = await serversOf(shop);
    shop.gateway = await startGateway(shop.own, shop.servers, options);
  });
  afterAll(() => shop.gateway.stop());
  return shop;
}

export const callOf = (name, args) => ({ name, arguments: args });
