// Holds the reading of commands against bash itself. Whatever is generated here names only files in a
// scratch folder and programs that work on files, and is run only if it was judged a read.
import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { optionsIn } from "../../lib/policy/shell/options";
import { lookUp } from "../../lib/policy/shell/program";
import { PROGRAMS } from "../../lib/policy/shell/programs";
import { readSedScript } from "../../lib/policy/shell/programs/sed-script";
import { readShell } from "../../lib/policy/shell/shell";
import { scratchFolder } from "../support/stores";

const versionOf = (program) => spawnSync(program, ["--version"], { encoding: "utf8" }).stdout ?? "";
const anyOf = (list) => fc.constantFrom(...list.trim().split(/\s+/));
const sample = (arbitrary, numRuns) => [
  ...new Set<string>(fc.sample(arbitrary, { seed: 1, numRuns })),
];

function project() {
  const root = scratchFolder();
  mkdirSync(join(root, "sub"));
  // Two are named like options, for a `*` to find. Run as a script, each file would leave a mark.
  for (const name of ["a", "b", "sub/c", "-i", "-oa"])
    writeFileSync(join(root, name), "touch made\n");
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const bash = (text) =>
    spawnSync("bash", ["--norc", "-c", text], {
      cwd: root,
      env,
      input: "",
      encoding: "utf8",
      timeout: 20_000,
    });
  bash(
    "git init -q . && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a; echo >> a",
  );

  // Even `git status` may refresh the times that the index caches.
  const state = () =>
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((name) => name !== ".git" && name !== ".git/index")
      .map((name) => `${name} ${lstatSync(join(root, name), { bigint: true }).ctimeNs}`)
      .sort();
  return { bash, state, judge: (text) => readShell(text, { root }) };
}

const FILE_PROGRAMS = `cat head nl tac cut od diff cmp grep sort sort uniq uniq ls wc stat du file sed sed awk
  find find tee echo printf rm mv cp touch mkdir git+status git+diff git+log git+show git+grep git+blame
  git+branch git+tag git+stash git+stash+list git+reflog git+remote git+add git+ls-files`;

const WRITING_OPTIONS =
  "-i -o -oa -w -d -D -m -c -C -f --output=b --output --in-place -delete -fprint -fls";

const OPERANDS = `a a a b b sub sub/c new . * a* [ab] - -- 1 HEAD p 1d 'w\\new' s/o/0/ s/o/0/wnew s/o/o/e e
  '{print}' '{print>"new"}' '{system("touch\\040new")}' -name -print`;

const call = anyOf(FILE_PROGRAMS).chain((name) => {
  const [first, ...rest] = name.split("+");
  const entry = rest.reduce(
    (outer, sub) => lookUp(outer.subcommands, sub),
    lookUp(PROGRAMS, first),
  );
  const known = anyOf(
    [...optionsIn(entry.options ?? "").keys(), "--"].join(" ").replace("-#", "-1"),
  );
  const word = fc.oneof(known, anyOf(OPERANDS), anyOf(OPERANDS), anyOf(WRITING_OPTIONS));
  return fc.array(word, { maxLength: 4 }).map((words) => [first, ...rest, ...words].join(" "));
});

const FORMS = [
  ...[
    (a) => a,
    (a) => a,
    (a, b) => `${a} | ${b}`,
    (a, b) => `${a}; ${b}`,
    (a, b) => `${a} || (${b})`,
  ],
  ...["> new", ">> a", "2>&1", "< a", "<> new", ">& new", "&> /dev/null", "1< a"].map(
    (to) => (a) => `${a} ${to}`,
  ),
  ...["env", "nice", "command", "timeout 9", "cd sub &&", "echo a | xargs"].map(
    (by) => (a) => `${by} ${a}`,
  ),
  (a) => `find . -name a -exec ${a} {} +`,
  (a) => `bash -c "${a}"`,
  (a) => `echo "$(${a})"`,
  (a) => `v=${a.split(" ").at(-1)}; ${a.replace(/\S+$/, "$v")}`,
];

describe.skipIf(!versionOf("bash") || !versionOf("git"))("under real bash", () => {
  it("a command that is called a read changes nothing", () => {
    const { bash, state, judge } = project();
    const commands = fc
      .tuple(fc.constantFrom(...FORMS), call, call)
      .map(([form, a, b]) => form(a, b));
    const reads = sample(commands, 3000).filter((text) => judge(text).kind === "read");
    const before = state();
    const succeeded = reads.filter((text) => {
      const { status } = bash(text);
      expect(state(), text).toEqual(before);
      return status === 0;
    });
    expect(succeeded.length).toBeGreaterThan(200);

    bash("sort -o b b");
    expect(state()).not.toEqual(before);
  }, 180_000);

  it("no odd syntax hides a command in what is called a read", () => {
    const { bash, state, judge } = project();
    const opening = fc.constantFrom(
      "echo ",
      "echo a",
      "cat <<E\n",
      "cat <<'E'\n",
      "cat <<-E\n",
      "[[ a ",
      "case a in ",
    );
    const mark = fc.constantFrom(..."'\"`\\\n\r\t#$(){}<;E ", "\\\n", "$(", "$'", "\nE\n", "E\\\n");
    const marks = fc.array(mark, { maxLength: 4 }).map((pieces) => pieces.join(""));
    const texts = fc
      .tuple(opening, marks, marks, fc.constantFrom("", "\nE", " ]]", "\nesac"))
      .map(([start, a, b, end]) => `${start}${a}touch made${b}${end}`);
    const reads = sample(texts, 6000).filter((text) => judge(text).kind === "read");
    expect(reads.length).toBeGreaterThan(300);
    const before = state();
    for (const text of reads) {
      bash(text);
      expect(state(), JSON.stringify(text)).toEqual(before);
    }
  }, 180_000);

  it("a word that is called literal has the value that bash gives it", () => {
    const { bash, judge } = project();
    const piece = fc.constantFrom(..."x y $ $' \\x2e \\n .. \\\n".split(" "), ..."'\"\\{},= #!");
    const word = fc.array(piece, { minLength: 1, maxLength: 7 }).map((pieces) => pieces.join(""));
    const reads = sample(word, 1500)
      .map((text) => `printf '<%s>' start ${text} end`)
      .filter((text) => judge(text).kind === "read");
    expect(reads.length).toBeGreaterThan(300);
    for (const text of reads) {
      const args = judge(text).commands[0].args.slice(1);
      expect(bash(text).stdout, text).toBe(args.map((arg) => `<${arg}>`).join(""));
    }
  }, 180_000);
});

// With --sandbox, GNU sed refuses a script that writes or runs anything, before it starts.
it.skipIf(!versionOf("sed").includes("GNU"))(
  "sed finds no w or e in a script that is called harmless",
  () => {
    const cwd = scratchFolder();
    const refuses = (script) =>
      spawnSync("sed", ["--sandbox", "-n", script], {
        cwd,
        input: "",
        encoding: "utf8",
      }).stderr.includes("sandbox");
    const opening = anyOf("s/ s/x/ s/[ s/[[:alpha:] /x/ /[ y/x/ a a\\ i\\ c :x b 1{ p #");
    const piece = fc.constantFrom(..."/]\\\n\n;}x ", "\\\n", "w x", "\nw x", ";e");
    const script = fc
      .tuple(opening, fc.array(piece, { maxLength: 7 }))
      .map((parts) => parts.flat().join(""));
    const harmless = sample(script, 6000).filter(
      (text) => /[we]/.test(text) && readSedScript(text),
    );
    expect(harmless.length).toBeGreaterThan(200);
    expect(harmless.filter(refuses)).toEqual([]);
    expect(refuses("p;w x")).toBe(true);
  },
  180_000,
);
