import { describe, expect, it } from "vitest";
import { postgresPrograms } from "../support/postgres";
import { runCampaign } from "./campaign";
import { check } from "./checker";
import { SCENES } from "./scenes";

const SHORT = { seed: 1, store: "sqlite", actions: 200, faults: 11, rate: 30 } as const;

const lacks = (store) => store === "postgresql" && !postgresPrograms() && !process.env.CI;

describe("a short fault campaign", { timeout: 300_000 }, () => {
  it.for(["sqlite", "postgresql"])("breaks no promise on %s", async (store, { skip }) => {
    skip(lacks(store));
    const { record, faults, lateKills } = await runCampaign({ ...SHORT, store });
    expect(check(record)).toEqual([]);
    expect(record.stored.filter(({ key }) => /^task-\d+$/.test(key))).toHaveLength(SHORT.actions);
    expect(record.stored.some(({ removed }) => removed)).toBe(true);
    expect(record.stored.some(({ events }) => events[0].envelope.tool === "ship")).toBe(true);
    expect(record.watched.entries.some(({ action }) => action === null)).toBe(true);
    expect(faults).toHaveLength(SHORT.faults);
    expect(record.stored.some(({ events }) => events.some(({ type }) => type === "covered"))).toBe(
      true,
    );
    const states = record.stored.map(({ state }) => state);
    expect(states).toEqual(expect.arrayContaining(["verified", "unverified", "blocked"]));

    const ranLate = [record, ...record.restores]
      .flatMap(({ stored }) => stored)
      .filter(({ events }) => events.some(({ grant }) => grant?.late))
      .map(({ events }) => events[0].envelope.args.order);
    const killedAt = lateKills.filter(({ order }) => ranLate.includes(order));
    expect(new Set(killedAt.map(({ step }) => step))).toEqual(new Set(["before", "after"]));
  });
});

describe("a scene", { timeout: 90_000 }, () => {
  it.for(Object.entries(SCENES).map(([name, { shows, store }]) => [name, shows, store]))(
    "without the %s safeguard, reports a %s",
    async ([without, kind, store], { skip }) => {
      skip(lacks(store));
      const { record } = await runCampaign({ ...SHORT, without, scene: without });
      expect(check(record).map((violation) => violation.kind)).toContain(kind);
    },
  );
});
