// A server is often a launcher, such as `npx`, with processes of its own. They all end together.
import { spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";

export const HAS_GROUPS = process.platform !== "win32";

/** A shell that kills the group when its input closes, which happens even if this process gets SIGKILL. */
const WARDEN = 'read _; kill -s TERM -- "-$0" && sleep 2 && kill -s KILL -- "-$0"';

/** For a child that was started `detached`, and so leads a group. Returns how to signal them all. */
export function processGroup(leader: ChildProcess): (signal: NodeJS.Signals) => void {
  const pid = Number(leader.pid);
  let hasEnded = false;
  leader.once("close", () => (hasEnded = true));
  if (HAS_GROUPS) setWarden(leader);

  return (signal) => {
    // The process id may have been reused by now.
    if (hasEnded) return;
    if (!HAS_GROUPS)
      return void spawn("taskkill", ["/pid", `${pid}`, "/t", "/f"], { stdio: "ignore" }).on(
        "error",
        () => leader.kill(signal),
      );
    try {
      process.kill(-pid, signal);
    } catch {
      // The group is gone, or belongs to another user.
      leader.kill(signal);
    }
  };
}

/** Ends what is left of the group once its leader has ended, or this process has. */
function setWarden(leader: ChildProcess): void {
  const warden = spawn("/bin/sh", ["-c", WARDEN, `${leader.pid}`], {
    detached: true,
    env: { PATH: process.env.PATH } as unknown as NodeJS.ProcessEnv,
    stdio: ["pipe", "ignore", "ignore"],
  });
  warden.on("error", ({ message }) =>
    console.error(`countersign: The MCP server may outlive this process (${message}).`),
  );
  warden.unref();
  (warden.stdin as Socket | null)?.unref();
  leader.once("close", () => warden.stdin?.destroy());
}
