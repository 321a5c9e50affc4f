// A PostgreSQL cluster for the demo or the tests, in a temporary folder on a free port, with durability on.
import { execFile, execFileSync, spawn } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./ports";

const DEBIAN = "/usr/lib/postgresql";

/** The folder that holds the server's programs, if they are installed. */
export function postgresPrograms(): string | undefined {
  const debian = existsSync(DEBIAN)
    ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin"))
    : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...debian.sort().reverse()];
  return folders.find((folder) =>
    ["initdb", "pg_ctl", "postgres"].every((name) => existsSync(join(folder, name))),
  );
}

/** PostgreSQL refuses to run as root. */
export function owner(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/**
 * The server is a daemon, and would outlive a killed process. So a shell stops it when its pipe
 * from this process closes.
 */
function stopWithThisProcess(programs: string, folder: string) {
  const script = 'read -r _; "$0" stop -D "$1/data" -m immediate; rm -rf "$1"';
  const watcher = spawn("sh", ["-c", script, join(programs, "pg_ctl"), folder], {
    ...owner(),
    cwd: tmpdir(),
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.unref();
  (watcher.stdin as Socket).unref();
}

/** Without `password`, every user of this machine can sign in as any role. */
export async function startCluster(settings: string[] = [], password?: string) {
  const programs = postgresPrograms();
  if (!programs)
    throw new Error("PostgreSQL's server programs (initdb, pg_ctl) are not installed.");
  const folder = mkdtempSync(join(tmpdir(), "countersign-pg-"));
  const user = owner();
  if (user.uid && user.gid) chownSync(folder, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(programs, program), ["-D", join(folder, "data"), ...args], {
      ...user,
      cwd: folder,
    });

  const port = await freePort();
  const options = [
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    ...settings,
  ];
  const start = () =>
    run(
      "pg_ctl",
      "start",
      "-w",
      "-l",
      join(folder, "log"),
      "-o",
      options.map((option) => `-c ${option}`).join(" "),
    );
  // "immediate" is a crash: the next start recovers from the write-ahead log.
  const crash = () => run("pg_ctl", "stop", "-w", "-m", "immediate");
  if (password) writeFileSync(join(folder, "password"), password);
  const signIn = password ? ["-A", "scram-sha-256", "--pwfile=password"] : ["-A", "trust"];
  stopWithThisProcess(programs, folder);
  await run("initdb", "-U", "postgres", ...signIn, "-E", "UTF8", "--locale=C", "--no-sync");
  await start();

  return {
    url: `postgresql://postgres${password ? `:${password}` : ""}@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async stop() {
      await crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
