import { z } from "zod";
import { publishedSchema, versionQuerySchema } from "../../contract/policy/policy";
import { route } from "../routing/route";
import { noSuchVersion, readPolicyState } from "./versions";
import { findVersion, listVersions, versionsBefore } from "./versions.store";

const CONSOLE = "/api/console/policy";
const VERSIONS_A_PAGE = 50;

export const policyRoutes = [
  route({
    method: "get",
    path: "/api/v1/policy",
    who: ["viewer", "token"],
    summary: "Read the active policy; its version is null until one is published",
    answer: publishedSchema,
    async handle({ services }) {
      const { active } = await readPolicyState(services);
      return { version: active?.version ?? null, source: active?.source ?? "" };
    },
  }),
  route({
    method: "get",
    path: CONSOLE,
    who: ["viewer", "token"],
    summary: "Read the active version and the canary",
    handle: ({ services }) => readPolicyState(services),
  }),
  route({
    method: "get",
    path: `${CONSOLE}/versions`,
    who: ["viewer"],
    summary: "List versions, newest first",
    query: z.object({ cursor: versionQuerySchema.shape.version.optional() }),
    async handle({ services, query }) {
      const items = await listVersions(services.store.db, {
        before: query.cursor,
        limit: VERSIONS_A_PAGE,
      });
      const oldest = items.at(-1)?.version ?? 1;
      return { items, nextCursor: oldest > 1 ? String(oldest) : null };
    },
  }),
  route({
    method: "get",
    path: `${CONSOLE}/version`,
    who: ["viewer"],
    summary: "Read one version, and which were in force when it was published",
    query: versionQuerySchema,
    async handle({ services: { store }, query: { version } }) {
      const found = await findVersion(store.db, version);
      if (!found) return noSuchVersion(version);
      return { ...found, before: await versionsBefore(store.db, version) };
    },
  }),
];
