import { homedir } from "node:os";
import { basename } from "node:path";
import type { JsonObject } from "../../contract/values/json";
import type { ToolEvent } from "../../sdk/hook/event";
import { scratchFolders, worktreesOf } from "./folders";
import { linksNamedIn, mentionsIn } from "./links";

/** The arguments that hold a command, or name files. */
const NAMES_FILES = /command|path|file|dir|folder|source|destination/i;

/** What the gate is told of the place where a call is made. `project` is the project's folder. */
export function contextOf({ cwd, input }: ToolEvent, project?: string): JsonObject | undefined {
  if (cwd === undefined) return undefined;
  const root = project ?? cwd;
  const texts = Object.entries(input)
    .flatMap(([key, value]) => (NAMES_FILES.test(key) ? value : []))
    .filter((value) => typeof value === "string");
  const text = texts.join("\n\n");
  // Only those that the call could reach, so that the same call keeps the same context.
  const isMentioned = mentionsIn(`${text}\n\n${cwd}`);
  const named = (folders: string[]) =>
    folders.filter((folder) => folder !== root && isMentioned(basename(folder)));
  const [worktrees, scratch] = [named(worktreesOf(root)), named(scratchFolders())];
  const links = linksNamedIn(text, cwd, root, [...worktrees, ...scratch]);
  const told = Object.entries({ links, worktrees, scratch }).filter(
    ([, value]) => Object.keys(value).length > 0,
  );
  return { cwd, root, home: homedir(), ...Object.fromEntries(told) };
}
