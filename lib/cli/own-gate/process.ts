// The user's own gate as a process: whoever needs it starts it, and it outlives them.
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync, statSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { GateError } from "../../sdk/errors";
import { pause } from "../../sdk/time";
import { saveWhole } from "../hook/credentials";
import { ownGateFile } from "../hook/user-gate";

interface Started {
  pid: number;
  url: string;
  /** Projects choose their own Node, and SQLite's module loads only in the one that it was built for. */
  node: string;
  /** The gate says `mark` to whoever connects to `port`, so that no key is sent to a stranger. */
  port: number;
  mark: string;
}

const RECORD = "process.json";
const PATIENCE_MS = 60_000;
const POLL_MS = 50;
/** How long to wait for another process that is starting or stopping the gate. */
const ANOTHERS_MS = 3000;
const LOG_BYTES = 10 * 1024 * 1024;
/** It serves every project, so it takes no setting or secret from the one that happens to start it. */
const INHERITED = /^(HOME|USERPROFILE|PATH|SYSTEMROOT|TMPDIR|TE?MP|TZ|LANG)$/i;

const net = () => process.getBuiltinModule("node:net");

export function lastStart(): Started | null {
  try {
    return JSON.parse(readFileSync(ownGateFile(RECORD), "utf8")) as Started;
  } catch {
    // The next start writes it again.
    return null;
  }
}

/** Tells hooks where the gate is, until the function that it returns is called. */
export async function announce(url: string): Promise<() => void> {
  const mark = crypto.randomUUID();
  const beacon = net().createServer((socket) => socket.on("error", () => undefined).end(mark));
  await once(beacon.listen(0, "127.0.0.1"), "listening");
  const { port } = beacon.address() as AddressInfo;
  const started: Started = { pid: process.pid, url, node: process.execPath, port, mark };
  saveWhole(ownGateFile(RECORD), JSON.stringify(started));
  return () => void beacon.close();
}

/** Also false for a process that belongs to another user. */
function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const answers = ({ port, mark }: Started) =>
  new Promise<boolean>((resolve) => {
    const socket = net().connect({ host: "127.0.0.1", port, timeout: ANOTHERS_MS });
    socket.on("timeout", () => socket.destroy()).on("error", () => undefined);
    socket.on("close", () => resolve(false));
    socket.once("data", (said) => {
      resolve(said.toString() === mark);
      socket.destroy();
    });
  });

/** Since a gate died, its port may have gone to another program, and its id to another process. */
async function running(): Promise<Started | null> {
  const last = lastStart();
  return last && isAlive(last.pid) && (await answers(last)) ? last : null;
}

function launch(node: string) {
  const file = ownGateFile("gate.log");
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const log = openSync(file, size > LOG_BYTES ? "w" : "a", 0o600);
  const { spawn } = process.getBuiltinModule("node:child_process");
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  const child = spawn(node, [process.argv[1] ?? "", "serve", "--user"], {
    cwd: ownGateFile(),
    env: { ...Object.fromEntries(inherited), NODE_ENV: "production" },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  // One that cannot be spawned has a negative exit code.
  child.on("error", () => undefined).unref();
  return child;
}

const notStarted = (why: string) =>
  new GateError(
    "unreachable",
    `Your own gate ${why}. Its log is ${ownGateFile("gate.log")}, and "countersign hook --install --user" sets it up again.`,
  );

/**
 * Starts the gate if needed, and returns its address. If several callers start one at once, all but
 * one find the lock taken and exit.
 */
export async function startOwnGate(node = lastStart()?.node): Promise<string> {
  const giveUpAt = performance.now() + PATIENCE_MS;
  let child: ReturnType<typeof launch> | undefined;
  let launchAt = 0;
  for (let now = 0; now < giveUpAt; now = performance.now()) {
    const gate = await running();
    if (gate) return gate.url;
    if (child?.signalCode || child?.exitCode) throw notStarted("did not start");
    if (child?.exitCode === 0) [child, launchAt] = [undefined, now + ANOTHERS_MS];
    if (now >= launchAt) child ??= launch(node && existsSync(node) ? node : process.execPath);
    await pause(POLL_MS);
  }
  throw notStarted("has not started in a minute");
}

export async function stopOwnGate(): Promise<void> {
  const gate = await running();
  if (!gate) return;
  process.kill(gate.pid, "SIGTERM");
  while (await running()) await pause(POLL_MS);
}
