import { finished } from "node:stream";
import type { HttpBindings } from "@hono/node-server";
import { getConnInfo } from "@hono/node-server/conninfo";
import { Hono, type Context as HonoContext } from "hono";
import { z } from "zod";
import { AGENT_KEY_HEADER } from "../../contract/http/gateway";
import { nameSchema } from "../../contract/values/names";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import type { Caller } from "../../contract/people/roles";
import type { createAccess } from "../access/access";
import { catchUpIfPossible } from "../actions/projections/catch-up.store";
import type { Sight } from "../db/sight";
import { StoreError } from "../db/store-error";
import { UnknownCommit } from "../db/unknown-commit";
import { metricsRoute } from "./metrics.routes";
import { refuseUnusable } from "../policy/usable";
import { sightOf } from "../policy/visibility";
import { refuseSuspended } from "../restores/restores";
import { DEFAULT_MAX_BODY_BYTES, parse, readBody } from "../routing/input";
import { problemResponse } from "../routing/problem";
import type { Route } from "../routing/route";
import { onceASecond } from "../runtime/log";
import { giveWay } from "../runtime/turns";
import type { Services } from "../services";
import { answerEarly } from "./early-answer";
import { asksToWait, Load, Overload } from "./load";
import { openApiDocument } from "./openapi";
import { refuseCaller } from "./permission";
import { ROUTES } from "./routes";
import { remembering } from "./sends";
import { UnderWay } from "./under-way";

type Access = Awaited<ReturnType<typeof createAccess>>;
type Exchange = HonoContext<{ Bindings: HttpBindings }, string>;

interface Admitted {
  caller: Caller | null;
  sight: Sight;
}

/** The headers that decide whether a caller is let in. */
const CREDENTIALS = ["authorization", AGENT_KEY_HEADER.toLowerCase(), "cookie", "origin"];

/** An abort that is given no reason makes an exception, with its stack, each time. */
const ENDED = new Error("The wait has ended.");

const paramsSchema = z.record(z.string(), nameSchema);

export function createApp(services: Services, access: Access) {
  const { log, metrics } = services;
  const app = new Hono<{ Bindings: HttpBindings }>();
  const load = new Load();
  const underWay = new UnderWay(services);
  const faultToRefusal = createFaultHandler(services);

  async function admit(route: Route<Services>, request: Request): Promise<Admitted | Refusal> {
    const caller = route.who.includes("anyone") ? null : await access.identify(request);
    if (isRefusal(caller)) return caller;
    const refusal =
      caller && (refuseCaller(route, caller) ?? (await refuseUnusable(services, caller)));
    if (refusal) return refusal;
    // Monitoring must not go blind while the store is halted.
    const suspended = caller && route !== metricsRoute && (await refuseSuspended(services, caller));
    return suspended || { caller, sight: await sightOf(services.store.prepared, caller) };
  }

  async function answer(route: Route<Services>, c: Exchange): Promise<object> {
    const request = c.req.raw;
    const admitted = await admit(route, request);
    if (isRefusal(admitted)) return admitted;
    const { caller } = admitted;
    if (!caller) return handle(route, c, admitted, request);
    return load.carry(caller, route, c, async (metered, waited) => {
      const now = waited ? await admit(route, request) : admitted;
      if (isRefusal(now)) return now;
      const run = () => handleWatched(route, c, now, metered);
      const refusalFor = (error: unknown) => faultToRefusal(error, c);
      return caller.kind === "person"
        ? remembering(services, caller.person, request, { run, refusalFor })
        : run();
    });
  }

  /** A wait, an upload and a download last only as long as the right that they began with. */
  async function handleWatched(
    route: Route<Services>,
    c: Exchange,
    admitted: Admitted,
    request: Request,
  ): Promise<object> {
    const { incoming, outgoing } = c.env;
    const admitAgain = () => admit(route, c.req.raw);
    const held = asksToWait(c.req) ? new AbortController() : null;
    let downloading = false;
    const unwatch = underWay.watch({
      bearer: () =>
        JSON.stringify([
          route.method,
          route.path,
          ...CREDENTIALS.map((it) => incoming.headers[it]),
        ]),
      sight: admitted.sight,
      admitAgain,
      end: () => (downloading || !incoming.complete ? outgoing.destroy() : held?.abort(ENDED)),
    });
    finished(outgoing, () => {
      unwatch();
      held?.abort(ENDED);
    });

    const result = await handle(route, c, admitted, request, held?.signal);
    // The event stream goes on with another sight, and ends itself.
    downloading =
      result instanceof Response && result.headers.get("content-type") !== "text/event-stream";
    if (!held || result instanceof Response) return result;
    const now = await admitAgain();
    if (isRefusal(now)) return now;
    held.abort(ENDED);
    return now.sight.equals(admitted.sight) ? result : handle(route, c, now, request, held.signal);
  }

  async function handle(
    route: Route<Services>,
    c: Exchange,
    { caller, sight }: Admitted,
    request: Request,
    waitEnds?: AbortSignal,
  ) {
    const params = parse(paramsSchema, c.req.param());
    if (isRefusal(params)) return params;
    // Lists and figures show people what they have just done.
    const isList = route.method === "get" && !route.path.includes(":");
    if (isList && (caller?.kind === "person" || caller?.kind === "token"))
      await catchUpIfPossible(services);
    const query = route.query && parse(route.query, c.req.query());
    if (isRefusal(query)) return query;
    const body = route.body && (await readBody(request, route.body, route.maxBodyBytes));
    if (isRefusal(body)) return body;
    if (Number(c.env.incoming.headers["content-length"]) > DEFAULT_MAX_BODY_BYTES) await giveWay();

    const input = { params: params.value, query: query?.value, body: body?.value };
    async function sightNow() {
      const now = await admit(route, request);
      return isRefusal(now) ? null : now.sight;
    }
    const run = () =>
      route.handle({ services, caller, sight, request, waitEnds, sightNow, ...input });
    return !caller && route.body ? load.carryUnknown(run) : run();
  }

  /** Counts and logs an answer under its route's pattern: a path or a query can hold a secret. */
  const observed =
    (route: string, respond: (c: Exchange) => Promise<Response> | Response) =>
    async (c: Exchange): Promise<Response> => {
      const startedAt = performance.now();
      let response: Response;
      try {
        response = await respond(c);
      } catch (error) {
        response = problemResponse(faultToRefusal(error, c));
      }
      const { status } = response;
      const ms = performance.now() - startedAt;
      metrics.countRequest(route, status, asksToWait(c.req) ? null : ms);
      log.debug({ route, status, ms: Math.round(ms) }, "answered");
      return status < 400 || c.env.incoming.complete ? response : answerEarly(response, c.env);
    };

  for (const route of ROUTES) {
    const respond = async (c: Exchange) => {
      const result = await answer(route, c).catch((error: unknown) => faultToRefusal(error, c));
      if (result instanceof Response) return result;
      if (!isRefusal(result)) return c.json(result);
      return route.refusal?.(result, c.req.raw) ?? problemResponse(result);
    };
    const name = `${route.method.toUpperCase()} ${route.path}`;
    app.on(route.method, route.path, observed(name, respond));
  }

  const describe = (c: Exchange) => c.json(openApiDocument(ROUTES, services.publicUrl));
  const signIn = (c: Exchange) => access.handleAuth(c.req.raw, getConnInfo(c).remote.address ?? "");
  const notFound = ({ req }: Exchange) =>
    problemResponse(refuse("not_found", `There is no route ${req.method} ${req.path}.`));
  app.get("/api/v1/openapi.json", observed("GET /api/v1/openapi.json", describe));
  app.all("/api/auth/*", observed("/api/auth/*", signIn));
  app.notFound(observed("unknown", notFound));
  return app;
}

function createFaultHandler({ log, health }: Services) {
  const logOverload = onceASecond(({ caller, message }: Overload) =>
    log.warn(
      caller.kind === "person"
        ? { personId: caller.person.id }
        : { [caller.kind]: caller.name, keyId: caller.keyId },
      message,
    ),
  );
  const logStoreError = onceASecond((err: StoreError) => log.error({ err }, "the store failed"));

  return (err: unknown, c: Exchange): Refusal => {
    if (err instanceof Overload) {
      logOverload(err);
      return refuse("unavailable", `${err.message} Try again when some have been answered.`);
    }
    // better-auth wraps what the store throws.
    const storeError = [err, (err as Error).cause].find((fault) => fault instanceof StoreError);
    if (storeError) {
      logStoreError(storeError);
      health.noteFault();
      return refuse(
        "unavailable",
        storeError instanceof UnknownCommit
          ? "The store did not confirm the commit, so it is not known whether this was done. Read again, or repeat it with the same key or claimId."
          : "The store is unavailable, so nothing is acknowledged. Try again.",
      );
    }
    if (c.env.incoming.readableAborted) return refuse("invalid_request", "The body was cut short.");
    log.error({ err }, "a request failed");
    return refuse("internal", "The server met a fault, which is in its log.");
  };
}
