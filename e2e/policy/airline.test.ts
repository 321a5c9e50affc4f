import { existsSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { startAirline } from "../airline/airline";
import { readRecording, RECORDING } from "../airline/recording";
import { AGENT, airlinePolicy, replay } from "../airline/replay";
import { startGate } from "../support/gate";
import { newSqliteStore } from "../support/stores";
import { replayed } from "./replayed";

const stricter = (policy: string) =>
  policy
    .replace(/.*name: (free bags|small gesture).*\n/g, "")
    .replace("size(args.passengers) > 5", "size(args.passengers) > 1")
    .replace(
      "  transfer_to_human_agents:\n    impact: reversible",
      "  transfer_to_human_agents:\n    impact: public",
    )
    .replace("      - list_all_airports\n", "");

const fateOf = ({ action, asked }) =>
  asked ? "asks" : action.state === "blocked" ? "blocked" : "runs";

it.skipIf(!existsSync(RECORDING))(
  "replays the airline's actions: no change under their policy, and a stricter one's real changes",
  async () => {
    const runs = readRecording(RECORDING);
    const gate = await startGate(newSqliteStore());
    const airline = await startAirline(runs, gate.url);
    onTestFinished(async () => {
      await gate.close();
      await airline.close();
    });
    const stage = {
      url: gate.url,
      key: (await gate.agent(AGENT)).key,
      reviewer: gate.admin,
      airline,
    };
    const active = airlinePolicy(airline);
    await gate.publish(active);
    const recorded = await replay(runs, stage);

    const same = await replayed(gate, active);
    expect(same).toMatchObject({ replayed: 1164, changes: [] });
    for (const [fate, count] of Object.entries(same.totals.after)) {
      expect(count, fate).toBe(recorded.filter((call) => fateOf(call) === fate).length);
    }

    const { changes } = await replayed(gate, stricter(active));
    await gate.publish(stricter(active));
    const real = await replay(runs, stage);
    const differing = recorded.flatMap((call, index) => {
      const [from, to] = [fateOf(call), fateOf(real[index])];
      return from === to ? [] : [`${call.action.id} ${from} ${to}`];
    });
    const reported = changes.flatMap(({ from, to, actions }) =>
      actions.map(({ id }) => `${id} ${from} ${to}`),
    );
    expect(changes).toHaveLength(3);
    expect(reported.sort()).toEqual(differing.sort());
  },
  600_000,
);
