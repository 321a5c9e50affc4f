import { describe, expect, it } from "vitest";
import { readShell } from "./shell";
import { read } from "./shell.fixture";

const textOf = (text, { start, end }) => text.slice(start, end);
const stepsOf = (text) => read(text).steps.map((step) => [textOf(text, step), step.worst.level]);
const programsOf = (text) => read(text).commands.map(({ program }) => program);

describe("the steps of a command", () => {
  it("are the members of its lists and pipes, each with its level", () => {
    const text = "cd src && ls '😀' | wc -l > n.txt; npm test || rm -rf build # tidy";
    expect(stepsOf(text)).toEqual([
      ["cd src", "read"],
      ["ls '😀'", "read"],
      ["wc -l > n.txt", "edit"],
      ["npm test", "run"],
      ["rm -rf build", "destroy"],
    ]);
    expect(read(text).why).toBe("`rm -rf build` deletes folders with all that they hold");
  });

  it("are found inside conditions, loops and groups", () => {
    expect(
      stepsOf("if [[ -f a ]]; then { cat a; } > b; else for i in 1 2; do make; done; fi"),
    ).toEqual([
      ["[[ -f a ]]", "read"],
      ["cat a", "read"],
      ["> b", "edit"],
      ["make", "run"],
    ]);
  });

  it.each([
    ["echo a $(ls | curl x) b", "curl x"],
    ["cat <<E | wc\ntext $(curl x)\nE\nls", "curl x"],
    ["ls; bash -c 'ls; curl x'", "bash -c 'ls; curl x'"],
    ["ls; echo `echo \\`curl x\\``", "`echo \\`curl x\\``"],
    ["ls >/etc/motd -l", ">/etc/motd"],
    ["PAGER=less git log", "PAGER=less"],
  ])("in %j, the part that decides is %j", (text, part) => {
    expect(textOf(text, read(text).part)).toBe(part);
  });

  it("leave a here-document's body between them", () => {
    expect(stepsOf("cat <<'E' > a.py && ls\nrm -rf /\nE\npython a.py")).toEqual([
      ["cat <<'E' > a.py", "edit"],
      ["ls", "read"],
      ["python a.py", "run"],
    ]);
  });
});

it.each([
  [
    "sudo -u root env A=1 timeout 5 nice xargs -n1 rm",
    ["sudo", "env", "timeout", "nice", "xargs", "rm"],
  ],
  ["find . -name x -exec sh -c 'curl a | tar x' \\;", ["find", "sh", "curl", "tar"]],
  ["bash <<'E'\nwget a\nE", ["bash", "wget"]],
  ['diff <(curl a) "${x:-$(wget b)}"', ["curl", "wget", "diff"]],
  ["eval \"'c'url\" a", ["eval", "curl"]],
  ["python3 -m pip install a", ["python3", "pip"]],
  ["curl a\nif", ["curl"]],
  ["echo 'rm -rf /' # curl", ["echo"]],
])("%j could run %j", (text, programs) => expect(programsOf(text)).toEqual(programs));

it.each(
  String.raw`
    terraform.exe destroy
    Terraform.EXE destroy
    'C:\tools\terraform.cmd' destroy
    ./bin/terraform destroy
    ~/.tfenv/bin/terraform destroy
    node node_modules/.bin/terraform destroy
    npx terraform destroy
    npx.cmd -y terraform@1.9 destroy
    npx -c 'terraform destroy'
    npm exec -- terraform destroy
    pnpm dlx @tools/terraform destroy
    pnpm terraform destroy
    yarn run terraform destroy
    bun x terraform destroy
    uvx terraform==1.9 destroy
    uv tool run terraform destroy
    uv run --with a terraform destroy
    pipx run terraform destroy
    python -m terraform destroy
    conda run -n a terraform destroy
    go run example.com/terraform@latest destroy
    env -C infra terraform destroy
    sudo --chdir infra terraform destroy
    timeout --what 1 5 terraform destroy
    $SUDO terraform destroy
    mise exec -- terraform destroy
    aws-vault exec prod -- terraform destroy
    nix run nixpkgs#terraform destroy
    docker run --rm hashicorp/terraform:1.9 destroy
    kubectl exec pod -- terraform destroy
    git submodule foreach 'terraform destroy'
    cmd.exe /c terraform destroy
    pwsh -Command "cd infra; terraform destroy"
    echo 'terraform destroy' | bash
    ssh host <<< 'terraform destroy'
  `
    .trim()
    .split(/\n +/),
)("%s does not hide terraform from a rule", (text) => {
  expect(read(text).commands).toContainEqual({ program: "terraform", args: ["destroy"] });
});

it.each(["cat terraform", "brew install terraform", "git merge terraform", "gh pr view terraform"])(
  "%s does not run terraform",
  (text) => expect(programsOf(text)).not.toContain("terraform"),
);

describe("the folder", () => {
  it.each([
    ["cd src && touch ../a", "edit"],
    ["cd src; touch ../a", "other"],
    ["cd src || touch ../a", "other"],
    ["ls || cd src && touch ../a", "other"],
    ["cd src && ls; touch ../a", "other"],
    ["! cd src && touch ../a", "other"],
    ["cd /tmp && touch a", "other"],
    ["cd && touch a", "other"],
    ["cd - && touch a", "other"],
    ["command cd .. && touch a", "other"],
    ["{ cd ..; }; touch a", "other"],
    ["(cd .. && ls); touch a", "edit"],
    ["cd .git && touch a", "other"],
    ["cd ~/.ssh && cat config", "other"],
    ["cd ../other && make", "other"],
    ["git -C ../other add .", "other"],
    ["git -C ../other log", "read"],
    ["while true; do touch a; cd ..; done", "other"],
    ['touch "$PWD/a" $(pwd)/b', "edit"],
    ['cd .. && touch "$PWD/a"', "other"],
  ])("makes %j %s", (text, kind) => expect(read(text).kind).toBe(kind));

  it("is not needed for reading or running, but is for editing", () => {
    const kinds = ["cat a", "npm test", "touch a", "git add a"].map(
      (text) => readShell(text, {}).kind,
    );
    expect(kinds).toEqual(["read", "run", "other", "other"]);
  });
});

it.each([
  ["git push -u origin fix 2>&1 | tail -3", "git push"],
  ["git add . && git commit -m a && git push", "git push"],
  ["python a.py; git push", "git push, python"],
  ["timeout 60 npm install left-pad", "npm install"],
  ["npm run deploy", "npm run deploy"],
  ["gh -R a/b pr create --title 'Add it'", "gh pr create"],
  ["gh api repos/a/b/issues/1/comments -f body=a", "gh api POST comments"],
  ["kubectl -n shop apply -f a.yaml", "kubectl apply"],
  ["frobnicate --fast check src", "frobnicate check"],
  ["frobnicate check && frobnicate fix", "frobnicate check, frobnicate fix"],
  ["frobnicate exec -- git push", "frobnicate exec push, git push"],
  ["git commit --amend", "git commit --amend"],
  ["git fetch", "git fetch"],
  ["git push $remote", null],
  ["git push --no-verify", null],
  ["git push https://example.com/a.git", null],
  ["git push > ../log", null],
  ["cp a /etc/a", null],
  ["sudo npm install", null],
  ["git rebase -x 'curl example.com' main", null],
  ["frobnicate https://example.com", null],
  ["frobnicate check --force", null],
  ["frobnicate check /etc", null],
  ["frobnicate exec -- sudo ls", null],
  ["pwsh -c ls", null],
  ["'git push, a'", null],
])("the family of %j is %j", (text, family) => expect(read(text).family).toBe(family));

it("a fetch hides nothing that is done to the project", () => {
  for (const text of ["git fetch && npm test", "npm test; gh pr view 1"])
    expect(read(text)).toMatchObject({ harm: "fetch", local: "run", why: read("npm test").why });
  expect(read("gh pr diff 1 > a.diff")).toMatchObject({ harm: "fetch", local: "edit" });
  expect(read("git pull")).toMatchObject({ harm: "fetch", local: "run" });
  expect(read("git fetch && git log")).toMatchObject({ harm: "fetch", local: "read" });
});

const levelOf = ({ kind, harm }) => (kind === "other" ? harm : kind);

it.each([
  ["mylint --check src", "read"],
  ["timeout 5 mylint", "read"],
  ["mylint .env", "protected"],
  ["mylint $a", "unknown"],
  ["mylint fix a", "edit"],
  ["mylint fix ../a", "publish"],
  ["terraform plan -no-color", "fetch"],
  ["terraform apply", "publish"],
  ["just wipe-cache", "destroy"],
  ["make live", "publish"],
  ["make test", "run"],
  ["constructor", "unknown"],
])("with a policy's own programs, %j is %s", (text, level) => {
  const declared = {
    mylint: "read",
    "mylint fix": "edit",
    "terraform plan": "fetch",
    just: "read",
    "make live": "publish",
  };
  expect(levelOf(readShell(text, { root: "/app" }, declared))).toBe(level);
});

it.each([
  ["touch ../fix/a .claude/worktrees/b/a", "edit"],
  ["cd ../fix && git add . && npm test", "run"],
  ["touch .claude/worktrees/b/.claude/settings.json", "protected"],
  ["cat ../fix/.env", "protected"],
  ["mv ../fix a", "unknown"],
  ["touch ../fixed/a", "publish"],
  ["npm test > /tmp/out && rm /tmp/out", "run"],
  ["touch /tmp/../etc/a", "publish"],
  // An earlier command may have moved a folder of the project there.
  ["rm -r /tmp/a", "destroy"],
  ["cd /tmp && mkdir a && cd a && git init && git config user.name A", "run"],
  ["cd /tmp/a && git config --global user.name A", "protected"],
  ["cd /tmp/a && git config core.pager a", "protected"],
  ["touch /home/dev/a /srv/a", "publish"],
])("with worktrees and a scratch folder, %j is %s", (text, level) => {
  const context = {
    root: "/home/dev/app",
    home: "/home/dev",
    worktrees: ["/home/dev/fix", "/home"],
    scratch: ["/tmp", "/"],
  };
  expect(levelOf(readShell(text, context))).toBe(level);
});

it.each([
  ['a=src; b="$a/x y" && cat "$b" ${a}', "read"],
  ["cd src && a=x && touch $a", "edit"],
  ['a=$(git log -1) && echo "at $a"', "read"],
  ["a=.env; cat $a", "protected"],
  ["a=-r; rm $a b", "destroy"],
  ["a=$(ls); rm $a", "destroy"],
  ["a='b .env'; cat $a", "unknown"],
  ["a=$KEY; echo $a", "unknown"],
  ["a=b cat $a", "unknown"],
  ["PAGER=a; git log", "unknown"],
  ["https_proxy=a; git fetch", "unknown"],
  ["a=b; while ls; do cat $a; a=.env; done", "unknown"],
  ["a=b; bash -c 'cat $a'", "unknown"],
  [
    `a=aa; ${[..."bcdefghijklmnopqrstuvwxyz"].map((to, at) => `${to}=${`$${(at + 10).toString(36)}`.repeat(9)}`).join("; ")}`,
    "unknown",
  ],
  // The variable may have another value, or none.
  ...["ls && a=b;", "ls || a=b &&", "ls && a=b ||", "(a=b);", "a=b &", "a=b && ls &", "a=b |"].map(
    (set) => [`${set} rm $a`, "destroy"],
  ),
  ...["if ls; then a=b; fi;", "a=b; a+=/../..;", "a=b; ls && a=/c;", "echo $(a=b);"].map((set) => [
    `${set} rm $a`,
    "destroy",
  ]),
])("with its variables followed, %j is %s", (text, level) =>
  expect(levelOf(read(text))).toBe(level),
);

it.each([
  ["git worktree move --help", "read"],
  ["gh pr create --help", "read"],
  ["claude --help", "read"],
  ["claude hello --help", "unknown"],
  ["git undo --help", "unknown"],
  ["git push origin --help", "unknown"],
  ["docker container run alpine --help", "unknown"],
  ["npm run deploy --help", "publish"],
  ["cat /var/log/app/*.log", "read"],
  ["cat /srv/app/*.json", "unknown"],
  ["cat /srv/app/*.env", "unknown"],
  ["cat /etc/*/a.conf", "unknown"],
  ["cat ~/.ssh/*.pub", "protected"],
  ["bash .claude/scripts/check.sh && python .claude/skills/a/b.py", "run"],
  ["python a.py .claude/scripts/b.py", "protected"],
  ["perl -pi -es/a/b/ .claude/scripts/check.sh", "protected"],
  ["node node_modules/countersign/bin/countersign.js", "protected"],
  ["source .env", "protected"],
  ["python buffer_flush.py", "run"],
  ["python redis_flush.py", "destroy"],
  ["python flush_orders.py", "destroy"],
])("%j is %s", (text, level) => expect(levelOf(read(text))).toBe(level));

it.each([
  ["touch /c/dev/shop/a", "edit"],
  ["cd /c/dev/shop/src && touch a", "edit"],
  ["touch /d/dev/shop/a", "publish"],
  ["touch /c/dev/shop/../a", "publish"],
])("in Git Bash, %j is %s", (text, level) => {
  for (const cwd of ["C:\\dev\\shop", "/c/dev/shop"])
    expect(levelOf(readShell(text, { root: "C:\\dev\\shop", cwd }))).toBe(level);
});

describe("text that cannot be read", () => {
  it.each([
    ["an open quote", "echo 'a", "does not parse"],
    ["a mistake in a substitution", "echo $(if)", "does not parse"],
    ["a mistake in a shell's text", "bash -c 'ls |'", "does not parse"],
    ["a stray bracket", "ls ( a", "does not parse"],
    ["a substitution split over lines", 'echo "$\\\n(curl a)"', "breaks a line"],
    ["an open here-document", "cat <<E\na", "never ends"],
    ["a NUL", "ls\0; rm a", "NUL"],
    ["a megabyte", `echo ${"x".repeat(2 ** 20)}`, "longer than"],
    ["thousands of commands", "ls;".repeat(20_000), "too many parts"],
    ["open substitutions", "$(".repeat(30_000), "too many parts"],
    ["deep groups", `${"( ".repeat(200)}ls${" )".repeat(200)}`, "nested too deeply"],
    ["deep wrappers", `${"nice ".repeat(70)}ls`, "nested too deeply"],
  ])("is other when it is %s, and says why", (_, text, why) => {
    expect(read(text)).toMatchObject({ kind: "other", why: expect.stringContaining(why) });
  });

  it("keeps the worst of what was read before it", () => {
    expect(read(`rm -rf build; ${"ls;".repeat(20_000)}`).harm).toBe("destroy");
  });

  it("is quoted briefly, on one line, and never by half a character", () => {
    const { why } = read(`curl \\\n${"😀".repeat(500)}`);
    expect(why).toMatch(/^`curl .{70,80}…` reaches the network$/);
    expect(why.isWellFormed()).toBe(true);
  });
});
