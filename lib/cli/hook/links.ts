// Finds the symbolic links that a call could pass through, since the gate cannot see the disk.
// Loading the shell's parser would slow every call. But a path that the gate can read is made of
// names that stand in the call's text, so it is enough to visit each entry whose name is there.
import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { LIMITS } from "../../contract/http/limits";
import { folded } from "../../policy/path/links";
import { isSecret, isSetting } from "../../policy/path/protected";

/** Each link's path, and where it finally leads: null if that cannot be told. */
type Found = Record<string, string | null>;

/** Where links with protected names are kept. What they lead to has other names, so they are always told. */
const SETTINGS_FOLDERS = [".claude", ".git"];
const MOST_FOLDERS = 2000;
const LONGEST_CLUSTER = 22;

const QUOTING = /\\\n|\$(?=['"])|['"\\]/g;
const wordsIn = (text: string) => folded(text).match(/[\p{L}\p{N}._-]+/gu) ?? [];

const VARIABLE = /\$\{?[a-z_][a-z0-9_]*\}?/;

/** A variable may be part of a name, as in `$n.txt`. Answers with how each such name begins and ends. */
const composedIn = (text: string) =>
  (text.replace(/['"\\]/g, "").match(/[\p{L}\p{N}._${}-]+/gu) ?? [])
    .map((word) => word.split(VARIABLE).map(folded))
    .filter((parts) => parts.length > 2 || (parts.length === 2 && parts.join("") !== ""))
    .map((parts) => ({ start: parts[0] ?? "", end: parts.at(-1) ?? "" }));

/** Whether a name stands in the text, however it is quoted, and even straight after an option. */
export function mentionsIn(text: string): (name: string) => boolean {
  const words = new Set([...wordsIn(text), ...wordsIn(text.replace(QUOTING, ""))]);
  for (const option of [...words].filter((word) => word.startsWith("-")))
    for (let at = 2; at < Math.min(option.length, LONGEST_CLUSTER); at++)
      words.add(option.slice(at));
  const composed = /\bfor\s|\w=/.test(text) ? composedIn(text) : [];
  return (name) =>
    composed.some(
      ({ start, end }) => folded(name).startsWith(start) && folded(name).endsWith(end),
    ) ||
    /\p{Cc}/u.test(name) ||
    wordsIn(name.replace(QUOTING, "")).every((word) => words.has(word));
}

const isMissing = (error: unknown) =>
  ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");

/** Where a write to this path would land, whether or not anything is there yet. */
function destinationOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) return null;
  }
  const folder = destinationOf(dirname(path));
  if (folder === null) return null;
  try {
    const target = readlinkSync(path);
    return destinationOf(isAbsolute(target) ? target : folder + sep + target);
  } catch {
    return join(folder, basename(path));
  }
}

/** The links on the way to `root`, `cwd` and `others`, and those under them that `text` could name. */
export function linksNamedIn(
  text: string,
  cwd: string,
  root: string,
  others: string[] = [],
): Found {
  const found: Found = {};
  const folders = new Set<string>();
  function reach(path: string): void {
    const destination = destinationOf(path);
    if (destination !== path) found[path] = destination;
    if (destination !== null) folders.add(destination);
  }

  reach(root);
  const [project] = folders;
  // A folder in the project is reached from the root, by its names.
  const way = relative(root, cwd);
  if (way.startsWith("..") || isAbsolute(way)) reach(cwd);
  for (const other of others) reach(other);
  const starts = Object.fromEntries([root, ...folders].map((folder) => [folder, null]));
  const isMentioned = mentionsIn([text, way, ...SETTINGS_FOLDERS].join("\n\n"));

  for (const folder of folders) {
    if (folders.size > MOST_FOLDERS) return starts;
    // A `..` after a link leads to a folder whose name is nowhere in the text.
    if (isMentioned("..") && folder.startsWith(`${project}${sep}`)) folders.add(dirname(folder));
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const { name } = entry;
        if (entry.isDirectory() && isMentioned(name)) folders.add(join(folder, name));
        if (!entry.isSymbolicLink()) continue;
        const own = `${basename(folder)}/${name}`;
        if (isMentioned(name) || isSetting(own) || isSecret(own)) reach(join(folder, name));
      }
    } catch (error) {
      if (!isMissing(error)) found[folder] = null;
    }
  }
  return Buffer.byteLength(JSON.stringify(found)) > LIMITS.contextBytes / 2 ? starts : found;
}
