// Two teams on one gate, with everything that leaves it kept: answers, streams, notices and the log.
import { vi } from "vitest";
import { startPushService } from "../access/push-service";
import { startMailServer, startReceiver } from "../access/receivers";
import { startDestination } from "../support/destination";
import { startGate } from "../support/gate";
import { KINDS, plant, policyFor } from "./subjects";

export const TEAM_MARK = /teammark[a-z]+/gi;
export const SECRET_MARK = /secretmark[a-z]+/gi;

const HOUR_MS = 3_600_000;

async function addChannels({ admin }) {
  const [everyone, payments, mail] = [
    await startReceiver(),
    await startReceiver(),
    await startMailServer(),
  ];
  const add = (target, groups) =>
    admin.post("/api/console/channels", { name: "c", target, groups });
  for (const kind of ["webhook", "slack"]) {
    await add({ kind, url: everyone.url }, []);
    await add({ kind, url: everyone.url }, ["docs", "payments"]);
    await add({ kind, url: payments.url }, ["payments"]);
  }
  await add(mail.target, []);
  return { everyone, payments, mail };
}

function startInProcess(databaseUrl, source, clock, env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return startGate(databaseUrl, source, clock);
}

export async function openScene(databaseUrl, start = startInProcess) {
  const clock = { at: Date.now() - (Date.now() % HOUR_MS), now: () => clock.at };
  const [shop, push] = [await startDestination(), await startPushService()];
  const source = policyFor(shop.url);
  const gate = await start(databaseUrl, source, clock, { COUNTERSIGN_PUSH_SERVICES: push.origin });
  const { admin, services } = gate;
  const log = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  services.log.level = "debug";

  const outsiders = {
    outsider: await gate.person("outsider", "reviewer", ["docs", "spare"]),
    "other agent": await gate.agent("docs"),
    "other gateway": await gate.gateway("elsewhere"),
    "other observer": await gate.observer("prometheus"),
  };
  const people = { insider: await gate.person("insider", "reviewer", ["payments"]), admin };
  await gate.agent("spare", undefined, admin.email);
  const programs = {
    agent: await gate.agent("payments"),
    observer: await gate.observer("ledger"),
    gateway: await gate.gateway(),
  };
  const channels = { ...(await addChannels(gate)), push };
  const phones = {
    outsider: await channels.push.deviceOf(outsiders.outsider),
    insider: await channels.push.deviceOf(people.insider),
    spare: await channels.push.deviceOf(admin),
  };

  const marks = (mark, secret) => ({ mark: (at) => mark + at, secret: (at) => secret + at });
  const teams = {
    open: {
      name: "docs",
      agent: outsiders["other agent"],
      reviewer: outsiders.outsider,
      ...marks("plain", "opensecret"),
    },
    hidden: {
      name: "payments",
      agent: programs.agent,
      watched: await gate.agent("watched"),
      reviewer: people.insider,
      ...marks("teammark", "secretmark"),
    },
  };
  const lengths = async () => {
    const rows = await services.store.db.$queryRaw`SELECT "id", "version" FROM "Action"`;
    return new Map(rows.map(({ id, version }) => [id, version]));
  };

  const scene = {
    ...{ gate, clock, source, shop, channels, phones, outsiders, people, programs },
    subjects: { open: [], hidden: [] },
    canary: null,
    logged: () => log.mock.calls.join(""),

    /** Plants each kind of action that a team lacks, or that has moved since it was planted. `bulk` is more arguments. */
    async plant(which, kinds = Object.keys(KINDS), bulk = {}) {
      const now = await lengths();
      const kept = scene.subjects[which].filter(({ id, length }) => now.get(id) === length);
      for (const kind of kinds.filter((kind) => !kept.some((it) => it.kind === kind))) {
        const subject = await plant({ ...teams[which], shop, clock, bulk }, kind);
        kept.push({ ...subject, length: (await lengths()).get(subject.id) });
      }
      scene.subjects[which] = kept;
    },

    /** Undoes what a route may have done to the settings. A canary runs, for the routes that need one. */
    async restore() {
      for (const { id } of (await admin.get("halts")).body.items) await admin.delete(`halts/${id}`);
      const { canary } = (await admin.get("/api/console/policy")).body;
      const start = () =>
        admin.put("/api/console/policy/canary", { source: scene.source, agents: ["spare"] });
      scene.canary =
        canary?.agents.join() === "spare" ? canary.version : (await start()).body.version;
    },

    /** Whatever names one of the hidden team's actions or runs, or a tool that only they hold. */
    async hiddenNames() {
      const rows = await services.store.db
        .$queryRaw`SELECT "id", "traceId" FROM "Action" WHERE "agent" <> 'docs'`;
      return ["tool_of_payments", ...rows.flatMap(({ id, traceId }) => [id, traceId ?? id])];
    },

    async outsidersEvents() {
      return services.store.db.$queryRaw`
        SELECT e."type", e."actor" FROM "Event" e JOIN "Action" a ON a."id" = e."actionId"
        WHERE a."agent" <> 'docs'
          AND (e."actor" LIKE '%outsider%' OR e."actor" IN ('agent:docs', 'observer:prometheus'))`;
    },

    async close() {
      await gate.close();
      log.mockRestore();
      await Promise.all([shop, ...Object.values(channels)].map((it) => it.close()));
    },
  };
  await scene.restore();
  return scene;
}
