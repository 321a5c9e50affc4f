import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { readShell } from "../../policy/shell/shell";
import { contextOf } from "./context";

function checkouts() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "countersign-context-")));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(top, { recursive: true });
  });
  for (const folder of ["app", "other", "scratch"]) mkdirSync(join(top, folder));
  vi.stubEnv("TMPDIR", join(top, "scratch"));
  const env = { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (line) => execFileSync("git", line.split(" "), { cwd: join(top, "app"), env });
  git("init -q");
  git("-c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a");
  for (const name of ["fix", "gone"]) git(`worktree add -q ../${name}`);
  rmSync(join(top, "gone/.git"));
  for (const link of ["fix/out", "scratch/out", "app/a.txt"])
    symlinkSync(join(top, "other/b"), join(top, link));
  return (command, root = "app") => {
    const cwd = join(top, root);
    const { kind, harm } = readShell(command, contextOf({ cwd, input: { command } }, cwd));
    return kind === "other" ? harm : kind;
  };
}

it("tells the gate of worktrees and the scratch folder, and of links that lead out of them", () => {
  const judge = checkouts();
  const expected = {
    "touch ../fix/a": "edit",
    "cd ../fix && make": "run",
    "touch ../scratch/a": "edit",
    "touch ../fix/.git": "protected",
    "touch ../other/a": "publish",
    "touch ../gone/a": "publish",
    "touch ../fix/out": "publish",
    "touch ../scratch/out": "publish",
    "for n in b c; do touch $n.txt; done": "edit",
    "for n in b a; do touch $n.txt; done": "publish",
  };
  const found = Object.keys(expected).map((command) => [command, judge(command)]);
  expect(Object.fromEntries(found)).toEqual(expected);
  expect(judge("touch ../app/b", "fix")).toBe("edit");
});
