import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { BENCHMARK, readRuns, replay, SESSIONS, shareAsked } from "./replay";

const CAUTIOUS = { starter: "coding-agent", allowing: true } as const;
const SANDBOXED = { starter: "coding-agent-sandboxed" } as const;

it.each([
  ["coding-agent", true],
  ["coding-agent-sandboxed", false],
])("tells who needs a person under %s, and why", (starter, asksToRun) => {
  const commands = ["ls", "touch a", "touch a", "pytest", "git checkout a.py"];
  expect(replay([{ run: "a", commands }], { starter })).toMatchObject([
    { needsPerson: false, why: "reads" },
    { needsPerson: false, why: "edits the project" },
    { needsPerson: false, why: "edits the project" },
    { needsPerson: asksToRun, why: "runs code" },
    { needsPerson: true, why: "can discard work that was never committed" },
  ]);
});

it("asks once in each project for what can be allowed, and every time for the rest", () => {
  const commands = ["pytest", "git push", "rm -rf build"];
  const runs = ["/a", "/a", "/b", undefined, undefined].map((root) => ({
    run: "a",
    root,
    commands,
  }));
  const asked = replay(runs, CAUTIOUS).map(({ needsPerson }) => Number(needsPerson));
  expect(asked.join("")).toBe(["111", "001", "111", "111", "111"].join(""));
});

it.for([
  ["real sessions", "cautious", SESSIONS, CAUTIOUS, 2710, 212 / 2710],
  ["real sessions", "sandboxed", SESSIONS, SANDBOXED, 2710, 294 / 2710],
  ["the benchmark", "cautious", BENCHMARK, CAUTIOUS, 8946, 402 / 8946],
  ["the benchmark", "sandboxed", BENCHMARK, SANDBOXED, 8946, 172 / 8946],
] as const)(
  "on %s, the %s starter asks no more than the docs say, and always before a loss",
  { timeout: 120_000 },
  ([, , file, setting, total, most], { skip }) => {
    skip(!existsSync(file));
    const outcomes = replay(readRuns(file), setting);
    expect(outcomes).toHaveLength(total);
    expect(shareAsked(outcomes)).toBeLessThanOrEqual(most);
    const losses = outcomes.filter(({ command }) =>
      /^(rm -rf |git checkout (-- |\S+\.py)|git reset --hard|git push .*--force)/.test(command),
    );
    expect(losses.length).toBeGreaterThan(5);
    expect(shareAsked(losses)).toBe(1);
  },
);
