// An unreliable destination that keeps its own ledger. It knows nothing of the gate.
import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "./dice";
import { createLedger } from "./ledger";
import { serveOnLoopback } from "./loopback";
import { createPayouts } from "./payouts";
import type { CampaignRecord, Effect, ToolRequest } from "./record";
import type { Task } from "./tasks";
import { POOL_HOLDS, WITHIN_MS, type Timing } from "./terms";

const CONDUCT = {
  books: 75,
  isBusy: 5,
  declines: 2,
  dropsRequest: 4,
  dropsReply: 4,
  booksLate: 5,
  /** The worst moment to land: just as the next attempt arrives. */
  booksAtRetry: 1,
  pretends: 2,
  booksWrongAmount: 2,
};
/** Before a `label`, someone else may have made the shelf as promised, or may change it at any time. */
const OUTSIDERS = { none: 6, madeItSo: 2, changesIt: 2 };
const FAILED_READS = 0.03;
/** For this share of the actions, a cache at first answers every read with an old 404. */
const CACHED = 0.1;
const LONGEST_CACHED_MS = 6 * WITHIN_MS;
const LATEST_LANDING_MS = 8 * WITHIN_MS;

export type Destination = Awaited<ReturnType<typeof startDestination>>;

export async function startDestination(
  dice: Dice,
  clockSteps: CampaignRecord["clockSteps"],
  { reserveMs }: Timing,
) {
  const requests: ToolRequest[] = [];
  const effects: Effect[] = [];
  const booked = new Map<string, Effect>();
  const voided = new Map<string, number>();
  const requestsFor = new Map<string, ToolRequest[]>();
  const bookedKeys = new Set<string>();
  const held = new Map<string, ToolRequest>();
  const readBack = new Set<string>();
  const voidedRequests = new Set<ToolRequest>();
  const soleAction = new Map<string, string>();
  const landings: Promise<unknown>[] = [];
  const drawn = new Map<number, number>();
  const shelves = new Map<number, { amount: number }>();
  const outsiders: CampaignRecord["outsiders"] = [];
  const firstHeard = new Map<string, { key: string; at: number }>();
  const payouts = createPayouts(dice);
  const ledger = createLedger(dice, clockSteps);
  let reads = 0;

  /** False if it refuses. Only `credit` honours the idempotency key. */
  function book(sent: ToolRequest, amount = sent.args.amount): boolean {
    const { id, tool, attempt, sentAt } = sent;
    const at = Date.now();
    // This is what makes `authoritative` true of `reserve`, however slow the machine.
    if (tool === "reserve" && at >= sentAt + reserveMs) return false;
    if (attempt <= (voided.get(id) ?? 0)) return false;
    if (voidedRequests.has(sent) || (soleAction.get(sent.key) ?? id) !== id) return false;
    if (tool === "credit" && booked.has(id)) return true;
    const booking = { ...sent, amount, at };
    const effect = tool === "payout" ? payouts.accept(booking) : booking;
    if (!effect) return true;
    effects.push(effect);
    ledger.book(effect);
    booked.set(id, effect);
    bookedKeys.add(sent.key);
    const { pool, shelf } = sent.args;
    if (pool !== undefined) drawn.set(pool, (drawn.get(pool) ?? 0) + amount);
    if (shelf !== undefined) shelves.set(shelf, effect);
    return true;
  }

  function receive(sent: ToolRequest, response: ServerResponse): unknown {
    const name = `${sent.key} ${sent.attempt}`;
    const answer = (status: number) => response.writeHead(status).end();
    requests.push(sent);
    requestsFor.set(sent.key, [...(requestsFor.get(sent.key) ?? []), sent]);
    const earlier = held.get(sent.id);
    if (earlier && held.delete(sent.id)) book(earlier);
    if (!firstHeard.has(sent.id)) firstHeard.set(sent.id, { key: sent.key, at: Date.now() });
    switch (dice.pick(`conduct ${name}`, CONDUCT)) {
      case "books":
        return answer(book(sent) ? 200 : 503);
      case "booksWrongAmount":
        return answer(book(sent, sent.args.amount - 1) ? 200 : 503);
      case "pretends":
        return answer(200);
      case "isBusy":
        return answer(503);
      case "declines":
        return answer(422);
      case "dropsRequest":
        return response.destroy();
      case "dropsReply":
        book(sent);
        return response.destroy();
      case "booksAtRetry":
        held.set(sent.id, sent);
        return response.destroy();
      case "booksLate": {
        const latest = sent.tool === "reserve" ? reserveMs : LATEST_LANDING_MS;
        landings.push(sleep(dice.below(`landing ${name}`, latest)).then(() => book(sent)));
        return response.destroy();
      }
    }
  }

  const cachedFor = (key: string) =>
    dice.roll(`cached ${key}`) < CACHED ? dice.below(`cache's time ${key}`, LONGEST_CACHED_MS) : 0;

  function show(path: string, response: ServerResponse): unknown {
    const answer = (status: number, body: object, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));
    if (dice.roll(`read ${reads++}`) < FAILED_READS) return answer(500, {});
    if (path.startsWith("ledger?")) {
      const page = ledger.page(new URLSearchParams(path.split("?")[1]));
      if (page) return answer(200, page);
      return reads % 2 === 0 ? answer(503, {}) : response.writeHead(200).end('{"data": [');
    }
    const [kind, n = "", after = 0] = path.split(/\/|\?after=/);
    if (kind === "payouts") return answer(200, payouts.page(n, Number(after)));
    if (kind === "pools") return answer(200, { left: POOL_HOLDS - (drawn.get(Number(n)) ?? 0) });
    const heard = firstHeard.get(path);
    if (heard) readBack.add(heard.key);
    if (heard && Date.now() < heard.at + cachedFor(heard.key))
      return answer(404, {}, { age: "50" });
    const effect = kind === "shelves" ? shelves.get(Number(n)) : booked.get(path);
    return answer(effect ? 200 : 404, { amount: effect?.amount });
  }

  const server = await serveOnLoopback(async (request, response) =>
    request.method === "GET"
      ? show(request.url?.slice(1) ?? "", response)
      : receive((await json(request)) as ToolRequest, response),
  );
  return {
    ...server,
    requests,
    effects,
    outsiders,
    ledger,
    /** The keys of the calls that the gate has looked for. */
    readBack,
    meetOutsiders({ key, args: { shelf, amount } }: Task): void {
      ledger.meetOutsider(key);
      if (shelf === undefined) return;
      const put = (amount: number) => {
        outsiders.push({ shelf, amount, at: Date.now() });
        shelves.set(shelf, { amount });
      };
      const deed = dice.pick(`outsider ${key}`, OUTSIDERS);
      if (deed === "madeItSo") put(amount);
      if (deed === "changesIt")
        landings.push(
          sleep(dice.below(`outsider's time ${key}`, 2 * WITHIN_MS)).then(() => put(-1)),
        );
    },
    landed: () => Promise.all(landings),
    /** What a careful person does before resolving: stops the attempts so far from landing, then looks. */
    voidAndLook(id: string, attempts: number): boolean {
      voided.set(id, Math.max(attempts, voided.get(id) ?? 0));
      return booked.has(id);
    },
    /** After a restore the gate may not know the call's attempts, or the id that it had. */
    voidForgottenAndLook(key: string, id: string): boolean {
      for (const sent of requestsFor.get(key) ?? []) voidedRequests.add(sent);
      soleAction.set(key, id);
      return bookedKeys.has(key);
    },
  };
}
