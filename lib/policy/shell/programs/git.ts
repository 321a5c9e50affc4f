// Left out: `-c`, `--output`, `--ext-diff` and `grep -O`, which write files or run programs.
import { isAtHand } from "../../path/path";
import { ELSEWHERE } from "../files";
import type { Verdict } from "../findings";
import { byName, guessAfterVerb, never, type Call, type Program } from "../program";
import type { Scene } from "../scene";
import { EDITORS } from "./editors";
import { patternThenFiles } from "./readers";

const reads = (options: string): Program => ({ level: "read", options, operands: ["read"] });
const tells = (options: string): Program => ({ level: "read", options, operands: ["text"] });

const DIFF = `-abpRsuwWz -BCMU=? -GS= --abbrev=? --binary --cached --check --color=? --color-words=?
  --compact-summary --diff-filter= --exit-code --find-renames=? --full-index --function-context
  --histogram --ignore-all-space --ignore-blank-lines --ignore-space-change --merge-base --minimal
  --name-only --name-status --no-color --no-ext-diff --no-index --no-patch --no-prefix --no-renames
  --numstat --patch --patience --quiet --raw --relative=? --shortstat --staged --stat=? --summary
  --unified=? --word-diff=? --cc --dirstat=? --ignore-cr-at-eol --no-textconv --submodule=?`;

const HISTORY = `${DIFF} -# -Egim -n= -L=read --abbrev-commit --after= --all --ancestry-path --author=
  --before= --branches=? --committer= --count --date= --date-order --decorate=? --first-parent
  --follow --format=? --full-history --graph --grep= --left-right --max-count= --merges
  --no-decorate --no-merges --not --oneline --parents --pretty=? --regexp-ignore-case --remotes=?
  --reverse --since= --skip= --tags=? --topo-order --until= --all-match --boundary --cherry --cherry-mark
  --cherry-pick --invert-grep --left-only --no-walk=? --right-only
  --simplify-by-decoration --source`;

const LISTS =
  "-l --list --contains= --merged= --no-merged= --points-at= --sort= --format= --color=?";

const LOSES_WORK: Verdict = ["destroy", "can discard work that was never committed"];
const DROPS: Verdict = ["destroy", "drops history for good"];
const REWRITES = "rewrites history";
const SKIPS_HOOKS: Verdict = ["unknown", "skips the hooks"];
const FORCES: Verdict = ["destroy", "forces a push, which overwrites the remote's history"];
const DELETES_REMOTE: Verdict = ["destroy", "deletes a branch or a tag from the remote"];
const SETTINGS = never("protected", "reads or changes git's settings");

/** Only a remote that the repository knows by name is not of the agent's choosing. */
function judgeRemote({ operands: [remote] }: Call, scene: Scene): void {
  if (remote && !/^\w[\w.-]*$/.test(remote.text)) scene.note(...ELSEWHERE);
}

const fetch: Program = {
  level: "fetch",
  does: "fetches from a remote",
  options:
    "-pqtv --all --deepen= --depth= --dry-run --no-tags --prune --quiet --tags --unshallow --verbose",
  judge(call, scene) {
    judgeRemote(call, scene);
    if (call.operands.slice(1).some(({ text }) => text.includes(":")))
      scene.note("unknown", "fetches into a local branch");
  },
};

const push: Program = {
  level: "publish",
  does: "pushes to a remote",
  options: "-nquv --all --atomic --dry-run --follow-tags --quiet --set-upstream --tags --verbose",
  refused: {
    "-f --force --force-with-lease --mirror": FORCES,
    "-d --delete --prune": DELETES_REMOTE,
    "--no-verify": SKIPS_HOOKS,
  },
  judge(call, scene) {
    judgeRemote(call, scene);
    for (const { text } of call.operands) {
      if (text.startsWith("+")) scene.note(...FORCES);
      if (/^:./.test(text)) scene.note(...DELETES_REMOTE);
    }
  },
};

/** Not understood, and worse with one of these options. */
const worseWith = (does: string, options: string, verdict: Verdict): Program => ({
  ...never("unknown", does),
  options: "",
  refused: { [options]: verdict },
});

function judgeRepository(scene: Scene): void {
  if (!scene.locate(".").every(isAtHand))
    scene.note("unknown", "changes a repository that is not known to be the project's");
}

/** With an operand these make a branch or a tag, unless they were asked to list. */
function makesUnlessListing(call: Call, scene: Scene): void {
  if (call.operands.length === 0 || call.has("-l", "--list")) return;
  scene.note("edit", "makes a branch or a tag");
  judgeRepository(scene);
}

/** Changes the repository of the folder that it is in, which must be the project's. */
const records = (
  options: string,
  operands: Program["operands"],
  judge?: Program["judge"],
): Program => ({
  level: "edit",
  does: "changes what is staged",
  options,
  operands,
  judge(call, scene) {
    judgeRepository(scene);
    judge?.(call, scene);
  },
});

/** Runs the repository's hooks, or changes files that it does not name, and loses nothing. */
const works = (options: string, operands: Program["operands"] = ["passed"]): Program => ({
  level: "run",
  does: "changes the repository, which may run its hooks",
  options,
  operands,
});

/** These options make it rewrite history, or give up a merge with what was resolved in it. */
const rewritesWith =
  (...options: string[]): Program["judge"] =>
  (call, scene) => {
    const option = options.find((one) => call.has(one));
    if (!option) return;
    scene.name(option);
    scene.noteByName(/abort|skip/.test(option) ? "gives up what was resolved so far" : REWRITES);
  };

const MERGES = `-nq -m= --abort --autostash --continue --ff --ff-only --no-commit --no-edit --no-ff
  --no-stat --quiet --signoff --squash --stat`;

/** Nobody names a file so, and git takes the commit where both exist. */
const SURELY_A_COMMIT =
  /^(-|main|master|develop|trunk|HEAD([~^]\d*)*|[\da-f]{7,40}|v\d[\d.]*|(origin|upstream|feat|fix|bugfix|hotfix|chore)\/[\w/-]*\w)$/;

/** They hold no credential. */
const PLAIN_SETTING = /^(user\.(name|email)|(core|init|pull|push|commit)\.\w+)$/i;

export const git: Program = {
  level: "read",
  helps: true,
  options: "-P --no-pager --no-optional-locks --help --version -C=folder",
  subcommands: {
    status: tells("-bsz -u=? --branch --ignored=? --porcelain=? --short --untracked-files=?"),
    diff: reads(DIFF),
    "log show rev-list whatchanged": reads(HISTORY),
    "diff-tree diff-index diff-files range-diff": reads(`${DIFF} -mrt --no-commit-id --root`),
    "for-each-ref": tells(`${LISTS} --count=`),
    "name-rev cherry count-objects check-attr check-ref-format show-branch version": tells(
      "-avH --all --branch --name-only --tags",
    ),
    "symbolic-ref": {
      ...tells("-q --quiet --short"),
      judge: ({ operands }, scene) => operands[1] && scene.note("unknown", "moves a branch"),
    },
    shortlog: tells("-# -ens --all --no-merges --since= --until="),
    blame: reads("-celnpstw -CM=? -L= --date= --line-porcelain --porcelain"),
    grep: {
      ...reads(`-# -acEFhHiIlLnoPpqrvwW -ABCe= --and --or --not --break --cached --color=? --count
        --files-with-matches --heading --ignore-case --line-number --name-only --untracked`),
      operands: patternThenFiles,
    },
    "cat-file": reads("-epst"),
    "ls-files": tells(
      "-cdimostuz --cached --deleted --error-unmatch --exclude-standard --ignored --modified --others --stage",
    ),
    "ls-tree": tells("-dlrtz --full-tree --name-only"),
    "rev-parse":
      tells(`-q --abbrev-ref=? --git-common-dir --git-dir --is-inside-work-tree --quiet --short=?
      --absolute-git-dir --git-path= --is-bare-repository --show-cdup --show-prefix --show-toplevel --symbolic-full-name --verify`),
    "merge-base": tells("-a --fork-point --is-ancestor"),
    describe: tells("--abbrev=? --all --always --contains --exact-match --long --match= --tags"),
    "check-ignore": tells("-nqv"),
    "show-ref": tells("--heads --tags --verify"),
    reflog: {
      level: "read",
      options: "-# -n= --all --date= --oneline",
      subcommands: { show: reads(HISTORY), "expire delete": never(...DROPS) },
    },
    branch: {
      ...tells(`${LISTS} -arv --all --remotes --show-current --verbose --no-color`),
      judge: makesUnlessListing,
      refused: {
        "-d -D --delete": ["destroy", "deletes a branch"],
        "-f -M -C --force": ["destroy", "can overwrite a branch"],
      },
    },
    tag: {
      ...tells(`${LISTS} -n=? -a -m= --annotate --message=`),
      judge: makesUnlessListing,
      refused: { "-d -f --delete --force": ["destroy", "deletes or overwrites a tag"] },
    },
    remote: {
      level: "read",
      options: "-v --verbose",
      subcommands: {
        "get-url": tells("--push"),
        show: { ...fetch, options: "-n" },
        "add set-url rename remove rm": SETTINGS,
      },
    },
    worktree: {
      level: "read",
      options: "",
      subcommands: {
        list: tells("-v --porcelain"),
        add: {
          ...works("-dq -b= --detach --no-track --quiet --track"),
          operands: ["named", "text"],
          judge({ operands: [folder] }, scene) {
            if (folder?.form !== "literal" || scene.leaves(folder.text))
              scene.note("publish", "makes a worktree outside the project");
          },
        },
        prune: records("-nv --dry-run --verbose", []),
        remove: worseWith("removes a worktree", "-f --force", LOSES_WORK),
      },
    },

    add: records("-AnNuv --all --dry-run --intent-to-add --update --verbose", ["read"]),
    mv: records("-v", undefined, EDITORS.mv?.judge),
    rm: {
      ...records("-q --cached --quiet", ["change"], ({ operands }, scene) => {
        // Git expands these itself, quoted or not.
        if (operands.some(({ text }) => /^:|[*?[]/.test(text))) {
          scene.note("unknown", "changes files that it does not name one by one");
        }
      }),
      refused: { "-f --force": LOSES_WORK },
    },
    restore: {
      ...records("-qS --staged", ["text"], (call, scene) => {
        if (!call.has("-S", "--staged")) scene.note(...LOSES_WORK);
      }),
      refused: { "-W --worktree": LOSES_WORK },
    },

    init: works("-q -b= --initial-branch= --quiet"),
    commit: {
      ...works(`-aqsv -m= -F=read --all --allow-empty --amend --author= --dry-run --file=read --fixup=
        --message= --no-edit --quiet --signoff --trailer=`),
      refused: { "-n --no-verify": SKIPS_HOOKS },
      judge: rewritesWith("--amend"),
    },
    "merge cherry-pick revert": {
      ...works(`${MERGES} -x --skip`),
      judge: rewritesWith("--abort", "--skip"),
    },
    pull: {
      ...works(`${MERGES} -r --no-rebase --prune --rebase --tags`),
      judge(call, scene) {
        scene.note("fetch", "fetches from a remote");
        fetch.judge?.(call, scene);
        rewritesWith("--rebase", "-r")?.(call, scene);
      },
    },
    switch: {
      ...works("-dqt -c= --create= --detach --no-track --quiet --track"),
      refused: { "-f -C --force --force-create --discard-changes": LOSES_WORK },
    },
    // Without -b, an operand may be a file, whose changes are then lost.
    checkout: {
      ...works("-qt -b= --detach --no-track --quiet --track"),
      refused: { "-f -B --force --ours --theirs": LOSES_WORK },
      judge(call, scene) {
        if (call.has("-b")) return;
        const [first, second] = call.operands;
        if (!second && !call.ended && SURELY_A_COMMIT.test(first?.text ?? "")) return;
        const namesFile = second || call.ended || /\.[a-z]*$|[*?]|\/$/i.test(first?.text ?? "");
        if (namesFile) scene.note(...LOSES_WORK);
        else
          scene.note("unknown", "switches branch, or discards the changes to a file of that name");
      },
    },
    // With -u it would take away an agent's settings that were never committed.
    stash: {
      ...works("-q -m="),
      subcommands: {
        "list show": reads(HISTORY),
        push: works("-q -m= --keep-index --message="),
        "pop apply": works("-q --index"),
        "drop clear": never(...LOSES_WORK),
      },
    },

    fetch,
    push,
    clean: never(...LOSES_WORK),
    reset: {
      ...records("-q --mixed --quiet --soft", ["text"], ({ operands: [first] }, scene) => {
        if (first && first.text !== "HEAD")
          scene.noteByName("moves the branch, or changes what is staged");
      }),
      refused: { "--hard --merge": LOSES_WORK },
    },
    "read-tree checkout-index update-index replace notes sparse-checkout send-email credential lfs":
      never("unknown", "changes the repository in a way that is not understood"),
    "filter-branch filter-repo prune": { ...never(...DROPS), judge: guessAfterVerb },
    gc: worseWith("tidies the repository", "--prune", DROPS),
    "update-ref": worseWith("moves a branch", "-d", ["destroy", "deletes a branch"]),
    rebase: {
      ...byName(REWRITES),
      judge(call, scene) {
        const plain = /^([^-]|--(abort|autosquash|autostash|continue|onto|quiet|update-refs)$)/;
        if (!call.operands.every(({ text }) => plain.test(text))) scene.note("unknown", REWRITES);
        guessAfterVerb(call, scene);
      },
    },
    "ls-remote": { ...fetch, options: "-hqt --exit-code --heads --refs --symref --tags" },
    "clone submodule": {
      ...never("unknown", "reaches the network"),
      judge: guessAfterVerb,
    },
    bisect: { ...never("unknown", "moves between commits"), judge: guessAfterVerb },
    "apply am": never("unknown", "writes files that it does not name"),
    config: {
      level: "read",
      judge({ operands }, scene) {
        const words = operands.map(({ text }) => text);
        const [key = "", ...more] = words.slice(
          words.findIndex((word) => !/^(get|--get|--global|--local)$/.test(word)),
        );
        const signs =
          words.length === 2 &&
          words[0] === key &&
          !words[1]?.startsWith("-") &&
          /^user\.(name|email)$/.test(key);
        if (signs && scene.locate(".").every(({ scratch }) => scratch))
          scene.note("edit", "names the author in a scratch repository");
        else if (more.length > 0 || !PLAIN_SETTING.test(key))
          scene.note("protected", "reads or changes git's settings");
      },
    },
  },
};
