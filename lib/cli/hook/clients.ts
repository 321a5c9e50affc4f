// Where each coding agent keeps its hooks, and how one is written there so that it fails closed.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { copilotsDenial, copilotsHome } from "../../sdk/hook/dialects/copilot";
import type { Client } from "../../sdk/hook/dialects/dialects";
import { PROMPT_EVENT, STOP_EVENTS, TOOL_EVENTS } from "../../sdk/hook/event";

interface ClientSettings {
  title: string;
  inProject: string;
  ofUser: () => string;
  /** The first decides on a call. */
  events: readonly [string, ...string[]];
  /** How a command names the project's folder. */
  folder: string;
  /** What comes before each command in a project's file. */
  preamble?: string;
  /** The hook that decides, for an agent that gives up on it after these seconds. */
  deciding: (command: string, seconds: number) => { command: string };
  /** For an agent that shows a running hook by its name, or else by its whole command. */
  name?: string;
  /** Whether the file lists hooks by themselves, and not in groups. */
  flat?: boolean;
}

/** How the shell tells an agent why its hook fails. */
export const saying = (why: string, client?: Client): string =>
  client === "copilot" ? `echo '${copilotsDenial(why)}'` : `echo '${why}' >&2`;

const refusal = (client: Client) =>
  `${saying("Countersign has not granted this call. If no cause is given, run countersign status.", client)}; exit 2`;

/** After the hook's own time is up, and before the agent's. */
const WATCH_MARGIN_SECONDS = 4;

/** On Windows these agents give the command to PowerShell, so a project's file has a denial for it. */
const NEEDS_BASH =
  "Countersign cannot gate this agent on Windows. Tell the user to run it under WSL.";

/**
 * Gemini has one command for every system, and runs the tool if PowerShell cannot parse it.
 * So `<# … #>` hides bash's part from PowerShell, and the last `#` hides PowerShell's from bash.
 */
const bashOnly = (client: Client, command: string) =>
  `echo \`# <#\` >/dev/null; ${command} #> | Out-Null; echo '${client === "copilot" ? copilotsDenial(NEEDS_BASH) : NEEDS_BASH}'; exit 2`;

/** For an agent that runs the tool when its hook is silent or late: the shell denies unless it has an answer in time. */
const watched = (client: Client, command: string, seconds: number) =>
  bashOnly(
    client,
    `exec 3<&0; read -r -t ${seconds - WATCH_MARGIN_SECONDS} answer < <(${command.replace("; fi; node ", "; fi; exec node ")} <&3) && printf %s "$answer" || { kill -9 $! 2>/dev/null; ${refusal(client)}; }`,
  );

const own = (variable: string, folder: string) => process.env[variable] || join(homedir(), folder);

export const CLIENTS: Record<Client, ClientSettings> = {
  claude: {
    title: "Claude Code",
    inProject: ".claude/settings.json",
    ofUser: () => join(own("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
    events: [...TOOL_EVENTS, ...STOP_EVENTS, PROMPT_EVENT],
    folder: "$CLAUDE_PROJECT_DIR",
    deciding: (run, timeout) => ({ command: `${run} || exit 2`, timeout, onFailure: "block" }),
  },
  codex: {
    title: "Codex",
    inProject: ".codex/hooks.json",
    ofUser: () => join(own("CODEX_HOME", ".codex"), "hooks.json"),
    events: ["PreToolUse", "PostToolUse", "Stop", PROMPT_EVENT],
    folder: "$PWD",
    // It starts a hook where the session began, which may be below the project's folder.
    preamble: 'until [ -f .codex/hooks.json ] || [ "$PWD" = / ]; do cd .. || break; done; ',
    deciding: (run, timeout) => ({
      command: `${run} || { ${refusal("codex")}; }`,
      // Where Codex falls back on cmd.exe this fails, which blocks the call too.
      commandWindows: `[Console]::Error.WriteLine('${NEEDS_BASH}'); exit 2`,
      timeout,
      onFailure: "block",
    }),
  },
  gemini: {
    title: "Gemini CLI",
    inProject: ".gemini/settings.json",
    ofUser: () => join(own("GEMINI_CLI_HOME", ""), ".gemini", "settings.json"),
    events: ["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "SessionEnd"],
    // Without the braces it would put the folder in itself, in quotes of its own.
    folder: "${GEMINI_PROJECT_DIR}",
    name: "countersign",
    deciding: (run, seconds) => ({
      command: watched("gemini", run, seconds),
      timeout: seconds * 1000,
    }),
  },
  copilot: {
    title: "Copilot CLI",
    inProject: ".github/hooks/countersign.json",
    ofUser: () => join(copilotsHome(), "hooks", "countersign.json"),
    events: [
      "preToolUse",
      "postToolUse",
      "postToolUseFailure",
      "userPromptSubmitted",
      "agentStop",
      "sessionEnd",
    ],
    folder: "$COPILOT_PROJECT_DIR",
    deciding: (run, timeoutSec) => ({ command: watched("copilot", run, timeoutSec), timeoutSec }),
    flat: true,
  },
};

/** The project's folder, as a running hook is told it. Codex tells none, and starts the hook there. */
export const projectOf = (client: Client): string | undefined =>
  client === "codex" ? process.cwd() : process.env.CLAUDE_PROJECT_DIR || undefined;

/** Copilot runs Claude Code's hooks as well as its own, with less than a decision needs. */
export function requireCopilotsOwn(): void {
  const { inProject, ofUser } = CLIENTS.copilot;
  const hasHook = (file: string) =>
    existsSync(file) && readFileSync(file, "utf8").includes(" hook --client copilot");
  if (hasHook(ofUser()) || hasHook(join(projectOf("copilot") ?? ".", inProject))) return;
  throw new Error(
    "Copilot CLI needs a hook of its own. Tell the user to run: countersign hook --install --user --client copilot",
  );
}
