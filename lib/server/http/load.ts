// What each key and person has under way on this server, so that one runaway leaves room for the rest.
import type { ServerResponse } from "node:http";
import { setImmediate as yieldToOthers, setTimeout as sleep } from "node:timers/promises";
import type { HonoRequest } from "hono";
import { LIMITS } from "../../contract/http/limits";
import type { Caller } from "../../contract/people/roles";
import type { Turn } from "../db/prepared-sqlite";
import { atMost } from "../db/turns";
import { DEFAULT_MAX_BODY_BYTES } from "../routing/input";
import type { Route } from "../routing/route";
import { isStreamed } from "../routing/streamed";
import { limitUnread } from "./unread";

/** The kinds are counted apart, so that an agent's waits and spans never crowd out its own reports. */
export const LOAD_LIMITS = {
  requests: { count: 1024, bytes: 16 * 2 ** 20 },
  waits: { count: 4096, bytes: 0 },
  traces: { count: 256, bytes: LIMITS.traceBatchBytes },
  streams: { count: 32, bytes: 0 },
} as const;

/** A caller's reads begin two at a time, and its large bodies one. A slow one holds back the next this long. */
const LONGEST_TURN_MS = 250;
const newUse = () => ({ count: 0, bytes: 0, reads: atMost(2), bodies: atMost(1) });

type Kind = keyof typeof LOAD_LIMITS;

/** An exception, unlike other refusals, because it has to break off a body that is being read. */
export class Overload extends Error {
  constructor(
    readonly caller: Caller,
    excess: string,
  ) {
    super(`This caller has too much under way: the limit is ${excess} at once.`);
  }
}

export const asksToWait = (request: HonoRequest<string>): boolean =>
  request.method === "GET" && Number(request.query("wait")) > 0;

const idOf = (caller: Caller) => (caller.kind === "person" ? caller.person.id : caller.keyId);

export class Load {
  private readonly uses = new Map<string, ReturnType<typeof newUse>>();
  private readonly unknown = atMost(2);

  /** Counts a request against its caller while `work` runs, which is told if it had to wait for its turn. */
  async carry<T>(
    caller: Caller,
    route: Route,
    { req, env }: { req: HonoRequest<string>; env: { outgoing: ServerResponse } },
    work: (request: Request, waited: boolean) => Promise<T>,
  ): Promise<T> {
    const kind = kindOf(route, req);
    const use = this.enter(kind, caller);
    limitUnread(idOf(caller), env.outgoing);
    let held = 0;
    let answered = false;
    function hold(bytes: number): void {
      if (answered || bytes === 0) return;
      // A body that is alone is held only to its route's limit.
      if (use.bytes > held && use.bytes + bytes > LOAD_LIMITS[kind].bytes)
        throw new Overload(caller, `${LOAD_LIMITS[kind].bytes} bytes of ${kind}`);
      use.bytes += bytes;
      held += bytes;
    }

    try {
      const declared = declaredBytes(route, kind, req);
      hold(declared ?? 0);
      const request = declared === null ? metered(req.raw, hold) : req.raw;
      const isCostly =
        held > DEFAULT_MAX_BODY_BYTES || (route.method === "get" && !asksToWait(req));
      const answer = await (isCostly && kind === "requests"
        ? paced(held > 0 ? use.bodies : use.reads, async (waited) => {
            // Its client left before its turn came.
            if (waited && env.outgoing.closed)
              throw new Overload(caller, "2 reads or 1 large body");
            return work(request, waited);
          })
        : work(request, false));
      if (isStreamed(answer) && !env.outgoing.closed) {
        const streams = this.enter("streams", caller);
        env.outgoing.once("close", () => (streams.count -= 1));
      }
      return answer;
    } finally {
      answered = true;
      use.count -= 1;
      use.bytes -= held;
    }
  }

  /** Whoever has no key is one caller. The body has been read, so a slow one holds back no other. */
  carryUnknown<T>(work: () => T | Promise<T>): Promise<T> {
    return paced(this.unknown, async () => work());
  }

  private enter(kind: Kind, caller: Caller) {
    const name = `${kind} ${idOf(caller)}`;
    const use = this.uses.get(name) ?? newUse();
    this.uses.set(name, use);
    if (use.count >= LOAD_LIMITS[kind].count) throw new Overload(caller, `${use.count} ${kind}`);
    use.count += 1;
    return use;
  }
}

function paced<T>(turn: Turn, work: (waited: boolean) => Promise<T>): Promise<T> {
  return new Promise((resolve) => {
    let waited = false;
    void turn(async () => {
      const working = work(waited);
      resolve(working);
      await Promise.race([
        Promise.allSettled([working]),
        sleep(LONGEST_TURN_MS, null, { ref: false }),
      ]);
      await yieldToOthers();
    });
    waited = true;
  });
}

function kindOf({ path }: Route, request: HonoRequest<string>): Kind {
  if (path.startsWith("/v1/traces")) return "traces";
  return path === "/api/v1/actions/:id" && asksToWait(request) ? "waits" : "requests";
}

/** Null for a chunked body. One that is too large for its route is refused unread, and so weighs nothing. */
function declaredBytes(route: Route, kind: Kind, request: HonoRequest<string>): number | null {
  if (route.method === "get") return 0;
  const length = request.header("content-length");
  if (length === undefined) return null;
  const max =
    kind === "traces" ? LIMITS.traceBatchBytes : (route.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES);
  return Number(length) > max ? 0 : Number(length);
}

function metered(request: Request, hold: (bytes: number) => void): Request {
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      hold(chunk.length);
      stream.enqueue(chunk);
    },
  });
  // Cancelling would close the connection before the refusal was sent.
  const body = request.body?.pipeThrough(meter, { preventCancel: true });
  const { url, method, headers, signal } = request;
  return new Request(url, { method, headers, signal, body, duplex: "half" } as RequestInit);
}
