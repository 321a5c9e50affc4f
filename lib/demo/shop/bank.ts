// The shop's bank. It accepts every transfer, and what becomes of one shows only later.
import { find, type Books } from "./books";

/**
 * For each order, the transfer's statuses and the second at which each begins. Time runs from the
 * first inquiry, so that a slow machine misses none. Other transfers stay pending until the visitor
 * settles them.
 */
const FATES: Record<string, [seconds: number, status: string][]> = {
  A1012: [[1, "declined"]],
  A1013: [
    [0, "settled"],
    [15, "returned"],
  ],
};

function transferOf(books: Books, actionId: string) {
  const { askedAt = Date.now(), args } = find(books.receipts, actionId);
  const order_id = String(args.order_id);
  const age = (Date.now() - askedAt) / 1000;
  const fate = FATES[order_id] ?? (books.bankHasSettled ? [[0, "settled"] as const] : []);
  const status = fate.findLast(([seconds]) => age >= seconds)?.[1] ?? "pending";
  return { order_id, amount: Number(args.amount), status };
}

export function askAboutTransfer(books: Books, actionId: string) {
  find(books.receipts, actionId).askedAt ??= Date.now();
  return transferOf(books, actionId);
}

export const transfersIn = (books: Books) =>
  [...books.receipts]
    .filter(([, { args }]) => "instant" in args)
    .map(([id]) => transferOf(books, id));
