// What `${…}` stands for in a server's entry.
import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import type { Json } from "../contract/values/json";

/** Editors keep the file in a folder of their own, inside the project. */
const EDITORS_FOLDER = /^\.(vscode|cursor|gemini|roo|kiro|amazonq|windsurf)$/;

export function workspaceOf(file: string): string {
  const folder = dirname(resolve(file));
  return EDITORS_FOLDER.test(basename(folder)) ? dirname(folder) : folder;
}

const placesIn = (workspace: string) =>
  new Map([
    ["workspaceFolder", workspace],
    ["workspaceRoot", workspace],
    ["workspaceFolderBasename", basename(workspace)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);

/**
 * `${input:ID}` reads the variable INPUT_ID. The prefix keeps an input from naming an unrelated
 * secret.
 */
function variableFor(written: string): string {
  const [, kind, name = written] = /^(\w+):(.+)$/.exec(written) ?? [];
  if (kind === "input") return `INPUT_${name.replace(/\W/g, "_").toUpperCase()}`;
  if (kind === undefined || kind === "env") return name;
  throw new Error(`only an editor can fill in \${${written}}; write its value, or \${VARIABLE}`);
}

/** Fills in `${VAR}`, `${env:VAR}`, `${VAR:-default}`, `${input:ID}` and an editor's folders, and lists what it took. */
export function substituted(entry: Json, env: NodeJS.ProcessEnv, workspace = process.cwd()) {
  const places = placesIn(workspace);
  const taken: Record<string, string> = {};
  const missing = new Set<string>();
  function fill(whole: string, written: string, otherwise?: string): string {
    if (otherwise?.includes("${")) throw new Error(`the default in ${whole}} cannot be a variable`);
    const place = places.get(written);
    if (place !== undefined) return place;
    const name = variableFor(written);
    const value = env[name]?.trim();
    if (value) return (taken[name] = value);
    if (otherwise === undefined)
      missing.add(written.startsWith("input:") ? `${name}, for ${whole}` : name);
    return otherwise ?? "";
  }
  const filled = JSON.parse(JSON.stringify(entry), (_, value: unknown) =>
    typeof value === "string" ? value.replace(/\$\{([^}]+?)(?::-([^}]*))?\}/g, fill) : value,
  ) as unknown;
  if ("COUNTERSIGN_KEY" in taken) throw new Error("COUNTERSIGN_KEY is never given to a server");
  return { filled, taken, missing: [...missing] };
}

/**
 * Finds `$NAME` or `%NAME%`. Some clients expand these and others do not, so the gateway refuses to
 * guess.
 */
export function bareVariableIn(value: Json): string | undefined {
  const found =
    typeof value === "string" && /(?:^| )(?:\$([A-Z_]\w*)|%(\w+)%)(?:$|[/\\:;])/.exec(value);
  return found ? (found[1] ?? found[2]) : undefined;
}
