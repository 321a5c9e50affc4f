// What the shop knows. It lives in memory, and starts afresh with each demo.

export interface Order {
  id: string;
  customer: string;
  item: string;
  paid: number;
  refunded: number;
  status: "paid" | "packed" | "shipped" | "cancelled";
  address: string;
}

export interface Product {
  sku: string;
  name: string;
  price: number;
  sale_price: number | null;
  sale_ends_on: string | null;
  reserved: number;
}

export interface Receipt {
  at: Date;
  /** What changed, in words. */
  text: string;
  args: Record<string, unknown>;
  /** When the bank was first asked about it, if it is a transfer. */
  askedAt?: number;
}

export interface Refund {
  id: string;
  order_id: string;
  amount: number;
  created_at: string;
  /** The idempotency key of the request that made it, if that had one. */
  key: string | null;
}

export interface Books {
  /** The shop's own books, or those of the sample history. */
  of: "present" | "past";
  orders: Map<string, Order>;
  products: Map<string, Product>;
  /** By the id of the action that was granted. */
  receipts: Map<string, Receipt>;
  refunds: Refund[];
  /** Faults that happen once each, and are then removed. */
  mishaps: Set<string>;
  loyaltyIsDown: boolean;
  receiptsAreDown?: boolean;
  /** Whether the bank has settled the transfers that were waiting for it. */
  bankHasSettled: boolean;
  boxesOrdered: number;
  /** Frees the order that is stuck at the box supplier. */
  freeBoxOrder?: () => void;
}

const PRODUCTS: [sku: string, name: string, price: number][] = [
  ["GRINDER", "Burr grinder", 129],
  ["KETTLE", "Gooseneck kettle", 64],
  ["PRESS", "French press", 38],
  ["BEANS", "House blend, 1 kg", 24],
  ["LEVER", "Lever espresso machine", 890],
];

const STREETS = ["Alder Row", "Mill Lane", "Harbour Street", "Orchard Close", "Station Road"];

const FIRST_ORDERS: [sku: string, status: Order["status"]][] = [
  ["GRINDER", "shipped"],
  ["KETTLE", "shipped"],
  ["LEVER", "paid"],
  ["BEANS", "shipped"],
  ["PRESS", "packed"],
  ["PRESS", "shipped"],
  ["KETTLE", "packed"],
  ["LEVER", "packed"],
  ["GRINDER", "shipped"],
  ["BEANS", "shipped"],
  ["KETTLE", "shipped"],
  ["PRESS", "shipped"],
  ["BEANS", "shipped"],
  ["GRINDER", "shipped"],
  ["KETTLE", "cancelled"],
];

export function openBooks(of: Books["of"] = "present"): Books {
  const unsold = { sale_price: null, sale_ends_on: null, reserved: 0 };
  const books: Books = {
    of,
    orders: new Map(),
    products: new Map(PRODUCTS.map(([sku, name, price]) => [sku, { sku, name, price, ...unsold }])),
    receipts: new Map(),
    refunds: [],
    mishaps: new Set(["refund A1004", "label A1007", "courier A1008", "release BEANS", "boxes"]),
    loyaltyIsDown: true,
    bankHasSettled: false,
    boxesOrdered: 0,
  };
  for (const [sku, status] of of === "present" ? FIRST_ORDERS : []) placeOrder(books, sku, status);
  return books;
}

/** Orders are numbered from A1001, and those of the past say that they are samples. */
export function placeOrder(books: Books, sku: string, status: Order["status"]): Order {
  const { name, price } = find(books.products, sku);
  const n = books.orders.size + 1;
  const order = {
    id: books.of === "past" ? `SAMPLE-${100 + n}` : `A${1000 + n}`,
    customer: `${books.of === "past" ? "sample" : "customer"}${n}@example.com`,
    item: name,
    paid: price,
    refunded: 0,
    status,
    address: `${3 + n * 4} ${STREETS[n % STREETS.length]}`,
  };
  books.orders.set(order.id, order);
  return order;
}

export function listRefund(books: Books, made: Pick<Refund, "order_id" | "amount" | "key">): void {
  const id = `refund-${books.refunds.length + 1}`;
  books.refunds.push({ id, ...made, created_at: new Date().toISOString() });
}

export class ShopError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function find<T>(shelf: Map<string, T>, id: string): T {
  const found = shelf.get(id);
  if (!found) throw new ShopError(404, `The shop has no ${id}.`);
  return found;
}
