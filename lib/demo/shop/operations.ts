// Everything that changes the shop, with the faults that give the gate something to catch.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { find, ShopError, type Books } from "./books";

export const PRINTER_JAMMED = 423;
/**
 * The one tool that can take effect twice: its supplier ignores idempotency keys, and its client
 * ignores time-outs.
 */
export const NON_IDEMPOTENT_TOOL = "order_boxes";
const FEED_UPLOAD_MS = 150_000;

interface Operation {
  parameters: z.ZodObject;
  /** Answers with what changed, in words, or null if nothing did. */
  apply(books: Books, args: unknown): string | null | Promise<string>;
}

function operation<Shape extends z.ZodRawShape>(
  shape: Shape,
  apply: (books: Books, args: z.infer<z.ZodObject<Shape>>) => ReturnType<Operation["apply"]>,
): Operation {
  const parameters = z.object(shape);
  return { parameters, apply: (books, args) => apply(books, parameters.parse(args)) };
}

function strikeOnce({ mishaps }: Books, mishap: string, status: number, message: string): void {
  if (mishaps.delete(mishap)) throw new ShopError(status, message);
}

const text = z.string();
const amount = z.number().positive();
const stock = { sku: text, quantity: z.int().positive() };

export const OPERATIONS: Record<string, Operation> = {
  issue_refund: operation({ order_id: text, amount }, (books, { order_id, amount }) => {
    strikeOnce(books, `refund ${order_id}`, 429, "The card network is busy.");
    const order = find(books.orders, order_id);
    if (order.refunded + amount > order.paid) throw new ShopError(409, "More than was paid.");
    order.refunded += amount;
    return `Refunded $${amount} on order ${order_id}`;
  }),

  refund_by_transfer: operation(
    { order_id: text, amount, instant: z.boolean() },
    ({ orders }, { order_id, amount }) =>
      `Asked the bank to send $${amount} for order ${find(orders, order_id).id}`,
  ),

  cancel_order: operation({ order_id: text }, ({ orders }, { order_id }) => {
    find(orders, order_id).status = "cancelled";
    return `Cancelled order ${order_id}`;
  }),

  change_address: operation({ order_id: text, address: text }, ({ orders }, args) => {
    const order = find(orders, args.order_id);
    // A silent failure: a packed order keeps its address, and the caller is told that all is well.
    if (order.status === "packed") return null;
    order.address = args.address;
    return `Redirected order ${order.id} to ${args.address}`;
  }),

  award_points: operation(
    { customer: text, points: z.int().positive() },
    (_, { customer, points }) => `Gave ${customer} ${points} loyalty points`,
  ),

  issue_gift_card: operation(
    { customer: text, amount },
    (_, { customer, amount }) => `Issued ${customer} a gift card for $${amount}`,
  ),

  send_email: operation(
    { to: text, subject: text, body: text, html: text.optional() },
    (_, { to, subject }) => `Queued “${subject}” for ${to}`,
  ),

  export_customers: operation({ to: text }, (_, { to }) => `Sent the customer list to ${to}`),

  start_sale: operation({ sku: text, price: amount, ends_on: text }, ({ products }, args) => {
    const product = find(products, args.sku);
    product.sale_price = args.price;
    // A partial effect: the dearest listing drops the end date, so its sale would run for ever.
    product.sale_ends_on = product.sku === "LEVER" ? null : args.ends_on;
    return `Cut the price of ${product.sku} to $${args.price}`;
  }),

  end_sale: operation({ sku: text }, ({ products }, { sku }) => {
    Object.assign(find(products, sku), { sale_price: null, sale_ends_on: null });
    return `Put ${sku} back to its list price`;
  }),

  publish_feed: operation({ edition: z.int() }, async (_, { edition }) => {
    await sleep(FEED_UPLOAD_MS, undefined, { ref: false });
    return `Published edition ${edition} of the marketplace feed`;
  }),

  reserve_stock: operation({ ...stock, customer: text }, ({ products }, args) => {
    find(products, args.sku).reserved += args.quantity;
    return `Reserved ${args.quantity} of ${args.sku} for ${args.customer}`;
  }),

  release_stock: operation(stock, (books, { sku, quantity }) => {
    strikeOnce(books, `release ${sku}`, 409, "The stock is locked while it is being counted.");
    find(books.products, sku).reserved -= quantity;
    return `Released ${quantity} of ${sku}`;
  }),

  print_label: operation({ order_id: text }, (books, { order_id }) => {
    strikeOnce(books, `label ${order_id}`, PRINTER_JAMMED, "The printer has jammed.");
    return `Printed the label for order ${order_id}`;
  }),

  book_courier: operation({ order_id: text }, (books, { order_id }) => {
    strikeOnce(books, `courier ${order_id}`, 504, "The courier's booking service timed out.");
    return `Booked a courier for order ${order_id}`;
  }),

  // The first order sticks in the supplier's queue until another pushes it through.
  order_boxes: operation({ quantity: stock.quantity }, async (books, { quantity }) => {
    if (books.mishaps.delete("boxes"))
      await new Promise<void>((free) => (books.freeBoxOrder = free));
    else books.freeBoxOrder?.();
    books.boxesOrdered += quantity;
    return `Ordered ${quantity} shipping boxes, ${books.boxesOrdered} in all`;
  }),

  reorder_stock: operation(
    stock,
    (_, { sku, quantity }) => `Asked the supplier for ${quantity} more of ${sku}`,
  ),
};
