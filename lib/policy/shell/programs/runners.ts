// Interpreters, test runners and build tools. They run arbitrary code, so no list of options could
// make them safe: their arguments are only checked for paths and addresses beyond the project.
import { INSTALLED_IN_PROJECT } from "../files";
import { lookUp, never, type Program, type Programs } from "../program";
import type { Scene } from "../scene";
import { judgeScript, judgeTasks, judgeVerbs } from "../task-names";
import { literal, type Arg } from "../words";

export const RUNS: Program = { level: "run" };

function judgeInterpreted(words: Arg[], scene: Scene): void {
  const [script, ...args] = words;
  if (script && INSTALLED_IN_PROJECT.test(script.text)) scene.list(script.text, args);
  judgeScript(words, scene);
}

export const interpreter: Program = {
  level: "run",
  operands: ["script", "passed"],
  judge({ operands }, scene) {
    const at = operands.findIndex(({ text }) => !text.startsWith("-"));
    if (at >= 0) judgeInterpreted(operands.slice(at), scene);
  },
};

/** Its operands name tasks, as those of `make` and `npm run` do. */
export const RUNS_TASKS: Program = {
  level: "run",
  operands: ["passed"],
  judge: ({ operands }, scene) => judgeTasks(operands, scene),
};

/** Its first operands say what to do, as in `rails db:drop`. */
const RUNS_VERBS: Program = {
  ...RUNS_TASKS,
  judge: ({ operands }, scene) => judgeVerbs(operands, scene),
};

/** What a tool's subcommands do, with spaces between their names. */
const USUAL = {
  run: RUNS,
  tasks: RUNS_TASKS,
  fetch: { level: "fetch", options: "--json", operands: ["remote"] },
  install: never("install", "installs or removes software"),
  publish: never("publish", "publishes a package, or deploys"),
  settings: never("protected", "reads or changes credentials or settings"),
  destroy: never("destroy", "deletes or resets something for good"),
} satisfies Programs;

/** A tool with subcommands. `more` has those that need an entry of their own. */
export const tool = (
  usual: Partial<Record<keyof typeof USUAL, string>>,
  more: Programs = {},
  options = "",
): Program => ({
  level: "run",
  options: `-h --help --version ${options}`,
  subcommands: {
    ...Object.fromEntries(
      Object.entries(usual).map(([does, names]) => [names, USUAL[does as keyof typeof USUAL]]),
    ),
    ...more,
  },
});

/** Starts a command with the project's dependencies at hand. */
export const inEnvironment = (options = ""): Program => ({
  level: "run",
  options,
  wraps: 0,
  judge({ operands }, scene) {
    const isScript = operands[0]?.text.endsWith(".py");
    scene.start(isScript ? [literal("python"), ...operands] : operands);
  },
});

/** How the names of a project's everyday tasks begin. Any name with a colon is a task's too. */
export const TASK_NAME =
  /^(test|lint|build|check|format|fmt|typecheck|type-check|dev|serve|compile|coverage|e2e|bench|generate|codegen|clean|docs|storybook|validate|verify|watch|preview)\b|^[\w-]+:[\w:-]+$/;

const takingTasks = (program: Program): Program => ({
  ...program,
  forms: [[TASK_NAME, RUNS_TASKS]],
});

/** Tools that a project installs from npm, and that `npx` may therefore start. */
export const NODE_TOOLS: Programs = {
  "tsx ts-node vite-node nodemon": interpreter,
  [`tsc tsgo vue-tsc svelte-check vitest jest mocha ava tap c8 nyc eslint oxlint prettier biome dprint
    stylelint markdownlint markdownlint-cli2 cspell knip madge depcheck publint typedoc esbuild webpack
    rollup tsup swc babel parcel tailwindcss postcss sass`]: RUNS,
  "vite next nuxt nuxi astro remix ng nest storybook react-scripts svelte-kit": tool({
    run: "build dev preview serve start lint test check typecheck sync prepare generate",
  }),
  playwright: tool({ run: "test show-report", install: "install install-deps" }),
  cypress: tool({ run: "run verify", install: "install" }),
  "turbo lerna": takingTasks(tool({ tasks: "run", run: "ls list", publish: "publish" })),
  nx: takingTasks(
    tool({ tasks: "run run-many affected", run: "show graph report", publish: "release" }),
  ),
  prisma: tool(
    { run: "generate validate format" },
    {
      "migrate db": tool(
        { run: "status diff", destroy: "reset", publish: "deploy" },
        {
          "push dev execute": never("unknown", "changes a database, and may lose its data"),
        },
      ),
    },
  ),
};

/** The call runs a file of the project's, with these arguments. */
export function judgeScriptFile([file = literal(""), ...args]: Arg[], scene: Scene): void {
  const place = file.text.replace(INSTALLED_IN_PROJECT, "$1.");
  if (scene.leaves(place)) scene.note("unknown", "runs code outside the project");
  // An installed program is judged by its own entry.
  judgeScript(place === file.text ? [file, ...args] : [file], scene);
  scene.use("script", file);
  scene.note("run", "runs the project's code");
}

/** Modules that are judged as the programs of the same name. */
const MODULE_PROGRAMS = /^(pip|pipx|uv|poetry|pdm|hatch|twine|alembic)$/;
const NETWORK_MODULES =
  /^(ensurepip|http\.server|smtpd|smtplib|ftplib|telnetlib|webbrowser|urllib\..*)$/;

/** What they are given says what to check, whatever its name. */
const CHECKERS: Programs = {
  [`pytest py.test coverage mypy pyright basedpyright ty ruff black isort flake8 pylint pycodestyle
    pyflakes bandit yapf autopep8 codespell yamllint`]: RUNS,
};

const python: Program = {
  ...interpreter,
  judge(call, scene) {
    const args = call.operands;
    const at = args.findIndex(
      ({ text }, index) =>
        /^[^-]|^-[A-Za-z]*[cm]/.test(text) &&
        !/^-[WX]/.test(text) &&
        !/^-[WX]$/.test(args[index - 1]?.text ?? ""),
    );
    const [first = literal(""), ...rest] = at < 0 ? [] : args.slice(at);
    const attached = /^-[A-Zabd-ln-z]*m(.*)/s.exec(first.text)?.[1];
    if (attached === undefined) {
      for (const { text } of first.text.endsWith("setup.py") ? rest : []) {
        if (/^(install|develop)$/.test(text)) scene.note("install", "installs a package");
        if (/^(upload|register)$/.test(text)) scene.note("publish", "publishes a package");
      }
      return judgeInterpreted([first, ...rest], scene);
    }
    const words = attached ? [literal(attached), ...rest] : rest;
    const name = words[0]?.text.replace(/\.__main__$/, "") ?? "";
    if (MODULE_PROGRAMS.test(name)) scene.start([literal(name), ...words.slice(1)]);
    else {
      scene.list(name, words.slice(1));
      if (!lookUp(CHECKERS, name) && name !== "unittest") judgeScript(words, scene);
    }
    if (NETWORK_MODULES.test(name))
      scene.note("unknown", "reaches the network, or installs software");
  },
};

export const RUNNERS: Programs = {
  ...NODE_TOOLS,
  ...CHECKERS,
  "python py pypy3": python,
  "node ruby perl php lua Rscript java": interpreter,
  "django-admin flask rails": RUNS_VERBS,
  "make gmake just task mage rake invoke ninja gradle mvn sbt ant tox nox": RUNS_TASKS,
  mise: takingTasks(
    tool(
      {
        tasks: "run r watch",
        run: "ls list current which where doctor version",
        install: "install i use u upgrade uninstall",
        settings: "trust settings set env",
      },
      { "exec x": inEnvironment(), tasks: tool({ run: "ls info deps", tasks: "run" }) },
      "-q --quiet -C=folder --cd=folder",
    ),
  ),
  "bazel bazelisk buck2": tool({
    run: "build test query cquery coverage info clean",
    tasks: "run",
  }),
  "pre-commit prek lefthook": tool({
    run: "run validate-config",
    settings: "install uninstall autoupdate",
  }),
  "shellcheck shfmt actionlint hadolint typos protoc": RUNS,
};
