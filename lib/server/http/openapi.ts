import { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { problemSchema } from "../../contract/http/problem";
import { isRole } from "../../contract/people/roles";
import { VERSION } from "../package-path";
import type { Route, Who } from "../routing/route";

const SECURITY = {
  key: { type: "http", scheme: "bearer" },
  session: { type: "apiKey", in: "cookie", name: "countersign.session_token" },
} as const;

const schemeOf = (who: Who) => (isRole(who) ? "session" : "key");

/** Describes the routes offered to programs, from the same schemas that validate them. */
export function openApiDocument(routes: Route[], publicUrl: string): object {
  const api = new OpenAPIHono();
  for (const [name, scheme] of Object.entries(SECURITY)) {
    api.openAPIRegistry.registerComponent("securitySchemes", name, scheme);
  }
  for (const route of routes.filter(({ path }) => path.startsWith("/api/v1/"))) {
    const names = route.path.match(/(?<=:)\w+/g) ?? [];
    const schemes = new Set(route.who.filter((who) => who !== "anyone").map(schemeOf));
    api.openAPIRegistry.registerPath({
      method: route.method,
      path: route.path.replace(/:(\w+)/g, "{$1}"),
      summary: route.summary,
      description: `For: ${route.who.join(", ")}.`,
      security: [...schemes].map((scheme) => ({ [scheme]: [] })),
      request: {
        params: z.object(Object.fromEntries(names.map((name) => [name, z.string()]))),
        query: route.query instanceof z.ZodObject ? route.query : undefined,
        body: route.body && { content: { "application/json": { schema: route.body } } },
      },
      responses: {
        200: {
          description: "The answer. A control that says no is an answer too: see `state`.",
          content: route.answer && { "application/json": { schema: route.answer } },
        },
        default: {
          description: "The request was refused.",
          content: { "application/problem+json": { schema: problemSchema } },
        },
      },
    });
  }
  return api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Countersign", version: VERSION },
    servers: [{ url: publicUrl }],
  });
}
