import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Client } from "../../sdk/hook/dialects/dialects";
import { SHELLS } from "../../sdk/hook/shells";
import { SHORTEST_WAIT } from "../../sdk/calls/repeated-call";
import { milliseconds } from "../../sdk/time";
import { stopOwnGate } from "../own-gate/process";
import { CLIENTS } from "./clients";
import { TRUST_IT, untrusted } from "./codex-trust";
import { credentialsOf } from "./credentials";
import { KEY_IN_PROJECT, setUpKey } from "./key";
import { hookProgram, missingProgram, repointed } from "./program";
import { openSettings, settingsFile, type Group, type Hook } from "./settings-file";
import { ownGateFile, userGate } from "./user-gate";

const EDITORS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const TOOLS = [...SHELLS, ...EDITORS, "mcp__.*"];
/** A policy from before these were gated lacks them, so only a new install has them. */
const READERS = ["Read", "Grep", "WebFetch"];
/** The hook must give up, and block, before the agent gives up on it and lets the tool run. */
const MARGIN_SECONDS = 15;

const RUNS = " --when-unreachable run";

/** Changes that one flag, so that a command keeps its own `--wait`. */
const choosing = (command = "", runs: boolean) =>
  command.replace(/ --when-unreachable \w+/, "").replace(/(?= \|\||$)/, runs ? RUNS : "");

const isOurs = ({ command = "" }: Hook) => /\bcountersign(\.js)?["']? hook\b/.test(command);

/** With a pattern among them, Claude Code would find `Write` in `TodoWrite` but for the anchors. */
const matcherFor = (tools: string[]) => `^(${[...new Set(tools)].join("|")})$`;

/** Brings a group that 0.2.0 installed up to date. The other hooks in it keep their tools. */
function upgraded(group: Group): Group[] {
  const ours = group.hooks.filter(isOurs);
  for (const hook of ours) {
    const [, flags] =
      hook.command?.split(` hook --credentials "$CLAUDE_PROJECT_DIR/${KEY_IN_PROJECT}"`) ?? [];
    // The copy that it named may be an older one, which would not find the key.
    if (flags !== undefined) hook.command = hookProgram({}) + flags;
  }
  const listed = group.matcher?.split("|") ?? [];
  if (ours.length === 0 || !["Bash", ...EDITORS].every((tool) => listed.includes(tool)))
    return [group];
  const theirs = group.hooks.filter((hook) => !isOurs(hook));
  const widened = { ...group, matcher: matcherFor([...TOOLS, ...listed]), hooks: ours };
  return theirs.length > 0 ? [{ ...group, hooks: theirs }, widened] : [widened];
}

/** Adds whichever of the hook's events the project lacks. The flags that are there change only if a flag asks. */
export async function install(
  {
    client,
    wait: flagged,
    settleWait,
    whenUnreachable,
    agent,
    user,
  }: {
    client: Client;
    wait: string;
    settleWait?: string;
    whenUnreachable?: string;
    agent?: string;
    user?: boolean;
  },
  waitGiven: boolean,
): Promise<void> {
  const { title, events, deciding, name, preamble = "" } = CLIENTS[client];
  const isClaude = client === "claude";
  if (!isClaude && process.platform === "win32")
    throw new Error(`On Windows the hook cannot make ${title} fail closed. Run both under WSL.`);
  const file = settingsFile(client, user);
  const { saved, settings, save, switchedOff } = openSettings(client, file);
  const wait = (!waitGiven && /--link-first --wait ([\w.]+)/.exec(saved)?.[1]) || flagged;
  const timeout = Math.ceil(Math.max(milliseconds(wait), SHORTEST_WAIT) / 1000) + MARGIN_SECONDS;
  if (settleWait !== undefined) milliseconds(settleWait);
  const settle = settleWait ?? /--settle-wait ([\w.]+)/.exec(saved)?.[1];
  const gate = user ? await setUpForUser() : await setUpForProject(agent);

  const hooks = (settings.hooks ??= {});
  for (const [event, groups] of Object.entries(hooks)) hooks[event] = groups.flatMap(upgraded);
  const installed = hooks.PreToolUse?.find((group) => group.hooks.some(isOurs));
  // The other agents send it every tool, and their dialects choose among them.
  const fresh = isClaude ? matcherFor([...TOOLS, ...READERS]) : undefined;
  const matcher = installed ? installed.matcher : fresh;
  const runs = (whenUnreachable ?? /--when-unreachable (\w+)/.exec(saved)?.[1]) === "run";
  for (const event of events) {
    const terms = { client, user, blocks: event === events[0] };
    const command = `${user ? "" : preamble}${hookProgram(terms)}${user ? " --user" : ""}${runs ? RUNS : ""}`;
    const reports = event.includes("Tool") && !terms.blocks;
    const other = { command: reports && settle ? `${command} --settle-wait ${settle}` : command };
    const first = deciding(`${command} --link-first --wait ${wait}`, timeout);
    const hook = { type: "command", name, ...(terms.blocks ? first : other) };
    const groups = (hooks[event] ??= []);
    const present = groups.flatMap((group) => group.hooks).filter(isOurs);
    for (const old of present) old.command = repointed(old.command ?? "", terms);
    if (!isClaude || waitGiven || (reports && settleWait !== undefined))
      for (const old of present) Object.assign(old, hook);
    if (isClaude && whenUnreachable !== undefined)
      for (const old of present) old.command = choosing(old.command, runs);
    if (present.length > 0) continue;
    groups.push({ ...(event.includes("Tool") && { matcher }), hooks: [hook] });
  }

  save();
  const tools = matcher?.replace(/^\^\((.*)\)\$$/, "$1").replaceAll("|", ", ") || "every tool";
  const gated = isClaude ? tools : `${title}'s commands, edits and MCP tools`;
  console.log(`The hook is in ${file}, for ${gated}.`);
  console.log(gate);
  if (client === "codex") console.log(`One step is left. ${TRUST_IT}`);
  if (switchedOff) console.error(switchedOff);
}

/** Each of these two says where the hook's gate is. */
async function setUpForProject(agent: string | undefined): Promise<string> {
  await setUpKey(agent);
  return existsSync(credentialsOf())
    ? `It finds the gate and its key in ${credentialsOf()}.`
    : `Run this again with --agent NAME, or put COUNTERSIGN_URL and COUNTERSIGN_KEY in ${credentialsOf()}.`;
}

async function setUpForUser(): Promise<string> {
  const joined = userGate();
  if (joined && !joined.own) return `It asks your team's gate, at ${joined.url}.`;
  const url = await (await import("../own-gate/set-up")).setUpOwnGate();
  return `Your gate is at ${url}, and starts by itself when it is needed. To sign in: countersign open`;
}

export async function uninstall({
  client,
  user,
}: {
  client: Client;
  user?: boolean;
}): Promise<void> {
  const file = settingsFile(client, user);
  const { settings, save } = openSettings(client, file);
  const hooks = settings.hooks ?? {};
  const hasOurs = (group: Group) => group.hooks.some(isOurs);
  const events = Object.entries(hooks).filter(([, groups]) => groups.some(hasOurs));
  for (const [event, groups] of events) {
    hooks[event] = groups.flatMap((group) => {
      const theirs = group.hooks.filter((hook) => !isOurs(hook));
      return hasOurs(group) && theirs.length === 0 ? [] : { ...group, hooks: theirs };
    });
    if (hooks[event].length === 0) Reflect.deleteProperty(hooks, event);
  }
  if (Object.keys(hooks).length === 0) delete settings.hooks;
  if (events.length > 0) save();
  console.log(events.length > 0 ? `The hook is out of ${file}.` : `${file} has no such hook.`);
  if (!user || !existsSync(ownGateFile())) return;
  await stopOwnGate();
  console.log(`Your gate is stopped. Its policy and history are kept in ${ownGateFile()}.`);
}

/** The hooks that decide on calls in this folder, each with what keeps it from working. */
export async function installedHooks() {
  const found = (Object.keys(CLIENTS) as Client[]).flatMap((client) => {
    const local = client === "claude" ? [".claude/settings.local.json"] : [];
    const named = [settingsFile(client, true), settingsFile(client), ...local];
    // In the home folder, the project's file is the user's.
    const files = [...new Set(named.map((file) => resolve(file)))];
    // A file of an agent that is not gated may be in any form.
    const texts = files.map((file) => (existsSync(file) ? readFileSync(file, "utf8") : ""));
    if (client !== "claude" && !texts.some((text) => text.includes(` --client ${client}`)))
      return [];
    const all = files.map((file) => ({ file, ...openSettings(client, file) }));
    const off = all.map(({ switchedOff }) => switchedOff).find(Boolean);
    return all.flatMap(({ file, settings }) => {
      const groups = settings.hooks?.[CLIENTS[client].events[0]];
      const command = groups?.flatMap((group) => group.hooks).find(isOurs)?.command;
      return command ? { client, file, command, off } : [];
    });
  });
  return Promise.all(
    found.map(async ({ client, file, command, off }) => {
      const missing = missingProgram(command);
      const fault =
        off ||
        (missing &&
          `${file} runs ${missing}, which is not there. Install the package, and then the hook again.`) ||
        (client === "codex" && (await untrusted(command)));
      return { file, fault, flags: { user: / hook( --client \w+)? --user\b/.test(command) } };
    }),
  );
}
