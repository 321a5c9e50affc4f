import { getConnInfo } from "@hono/node-server/conninfo";
import { Hono, type Context as HonoContext } from "hono";
import { z } from "zod";
import { nameSchema } from "../contract/names";
import { isRefusal, refuse, type Refusal } from "../contract/problem";
import { hasRole, type Caller } from "../contract/roles";
import type { Services } from "../service/services";
import { StoreError } from "../store/store-error";
import type { createAccess } from "./access";
import { parse, readBody } from "./input";
import { openApiDocument } from "./openapi";
import { problemResponse } from "./problem";
import type { Route, Who } from "./route";
import { ROUTES } from "./routes";

type Access = Awaited<ReturnType<typeof createAccess>>;

const paramsSchema = z.record(z.string(), nameSchema);

/** The paths that Hono answers. Every other path is a page. */
export const isApiPath = (url: string): boolean =>
  /^\/(api|v1|\.well-known|healthz|metrics)(\/|\?|$)/.test(url);

export function createApp(services: Services, access: Access): Hono {
  const app = new Hono();

  function faultToRefusal(err: unknown): Refusal {
    services.log.error({ err }, "a request failed");
    return err instanceof StoreError
      ? refuse("unavailable", "The store is unavailable, so nothing is acknowledged. Try again.")
      : refuse("internal", "The server met a fault, which is in its log.");
  }

  async function answer(route: Route, c: HonoContext): Promise<object> {
    const request = c.req.raw;
    const caller = route.who.includes("anyone") ? null : await access.identify(request);
    if (isRefusal(caller)) return caller;
    if (caller && !route.who.some((who) => admits(who, caller))) return forbidden(route, caller);

    const params = parse(paramsSchema, c.req.param());
    if (isRefusal(params)) return params;
    const query = route.query && parse(route.query, c.req.query());
    if (isRefusal(query)) return query;
    const body = route.body && (await readBody(request, route.body, route.maxBodyBytes));
    if (isRefusal(body)) return body;

    const input = { params: params.value, query: query?.value, body: body?.value };
    const stillAllowed = async () => !isRefusal(await access.identify(request));
    return route.handle({ services, caller, request, stillAllowed, ...input });
  }

  for (const route of ROUTES) {
    app.on(route.method, route.path, async (c) => {
      const result = await answer(route, c).catch(faultToRefusal);
      if (result instanceof Response) return result;
      if (!isRefusal(result)) return c.json(result);
      return route.refusal?.(result, c.req.raw) ?? problemResponse(result);
    });
  }

  app.get("/api/v1/openapi.json", (c) => c.json(openApiDocument(ROUTES, services.publicUrl)));
  app.all("/api/auth/*", (c) => access.handleAuth(c.req.raw, getConnInfo(c).remote.address ?? ""));
  app.notFound((c) =>
    problemResponse(refuse("not_found", `There is no route ${c.req.method} ${c.req.path}.`)),
  );
  app.onError((error) => problemResponse(faultToRefusal(error)));
  return app;
}

function admits(who: Who, caller: Caller): boolean {
  if (who === "anyone") return true;
  if (who === "agent" || who === "observer") return caller.kind === who;
  return caller.kind === "person" && hasRole(caller.person.role, who);
}

const WHO: Record<Who, string> = {
  anyone: "anyone",
  viewer: "a person who has signed in",
  reviewer: "a reviewer",
  admin: "an admin",
  agent: "an agent's key",
  observer: "an observer's key",
};

function forbidden(route: Route, caller: Caller): Refusal {
  const actual = caller.kind === "person" ? `a ${caller.person.role}` : WHO[caller.kind];
  const allowed = route.who.map((who) => WHO[who]).join(" or ");
  return refuse("forbidden", `This is for ${allowed}, not ${actual}.`);
}
