// An unreliable destination that keeps its own ledger. It knows nothing of the gate.
import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "./dice";
import { serveOnLoopback } from "./loopback";
import type { Delivery, Effect } from "./record";
import { WITHIN_MS } from "./terms";

const CONDUCT = {
  books: 76,
  isBusy: 5,
  declines: 2,
  dropsRequest: 4,
  dropsReply: 4,
  booksLate: 5,
  pretends: 2,
  booksWrongAmount: 2,
};
const FAILED_READS = 0.03;
const LATEST_LANDING_MS = 8 * WITHIN_MS;

export type Destination = Awaited<ReturnType<typeof startDestination>>;

export async function startDestination(dice: Dice, oftenLate: boolean) {
  const conduct = oftenLate ? { ...CONDUCT, booksLate: CONDUCT.books } : CONDUCT;
  const deliveries: Delivery[] = [];
  const effects: Effect[] = [];
  const booked = new Map<string, Effect>();
  const voided = new Map<string, number>();
  const landings: Promise<unknown>[] = [];
  let reads = 0;

  /** False if it refuses. Only `credit` honours the idempotency key. */
  function book(delivery: Delivery, amount = delivery.args.amount): boolean {
    const { id, tool, attempt, sentAt } = delivery;
    const at = Date.now();
    // This is what makes `authoritative` true of `reserve`, however slow the machine.
    if (tool === "reserve" && at >= sentAt + WITHIN_MS) return false;
    if (attempt <= (voided.get(id) ?? 0)) return false;
    if (tool === "credit" && booked.has(id)) return true;
    const effect = { ...delivery, amount, at };
    effects.push(effect);
    booked.set(id, effect);
    return true;
  }

  function receive(delivery: Delivery, response: ServerResponse): unknown {
    const name = `${delivery.key} ${delivery.attempt}`;
    const answer = (status: number) => response.writeHead(status).end();
    deliveries.push(delivery);
    switch (dice.pick(`conduct ${name}`, conduct)) {
      case "books":
        return answer(book(delivery) ? 200 : 503);
      case "booksWrongAmount":
        return answer(book(delivery, delivery.args.amount - 1) ? 200 : 503);
      case "pretends":
        return answer(200);
      case "isBusy":
        return answer(503);
      case "declines":
        return answer(422);
      case "dropsRequest":
        return response.destroy();
      case "dropsReply":
        book(delivery);
        return response.destroy();
      case "booksLate": {
        const latest = delivery.tool === "reserve" ? WITHIN_MS : LATEST_LANDING_MS;
        landings.push(sleep(dice.below(`landing ${name}`, latest)).then(() => book(delivery)));
        return response.destroy();
      }
    }
  }

  function show(id: string, response: ServerResponse): unknown {
    if (dice.roll(`read ${reads++}`) < FAILED_READS) return response.writeHead(500).end();
    const effect = booked.get(id);
    response.writeHead(effect ? 200 : 404, { "content-type": "application/json" });
    return response.end(JSON.stringify({ amount: effect?.amount }));
  }

  const server = await serveOnLoopback(async (request, response) =>
    request.method === "GET"
      ? show(request.url?.slice(1) ?? "", response)
      : receive((await json(request)) as Delivery, response),
  );
  return {
    ...server,
    deliveries,
    effects,
    landed: () => Promise.all(landings),
    /** What a careful person does before resolving: stops the attempts so far from landing, then looks. */
    voidAndLook(id: string, attempts: number): boolean {
      voided.set(id, Math.max(attempts, voided.get(id) ?? 0));
      return booked.has(id);
    },
  };
}
