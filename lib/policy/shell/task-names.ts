// A task or a script is the project's code, unless its name says that it goes further.
import { excerpt } from "../file/excerpt";
import type { Scene } from "./scene";
import type { Arg } from "./words";

/** Each word, also as in `predeploy`, `republish` and `dropdb`. */
const anyOf = (words: string) =>
  new RegExp(`^(pre|post|re|auto|db)?(${words.trim().split(/\s+/).join("|")})(db|all)?$`);

const DESTROYS = anyOf(`destroy drop delete wipe purge nuke erase truncate prune reset flush
  teardown rollback undeploy unpublish terminate`);
const PUBLISHES = anyOf("deploy publish release upload push promote ship rollout provision");
const INSTALLS = anyOf("install uninstall");

/** These destroy only beside a word for a database: `make clean` does not, and `db:clean` does. */
const EMPTIES = anyOf("clean clear fresh refresh down redo revert undo load replant");
const DATABASE = anyOf("db database migrate migration migrations flyway liquibase");
const STORE = anyOf("all cache caches data keys memcached queue queues redis sessions tables");

/** After these, `release` is a build's variant, as in `assembleRelease`. */
const BUILDS = anyOf("build assemble bundle compile test lint check");
const TESTS = /^(run)?(tests?|specs?|repro|reproduce|debug|verify)$/;

const DOES = {
  destroy: "may delete or reset something",
  publish: "may publish or deploy",
  install: "may install or remove software",
};

/** The name of a file that is no script says nothing of what is done with it. */
const DATA_FILE = /\.(?!(sh|bash|ps1|py|rb|pl|php|[cm]?[jt]s|exe|cmd|bat)$)\w+$/;

const wordsOf = (name: string) =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());

function harmOf(words: string[]) {
  const has = (form: RegExp) => words.some((word) => form.test(word));
  if (has(DESTROYS) || (has(EMPTIES) && has(DATABASE))) return "destroy";
  const built = words.findIndex((word) => BUILDS.test(word));
  const isVariant = (word: string, at: number) => word === "release" && built >= 0 && built < at;
  if (words.some((word, at) => PUBLISHES.test(word) && !isVariant(word, at))) return "publish";
  return has(INSTALLS) ? "install" : null;
}

function judgeWords(words: string[], name: string, scene: Scene): void {
  const harm = harmOf(words);
  if (!harm) return;
  scene.name(name);
  scene.note(harm, `${DOES[harm]}, going by a name: ${excerpt(name)}`);
}

export const destroys = (name: string): boolean => harmOf(wordsOf(name)) === "destroy";

const isTest = (name: string) => wordsOf(name).some((word) => TESTS.test(word));

/** The operands of `make`, `npm run` and their like. */
export function judgeTasks(operands: Arg[], scene: Scene): void {
  let testing = false;
  for (const [index, { text }] of operands.entries()) {
    // What a test is handed says which tests to run.
    if (text === "--" && testing) return;
    if (operands[index - 1]?.text === "--tests") continue;
    const [, option, value = ""] = /^(--(?:target|bin|sessions?|env)=|-?)(.*)/s.exec(text) ?? [];
    const name = option === "-" ? "" : value.replace(/=.*/s, "");
    judgeWords(wordsOf(name), text, scene);
    testing ||= isTest(name);
  }
}

/** A script's file, and the first of its arguments, which may say what it is to do. */
export function judgeScript([script, ...args]: Arg[], scene: Scene): void {
  if (!script || /\s/.test(script.text)) return;
  const [file = "", folder = ""] = script.text.split("/").reverse();
  // To flush is also to write out a buffer, so later in a file's name it needs a store beside it.
  const all = wordsOf(file);
  const ofStore = all.some((word) => STORE.test(word) || DATABASE.test(word));
  const words = all.filter((word, at) => word !== "flush" || at === 0 || ofStore);
  // `test_delete.py` tests, and `deploy-test.sh` deploys.
  if (isTest(file)) return judgeWords(words.slice(0, 1), script.text, scene);
  judgeWords(PUBLISHES.test(folder) ? [...words, folder] : words, script.text, scene);
  judgeVerbs(args, scene);
}

/** The first two operands of a program that takes its job as a word, as `manage.py flush` does. */
export function judgeVerbs(args: Arg[], scene: Scene): void {
  const verbs = args.filter(({ text }) => !/^-|\s/.test(text)).slice(0, 2);
  const test = verbs.findIndex(({ text }) => isTest(lastName(text)));
  for (const verb of verbs.slice(0, test < 0 ? undefined : test)) judgeVerb(verb, scene);
}

export function judgeVerb({ text }: Arg, scene: Scene): void {
  const name = lastName(text);
  if (/^-|\s/.test(text) || DATA_FILE.test(name)) return;
  // As a task, `db:test:reset` counts. As a test's name, `TestDelete` does not.
  if (name.includes(":") || !isTest(name)) judgeWords(wordsOf(name), text, scene);
}

const lastName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
