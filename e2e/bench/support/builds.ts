// The builds that are compared: this checkout's, and the last release's, made from history by its own scripts.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../../../lib/server/package-path";

export const RELEASE = { name: "0.2.0", commit: "0d7c6d5" };

export interface Build {
  name: string;
  cli: string;
}

export const PRESENT: Build = { name: "Countersign", cli: packagePath("bin", "countersign.js") };

/** The first time, this takes a few minutes. */
export function buildRelease(): Build {
  const folder = join(homedir(), ".cache", `countersign-${RELEASE.commit}`);
  if (!existsSync(join(folder, ".next", "countersign-built"))) {
    mkdirSync(folder, { recursive: true });
    const input = execFileSync("git", ["archive", RELEASE.commit], { maxBuffer: Infinity });
    execFileSync("tar", ["-x"], { cwd: folder, input });
    execFileSync(process.execPath, ["scripts/build.js"], { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  return { name: RELEASE.name, cli: join(folder, "bin", "countersign.js") };
}
