import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCli, spawnServer } from "../support/processes";
import { newSqliteStore, scratchFolder } from "../support/stores";

const policyWith = (impact: string) =>
  `version: 1\ntools:\n  look:\n    impact: ${impact}\n    verify: none\n`;

describe("countersign serve --policy", () => {
  it("publishes the file only when it differs", async () => {
    const [store, cwd] = [newSqliteStore(), scratchFolder()];
    async function firstLine(impact: string) {
      writeFileSync(join(cwd, "policy.yaml"), policyWith(impact));
      const { server } = await spawnServer(store, { cwd, args: ["--policy", "policy.yaml"] });
      await server.kill();
      return server.stdout.split("\n")[0];
    }
    expect(await firstLine("reversible")).toBe("Published policy.yaml as version 1.");
    expect(await firstLine("reversible")).toBe("policy.yaml is already the active policy.");
    expect(await firstLine("public")).toBe("Published policy.yaml as version 2.");
  });

  it("does not start with a broken file, and names the line", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "policy.yaml"), policyWith("reed"));
    const env = { COUNTERSIGN_DATABASE_URL: newSqliteStore() };
    const ended = await runCli(["serve", "--port", "0", "--policy", "policy.yaml"], { cwd, env });
    expect(ended).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^policy\.yaml:4: .*reed/),
    });
  });
});
