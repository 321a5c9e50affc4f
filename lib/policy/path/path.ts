// Where a file's name leads. The gate cannot see the agent's disk, so it has the spelling and the agent's word.
import { isJsonObject } from "../../contract/values/json";
import { ANCHOR, folded, Links, type Link } from "./links";
import { holdsSecrets, isSecret, isSetting } from "./protected";

/** What a call's `context` says of its surroundings. A folder is null where the agent did not say. */
export interface Workspace {
  /** Where the call starts. */
  cwd: string | null;
  /** The project's. */
  root: string | null;
  home: string | null;
  links: Links;
  /** The root, with its links followed. */
  realRoot: string | null;
  /** The project's other checkouts, each as it is spelled and where it leads. */
  worktrees: string[];
  /** The temporary folders, likewise. */
  scratch: string[];
  /** Where links with a protected name lead. What is there is protected under its own name too. */
  standIns: { path: string; secret: boolean }[];
}

export interface Location {
  /** With its links followed. Null if it cannot be told, as for `~/notes`. */
  absolute: string | null;
  /** Whether it is in the root or a worktree, both as it is spelled and where it leads. */
  inside: boolean;
  /** Whether it is in a temporary folder instead. */
  scratch: boolean;
  /** Whether it is one of those folders itself. */
  whole: boolean;
  /** Whether it is a well-known secret file. */
  secret: boolean;
  /** Whether it is secret, or belongs to git, the shell, the agent's settings or the gate. */
  protected: boolean;
  /** Each path that it may stand for, the first as it is spelled. Null where a link cannot be followed. */
  places: (string | null)[];
}

const DRIVE = /^[a-z]:[\\/]/i;

const isAbsolute = (path: string) => path.startsWith("/") || DRIVE.test(path);

/** Where Claude Code keeps a project's worktrees. */
const OWN_WORKTREE = /^\.claude\/worktrees\/[^/]+(\/|$)/;
const MOST_FOLDERS = 50;

/** The keys of a `context` that `workspaceOf` reads. */
export const WORKSPACE_KEYS = ["cwd", "root", "home", "links", "worktrees", "scratch"];

/** Reads a proposal's `context`. Without a `cwd`, a call starts in the root. */
export function workspaceOf(context: unknown): Workspace {
  const given = isJsonObject(context) ? context : {};
  const onWindows = [given.root, given.cwd, given.home]
    .filter((path) => typeof path === "string")
    .find((path) => DRIVE.test(path));
  const pathIn = (value: unknown) =>
    typeof value === "string" && isAbsolute(value) ? resolve(value, onWindows ?? null) : null;
  const [root, home] = [pathIn(given.root), pathIn(given.home)];
  const told = Object.entries(isJsonObject(given.links) ? given.links : {})
    .filter(([path]) => isAbsolute(path))
    .map(([path, target]): Link => [resolve(path, null), pathIn(target)]);
  const links = new Links(told);
  const realRoot = root && links.follow(root);
  const spellings = (path: string | null) =>
    [...new Set([path, path && links.follow(path)])].filter((one) => one !== null);
  // Ignore a claimed folder that contains one of `spared`: it holds more than a checkout or scratch files.
  const foldersIn = (value: unknown, spared: (string | null)[]) =>
    (root ? [value].flat().slice(0, MOST_FOLDERS) : [])
      .map((path) => spellings(pathIn(path)))
      .filter((both) =>
        both.every((folder) =>
          spared.flatMap(spellings).every((one) => below(one, folder) === null),
        ),
      )
      .flat();
  const worktrees = foldersIn(given.worktrees, [home]);
  const scratch = foldersIn(given.scratch, [home, root]);
  const checkouts = { root, realRoot, worktrees };
  const standIns = told.flatMap(([path, target]) => {
    const own = inProject(path, checkouts);
    if (!own || target === null || !(isSecret(own) || isSetting(own))) return [];
    return [{ path: folded(target), secret: isSecret(own) }];
  });
  return { ...checkouts, cwd: pathIn(given.cwd ?? given.root), home, links, scratch, standIns };
}

/** The path from its anchor on, if `cwd` tells, with `/` between its names. */
function joined(text: string, cwd: string | null): string {
  const onWindows = DRIVE.test(text) || DRIVE.test(cwd ?? "");
  const path = onWindows ? text.replaceAll("\\", "/").replace(ANY_DRIVE, drive) : text;
  return ANCHOR.test(path) || !cwd ? path : `${cwd}/${path}`;
}

/** `C:`, which is `/c` in Git Bash. */
const ANY_DRIVE = /^([a-z]):\/?|^\/([a-z])(?:\/|$)/i;

const drive = (_: string, letter?: string, inBash?: string) =>
  `${(letter ?? inBash ?? "").toUpperCase()}:/`;

const NO_LINKS = new Links([]);

/** The path with no `.` or `..`. It starts with `~`, or is still relative, if no more is known. */
export const resolve = (text: string, cwd: string | null): string =>
  NO_LINKS.follow(joined(text, cwd)) ?? "";

/** The rest of a path that is the folder or lies under it. */
function below(path: string | null, folder: string | null): string | null {
  if (path === null || folder === null) return null;
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return path === folder || path.startsWith(prefix) ? path.slice(prefix.length) : null;
}

/** The rest of a path, from the nearest of the folders that hold it. */
const belowAny = (path: string | null, folders: (string | null)[]): string | null =>
  folders.flatMap((folder) => below(path, folder) ?? []).sort((a, b) => a.length - b.length)[0] ??
  null;

const inProject = (
  path: string | null,
  { root, realRoot, worktrees }: Pick<Workspace, "root" | "realRoot" | "worktrees">,
) => belowAny(path, [realRoot, root, ...worktrees])?.replace(OWN_WORKTREE, "") ?? null;

/** Whether the agent's own work belongs there. */
export const isAtHand = ({ inside, scratch }: Location): boolean => inside || scratch;

export function locate(text: string, workspace: Workspace): Location {
  const { cwd, root, home, links, realRoot, standIns } = workspace;
  const whole = joined(text, cwd);
  const spelled = resolve(whole, null);
  const follow = (path: string) => links.follow(path.replace(/^~(?=\/|$)/, () => home ?? "~"));
  // The system follows a link before the `..` after it. Some programs drop the two first.
  const real = follow(whole);
  const reached = [real, whole === spelled ? real : follow(spelled)];
  const places = [...new Set([spelled, ...reached])];

  const within = places.map((path) => inProject(path, workspace));
  const atHand = places.map((path, at) => within[at] ?? belowAny(path, workspace.scratch));
  const isPath = isAbsolute(spelled) && text !== "" && !text.includes("\0");
  const own = below(real, realRoot);
  const absolute = isPath ? (own === null ? real : resolve(`${root}/${own}`, null)) : null;
  const inside = isPath && !within.includes(null);
  const scratch = isPath && !inside && !atHand.includes(null);

  // A project may itself lie in such a folder, as a worktree under .claude does.
  const names = places.map((path, at) => within[at] ?? path ?? "");
  const behind = reached.map((path) => path && folded(path));
  const met = standIns.filter(({ path }) => behind.some((one) => below(one, path) !== null));
  const secret = names.some(isSecret) || met.some(({ secret }) => secret);
  const guarded = secret || met.length > 0 || names.some(isSetting);
  return {
    absolute,
    inside,
    scratch,
    whole: atHand.includes(""),
    secret,
    protected: guarded,
    places,
  };
}

/** Whether searching this place would reach the secrets of a person or a machine. */
export const leadsToSecrets = ({ places }: Location, { home }: Workspace): boolean =>
  places.some((path) => path !== null && (holdsSecrets(path) || below(home, path) !== null));
