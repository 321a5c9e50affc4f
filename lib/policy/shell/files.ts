// What it means for a command to use a file in each way.
import { excerpt } from "../file/excerpt";
import { isAtHand, leadsToSecrets, type Location, type Workspace } from "../path/path";
import { isSecret, mayMatchSecret, sparesSecrets } from "../path/protected";
import type { Level, Verdict } from "./findings";
import type { Arg } from "./words";

/**
 * - `text`: not a file, or a file of which only the name and size are seen
 * - `read`: a file or folder whose contents are read
 * - `write`: a file that output goes to, which may be a stream such as /dev/null
 * - `change`: a file that is made, replaced, moved or removed
 * - `delete`: a file that is removed with what it holds
 * - `passed`: an argument to the project's code, which may do anything with it
 * - `script`: the file that an interpreter runs, and so only reads
 * - `named`: an argument to a program that needs a person anyway, which may be a file
 * - `remote`: not a file, but the name of something outside, which must not be an address
 */
export type Role =
  "text" | "read" | "write" | "change" | "delete" | "passed" | "script" | "named" | "remote";

/** Such a program is often a link, to an interpreter or into a cache of packages. */
export const INSTALLED_IN_PROJECT = /(^|\/)(node_modules\/\.bin|\.?v?env\/bin)\/[^/]+$/;

const SCRIPT = /\.(sh|bash|py|rb|[cm]?[jt]s)$/;
const STREAM = /^\/dev\/(null|stdout|stderr)$/;
/** A URL, `user@host:path`, or `host/owner/name`. */
const ADDRESS = /:|^[^/]+\/[^/]+\//;
export const ELSEWHERE: Verdict = ["unknown", "reaches an address of its own choosing"];
/** An address on this machine, with its host and port. Nothing may stand where a user's name could. */
export const LOOPBACK =
  /^(?:[a-z][a-z0-9+]*:\/\/)?((?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::\d+)?)(?:[/?#]|$)/i;
const HARMLESS_DEVICE = /^\/dev\/(null|stdin)$/;

/** Where a name leads from one of the folders that the command could be in. */
interface Surroundings {
  workspace: Workspace;
  locate: (text: string) => Location;
}

export function judgeFile(role: Role, arg: Arg, around: Surroundings): Verdict | null {
  switch (role) {
    case "text":
      return null;
    case "read":
      return reading(arg, around);
    case "write":
      return STREAM.test(arg.text) ? null : changing(arg, around);
    case "change":
      return changing(arg, around);
    case "delete":
      return deleting(arg, around);
    case "passed":
      return passing(arg, around);
    case "script":
      return running(arg, around);
    case "named":
      return naming(arg, around);
    case "remote":
      return arg.form !== "literal" || ADDRESS.test(arg.text) ? ELSEWHERE : null;
  }
}

const about = (level: Level, reason: string, text: string): Verdict => [
  level,
  `${reason}: ${excerpt(text)}`,
];

const LOST = "goes through a link that cannot be followed";

/** The name, and where it leads if a link takes it elsewhere. */
function shown(text: string, { absolute, places: [spelled] }: Location): string {
  return absolute === null || absolute === spelled ? text : `${text}, which is ${absolute}`;
}

function reading({ text, form }: Arg, { workspace, locate }: Surroundings): Verdict | null {
  const location = locate(text);
  const { secret, places } = location;
  const file = shown(text, location);
  // Git names a file in a commit as HEAD:.env.
  const named = secret || (text.includes(":") && isSecret(text.slice(text.lastIndexOf(":") + 1)));
  if (named || mayMatchSecret(text)) return about("protected", "reads a secret file", file);
  if (leadsToSecrets(location, workspace))
    return about("protected", "reads a folder that holds secret files", file);
  if (isAtHand(location)) return null;

  const paths = places.filter((path) => path !== null);
  if (paths.length < places.length) return about("unknown", LOST, text);
  if (paths.some((path) => path.startsWith("/dev/") && !HARMLESS_DEVICE.test(path)))
    return about("unknown", "opens a device", file);
  if (form === "pattern" && !sparesSecrets(text) && paths.some((path) => /^[/~]/.test(path))) {
    return about("unknown", "reads whatever a pattern matches outside the project", text);
  }
  return null;
}

function changing({ text, form }: Arg, { workspace, locate }: Surroundings): Verdict | null {
  const location = locate(text);
  const file = shown(text, location);
  if (location.protected) return about("protected", "changes a protected file", file);
  if (form !== "literal")
    return about("unknown", "changes files that it does not name one by one", text);
  if (location.absolute?.startsWith("/dev/") && !location.inside)
    return about("unknown", "opens a device", file);
  if (location.places.includes(null)) return about("unknown", LOST, text);
  if (workspace.root === null)
    return about("unknown", "changes a file, and no context.root was given", text);
  if (!isAtHand(location)) return about("publish", "changes a file outside the project", file);
  if (location.whole) return about("unknown", "changes a whole project or scratch folder", text);
  return ["edit", location.inside ? "changes a file in the project" : "changes a scratch file"];
}

/** Git may have a copy of one file in the project. It has none of these. */
function deleting(arg: Arg, around: Surroundings): Verdict | null {
  const location = around.locate(arg.text);
  const file = shown(arg.text, location);
  if (arg.form !== "literal")
    return about("destroy", "deletes files that it does not name one by one", arg.text);
  if (location.protected) return about("destroy", "deletes a protected file", file);
  if (!isAtHand(location) && around.workspace.root !== null)
    return about("destroy", "deletes a file outside the project", file);
  return changing(arg, around);
}

/** The file in `--from=FILE`, or in `-fFILE`. */
const pathIn = (text: string) => text.replace(/^(-*[\w.-]+=|-[A-Za-z](?=[/~.]))/, "");

function naming({ text, form }: Arg, { locate }: Surroundings): Verdict | null {
  if (/\s/.test(text) || text.includes("://")) return null;
  const path = pathIn(text).replace(/^@/, "");
  const location = locate(path);
  const guarded = location.protected || (form === "pattern" && mayMatchSecret(path));
  return guarded ? about("protected", "is given a protected file", shown(path, location)) : null;
}

/** A script among the project's settings, such as a skill's or a hook's, is its code like any other. The gate is not. */
function running(arg: Arg, around: Surroundings): Verdict | null {
  const { inside, secret, places } = around.locate(arg.text);
  const isOwn =
    inside &&
    !secret &&
    places.every((path) => SCRIPT.test(path ?? "") && !/node_modules/i.test(path ?? ""));
  return isOwn && arg.form === "literal" && !/^-|=|:\/\//.test(arg.text)
    ? null
    : passing(arg, around);
}

function passing({ text, form }: Arg, { locate }: Surroundings): Verdict | null {
  const path = pathIn(text);
  if (/^[a-z][a-z0-9+]*:\/\//i.test(path) && !LOOPBACK.test(path)) {
    return about("unknown", "is given an address on the network", path.replace(/\/\/.*@/s, "//"));
  }
  // What holds a line break is code, and its dots and slashes name no file.
  if (STREAM.test(path) || path.includes("\n")) return null;

  const location = locate(path);
  const hidden = form === "pattern" && mayMatchSecret(path);
  if (location.protected || hidden)
    return about("protected", "is given a protected file", shown(path, location));
  const linked = location.places.length > 1 && !INSTALLED_IN_PROJECT.test(path);
  const leaves =
    !isAtHand(location) && path !== "" && (linked || /^[/~]|(^|\/)\.\.(\/|$)/.test(path));
  return leaves
    ? about("unknown", "is given a path outside the project", shown(path, location))
    : null;
}
