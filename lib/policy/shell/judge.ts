// Judges one program's call by its entry in the table.
import { excerpt } from "../file/excerpt";
import { declarationOf } from "./declared";
import { INSTALLED_IN_PROJECT, type Role } from "./files";
import { kindOf, type CallName, type Level } from "./findings";
import { readCall } from "./options";
import { lookUp, type Call, type Program } from "./program";
import { PROGRAMS } from "./programs";
import { judgeScriptFile, NODE_TOOLS, RUNS, RUNS_TASKS } from "./programs/runners";
import type { Scene } from "./scene";
import { judgeVerb, judgeVerbs } from "./task-names";
import { literal, nameOf, type Arg } from "./words";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

const DOES: Partial<Record<Level, string>> = {
  read: "only reads",
  edit: "changes a file in the project",
  run: "runs the project's code or an interpreter",
  fetch: "reads from outside the project",
  install: "installs or removes software",
  publish: "publishes or deploys",
  destroy: "destroys something",
};

export function judgeCall([first, ...args]: Arg[], outer: Scene): void {
  if (!first) return;
  const path = first.text.replace(SYSTEM_FOLDER, "");
  const scene = outer.calling([path]);
  scene.list(path, args);
  if (first.form !== "literal") {
    scene.note("unknown", "does not name its program");
    return scene.guess(args);
  }

  if (applyDeclared([literal(path), ...args], outer)) return;

  if (path.includes("/")) {
    judgeScriptFile([literal(path), ...args], scene);
    if (!INSTALLED_IN_PROJECT.test(path) && !scene.leaves(path)) {
      return apply(/^(gradlew|mvnw)$/.test(nameOf(path)) ? RUNS_TASKS : RUNS, args, scene);
    }
  }
  const name = path.slice(path.lastIndexOf("/") + 1);
  const exact = entryFor(name);
  // `git.exe` and `Git` are git on some systems, and anything at all on others.
  if (!exact) scene.noteByName(`starts a program that is not known: ${excerpt(name)}`);
  const program = exact ?? entryFor(nameOf(name));
  if (program) {
    if (!(program.helps && asksForHelp(program, args))) apply(program, args, scene);
  } else {
    const subcommand = args.find(({ text }) => !text.startsWith("-"))?.text ?? "";
    if (/^[a-z][\w:-]*$/.test(subcommand)) scene.name(subcommand);
    judgeVerb(literal(name), scene);
    scene.guess(args);
    judgeReach(args, scene);
  }
}

/**
 * Only the last of the subcommands may be one that the table lacks, since any word after that could be a command
 * to start. Nor may it be the first, which could be an alias or a plug-in.
 */
function asksForHelp(program: Program, [first, ...rest]: Arg[], isNested = false): boolean {
  if (first?.form !== "literal") return false;
  if (first.text === "--help") return rest.length === 0;
  const { subcommands } = program;
  const entry = subcommands && lookUp(subcommands, first.text);
  if (!entry && !(subcommands && isNested && /^[a-z][a-z-]*$/.test(first.text))) return false;
  return asksForHelp(entry ?? { level: "read" }, rest, true);
}

/** To allow what is not known by its name is not to let it force anything, or reach anywhere. */
function judgeReach(args: Arg[], scene: Scene): void {
  for (const arg of args) {
    scene.use("passed", arg);
    if (/^--(force|hard|delete|prune|purge)\b/.test(arg.text))
      scene.note("unknown", `has an option that is not known: ${excerpt(arg.text)}`);
  }
}

/** Answers whether policy says what the call is. */
function applyDeclared(words: Arg[], outer: Scene): boolean {
  const declaration = declarationOf(words, outer.declared);
  if (!declaration) return false;
  const { level, length } = declaration;
  const name: CallName = words.slice(0, length).map(({ text }) => text);
  const scene = outer.calling(name);
  scene.note(level, `${DOES[level]}, as policy says`);
  const rest = words.slice(length);
  for (const arg of rest) {
    const isFile = (level === "read" || level === "edit") && !arg.text.startsWith("-");
    scene.use(!isFile ? "passed" : level === "read" ? "read" : "change", arg);
  }
  const entry = entryFor(name[0] ?? "");
  if (entry) apply(entry, words.slice(1), outer.calling(name, true));
  else scene.guess(rest);
  return true;
}

export const entryFor = (name: string) =>
  lookUp(PROGRAMS, name.replace(/^(python|pip)[\d.]+$/, "$1"));

function apply(program: Program, args: Arg[], outer: Scene): void {
  const {
    level,
    does = DOES[level] ?? "is not known to be harmless",
    subcommands,
    wraps,
  } = program;
  const isOther = kindOf(level) === "other";
  const noteLevel = (scene: Scene) =>
    program.named ? scene.noteByName(does) : scene.note(level, does);
  if (isOther) noteLevel(outer);
  let understood = true;
  const call = readCall(args, program, (...verdict) => {
    understood = false;
    outer.note(...verdict);
  });
  // Where such a call is not understood, nor is the place where its command begins.
  const mayWrap = wraps !== undefined || (level === "run" && subcommands !== undefined);

  let scene = outer;
  for (const { value, role } of call.options) {
    if (value && role === "folder") scene = scene.in(value);
    else if (value && role !== "folder") scene.use(role, value);
  }

  if (subcommands && call.operands.length > 0) {
    const known = applySubcommand(program, call.operands, understood, scene);
    if (mayWrap && !(understood && known)) scene.guess(args);
    return;
  }

  if (level === "run" && scene.leaves(".")) scene.note("unknown", "runs code outside the project");
  noteLevel(scene);
  if (program.judge) program.judge(call, scene);
  else if (wraps !== undefined) wrap(call.operands, wraps, scene);
  if (program.operands || (wraps === undefined && (isOther || !program.judge)))
    useOperands(program, call, scene);
  if (mayWrap && !understood) scene.guess(args);
}

/** Answers whether it has an entry. After an option that is not known, any operand may be it. */
function applySubcommand(program: Program, operands: Arg[], isFirst: boolean, scene: Scene) {
  const { subcommands = {}, forms = [], otherwise } = program;
  for (const [index, { text, form }] of operands.slice(0, isFirst ? 1 : undefined).entries()) {
    const subcommand = form === "literal" && lookUp(subcommands, text);
    if (!subcommand) continue;
    const rest = operands.slice(index + 1);
    if (lookUp(NODE_TOOLS, text)) scene.list(text, rest);
    scene.name(text);
    apply(subcommand, rest, scene);
    return true;
  }
  const [first = literal("")] = operands;
  const [, byForm] =
    (first.form === "literal" && forms.find(([form]) => form.test(first.text))) || [];
  const entry = byForm ?? otherwise;
  if (entry) apply(entry, operands, scene);
  else {
    scene.name(first.text);
    scene.noteByName(`has a subcommand that is not known: ${excerpt(first.text)}`);
    judgeVerbs(operands, scene);
    judgeReach(operands, scene);
  }
  return byForm !== undefined;
}

function wrap(operands: Arg[], own: number, scene: Scene): void {
  if (operands.slice(0, own).some(({ form }) => form !== "literal")) {
    scene.note("unknown", "does not name its program");
  }
  scene.start(operands.slice(own));
}

function useOperands({ level, operands }: Program, call: Call, scene: Scene): void {
  const usual: Role[] = level === "run" ? ["passed"] : kindOf(level) === "other" ? ["named"] : [];
  const roles = typeof operands === "function" ? operands(call) : (operands ?? usual);
  for (const [index, operand] of call.operands.entries()) {
    const role = roles[index] ?? roles.at(-1);
    if (!role)
      return scene.note("unknown", `has an argument that is not known: ${excerpt(operand.text)}`);
    // A pattern can fill its own place and all that follow.
    const reached = operand.form === "pattern" ? roles.slice(index) : [];
    for (const each of new Set([role, ...reached])) scene.use(each, operand);
  }
}
