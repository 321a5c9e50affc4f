// Follows a guide as its reader would: in one shell, with an empty folder and home, and the built package.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { packagePath } from "../../lib/server/package-path";
import { freePort } from "../support/ports";
import { CLI } from "../support/processes";
import { showsAs, stepsOf } from "./steps";

export const PASSWORD = "a long first password";

/** The gate's, the gateway's and a sample service's. Each is swapped for a free one. */
const PORTS = ["3000", "3100", "4000"];
const ENDED = /\0(\d+)\0/;

export async function openReader(home: string) {
  const folder = join(home, "project");
  for (const made of [folder, join(home, "bin"), join(home, "node_modules")]) mkdirSync(made);
  // In place of the installs that a guide begins with.
  symlinkSync(CLI, join(home, "bin", "countersign"));
  symlinkSync(packagePath(), join(home, "node_modules", "countersign"));
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"));

  const ports = new Map<string, number>();
  for (const port of PORTS) ports.set(port, await freePort());
  const withPorts = (text: string) =>
    text.replaceAll(new RegExp(`\\b(${PORTS.join("|")})\\b`, "g"), (port) => `${ports.get(port)}`);
  const url = withPorts("http://127.0.0.1:3000");
  const env = {
    HOME: home,
    PATH: [join(home, "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    COUNTERSIGN_LISTEN_PORT: withPorts("3000"),
    COUNTERSIGN_URL: url,
    // A server in the background would log its stop into the output of whichever command came next.
    COUNTERSIGN_LOG_LEVEL: "warn",
    PASSWORD,
  };

  const shell = spawn("bash", { cwd: folder, env: env as unknown as NodeJS.ProcessEnv });
  let printed = "";
  shell.stdout.setEncoding("utf8").on("data", (text: string) => (printed += text));
  shell.stdin.write("exec 2>&1; set -o pipefail\n");

  /** What the reader would copy from the terminal. */
  function latest(pattern: RegExp): string {
    const found = printed.match(new RegExp(pattern, "g"))?.at(-1);
    if (found === undefined) throw new Error(`Nothing that was printed matches ${pattern}.`);
    return found;
  }

  async function run(command: string, shown: string) {
    const from = printed.length;
    const typed = command.replaceAll(/(\w+_)…/g, (_, start) => latest(new RegExp(`${start}\\w+`)));
    shell.stdin.write(`{ ${typed}\n} </dev/null; printf '\\0%s\\0' $?\n`);
    const patience = { message: command, timeout: 60_000, intervals: [50] };
    await expect.poll(() => printed.slice(from), patience).toMatch(ENDED);
    const [output, code] = printed.slice(from).split(ENDED);
    const soFar = () => printed.slice(from).replace(ENDED, "");
    if (command.endsWith("&")) await expect.poll(soFar, patience).toMatch(showsAs(shown));
    else expect(output, command).toMatch(showsAs(shown));
    expect(code, `The exit code of ${command}`).toBe("0");
  }

  return {
    url,
    latest,

    /** `atScreenshot` does in the console what the text round that image says. */
    async follow(guide: string, atScreenshot: (image: string) => Promise<void>) {
      for (const step of stepsOf(readFileSync(guide, "utf8"))) {
        if ("image" in step) await atScreenshot(step.image);
        else if ("file" in step) writeFileSync(join(folder, step.file), withPorts(step.text));
        else await run(withPorts(step.command), withPorts(step.shown));
      }
    },

    /** Also stops what a guide that failed has left running. */
    async close() {
      const ownGate = "[ -d ~/.countersign/gate ] && countersign hook --uninstall --user";
      shell.stdin.end(`kill $(jobs -p); wait; ${ownGate}\n`);
      await once(shell, "exit");
    },
  };
}

export type Reader = Awaited<ReturnType<typeof openReader>>;
