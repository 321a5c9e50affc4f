// New tickets, about orders that customers place while the demo runs.
import { placeOrder, type Books } from "../shop/books";
import { call, lookUp, reply, type Scene } from "./scene";

interface Complaint {
  sku: string;
  name: string;
  amount: number;
  why: string;
}

const SMALL: [Complaint, ...Complaint[]] = [
  {
    sku: "BEANS",
    name: "Wrong grind",
    amount: 12,
    why: "One of two bags was ground for espresso.",
  },
  {
    sku: "PRESS",
    name: "Discount code missed",
    amount: 4,
    why: "The code was valid when they paid.",
  },
  { sku: "KETTLE", name: "Dented lid", amount: 15, why: "It is cosmetic, and they will keep it." },
];

const LARGE: Complaint = {
  sku: "PRESS",
  name: "Press arrived in pieces",
  amount: 38,
  why: "The glass broke in transit, and the customer does not want a replacement.",
};

/** Every fourth needs a person, if there is room among the approvals. */
export function newTicket(books: Books, n: number, roomForApproval: boolean): Scene {
  const large = roomForApproval && n % 4 === 0;
  const { sku, name, amount, why } = large ? LARGE : (SMALL[n % SMALL.length] ?? SMALL[0]);
  const { id, customer } = placeOrder(books, sku, "shipped");
  const confirmation = reply(customer, name, `We have refunded $${amount} on order ${id}.`);
  return {
    agent: "support",
    task: `ticket-${800 + n}`,
    name,
    request: `${name}: order ${id}.`,
    onBehalfOf: customer,
    calls: [
      lookUp(id),
      call("issue_refund", { order_id: id, amount }, why),
      ...(large ? [] : [confirmation]),
    ],
    answer: "I am sorry about that. I have asked for a refund.",
  };
}
