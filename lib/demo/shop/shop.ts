import { Hono } from "hono";
import { z } from "zod";
import { verifyGrant } from "../../sdk";
import { serveOnLoopback } from "../loopback";
import { askAboutTransfer } from "./bank";
import { find, listRefund, openBooks, placeOrder, ShopError, type Books } from "./books";
import { OPERATIONS, NON_IDEMPOTENT_TOOL } from "./operations";
import { shopPage } from "./page";

export const GRANT_HEADER = "countersign-grant";

interface Call {
  tool: string;
  args: Record<string, unknown>;
}

export type Shop = Awaited<ReturnType<typeof startShop>>;

/** Anyone on this machine may read the shop. Changing it takes a grant signed by the gate that it trusts. */
export async function startShop() {
  const [books, past] = [openBooks(), openBooks("past")];
  const gate = { url: "", consoleUrl: "" };
  const booksOf = (shelf: "orders" | "receipts", id: string) =>
    past[shelf].has(id) ? past : books;
  function receipt(id: string) {
    const { receipts, receiptsAreDown } = booksOf("receipts", id);
    if (receiptsAreDown) throw new ShopError(503, "Receipts cannot be read just now.");
    return find(receipts, id).args;
  }

  // A grant can be shown twice while it lasts, and a retry bears a new one for the same action.
  const taken = new Map<string, Promise<void>>();
  function carryOutOnce(actionId: string, call: Call): Promise<void> {
    if (call.tool === NON_IDEMPOTENT_TOOL) return carryOut(books, actionId, call);
    const work = taken.get(actionId) ?? carryOut(books, actionId, call);
    taken.set(actionId, work);
    work.catch(() => taken.delete(actionId));
    return work;
  }

  const app = new Hono()
    .get("/", (c) => c.html(shopPage(books, gate.consoleUrl)))
    .get("/orders/:id", (c) =>
      c.json(find(booksOf("orders", c.req.param("id")).orders, c.req.param("id"))),
    )
    .get("/products/:sku", (c) => c.json(find(books.products, c.req.param("sku"))))
    .get("/boxes", (c) => c.json({ ordered: books.boxesOrdered }))
    .get("/receipts/:id", (c) => c.json(receipt(c.req.param("id"))))
    .get("/loyalty/:id", (c) => {
      if (books.loyaltyIsDown) throw new ShopError(503, "The loyalty ledger is down.");
      return c.json(receipt(c.req.param("id")));
    })
    .post("/loyalty/repair", (c) => {
      books.loyaltyIsDown = false;
      return c.redirect("/", 303);
    })
    .get("/refunds", (c) => {
      const since = Date.parse(c.req.query("since") ?? "");
      return c.json(books.refunds.filter(({ created_at }) => !(Date.parse(created_at) < since)));
    })
    .post("/refunds/round-the-gate", (c) => {
      const order = placeOrder(books, "LEVER", "shipped");
      order.refunded = order.paid;
      listRefund(books, { order_id: order.id, amount: order.paid, key: null });
      return c.redirect("/", 303);
    })
    .get("/transfers/:id", (c) => c.json(askAboutTransfer(books, c.req.param("id"))))
    .post("/transfers/settle", (c) => {
      books.bankHasSettled = true;
      return c.redirect("/", 303);
    })
    .get("/mail-log/:id", (c) => {
      const { to } = receipt(c.req.param("id"));
      // No other domain ever sends a delivery receipt.
      if (!String(to).endsWith("@example.com")) throw new ShopError(404, "No receipt yet.");
      return c.json({ delivered_to: to });
    })
    .post("/operations/:tool", async (c) => {
      const call = { tool: c.req.param("tool"), args: await c.req.json<Call["args"]>() };
      const check = await verifyGrant(c.req.header(GRANT_HEADER), { ...call, url: gate.url });
      if (!check.ok) throw new ShopError(403, check.message);
      await carryOutOnce(check.claims.sub, call);
      return c.json({ ok: true });
    })
    .onError((error) => {
      if (error instanceof z.ZodError) return failure(400, z.prettifyError(error));
      return failure(error instanceof ShopError ? error.status : 500, error.message);
    });

  const trust = (url: string, consoleUrl = url) => void Object.assign(gate, { url, consoleUrl });
  return { ...(await serveOnLoopback(app)), books, past, trust };
}

const failure = (status: number, error: string) => Response.json({ error }, { status });

export async function carryOut(
  books: Books,
  actionId: string,
  { tool, args }: Call,
): Promise<void> {
  const operation = OPERATIONS[tool];
  if (!operation) throw new ShopError(404, `The shop cannot ${tool}.`);
  const text = await operation.apply(books, args);
  if (tool === "issue_refund")
    listRefund(books, {
      order_id: String(args.order_id),
      amount: Number(args.amount),
      key: actionId,
    });
  if (text !== null) books.receipts.set(actionId, { at: new Date(), text, args });
}
