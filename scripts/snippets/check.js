// Checks the snippets in README.md and docs/ against the built package: TypeScript and Python are
// type-checked, whole policies are compiled, and JSON, YAML and shell are parsed.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { parseAllDocuments } from "yaml";
import { snippetsIn } from "./read.js";

// Inside the package, so that `countersign/sdk` resolves through its own exports.
const FOLDER = "dist/snippets";
const EXTENSIONS = {
  ts: "ts",
  js: "ts",
  python: "py",
  yaml: "yaml",
  json: "json",
  sh: "sh",
  bash: "sh",
};

const pages = [
  "README.md",
  ...readdirSync("docs", { recursive: true }).map((name) => `docs/${name}`),
];
const snippets = pages
  // The guides are run, by e2e/browser/guides.spec.ts.
  .filter((page) => page.endsWith(".md") && !page.includes("guides"))
  .flatMap(snippetsIn)
  .filter(({ language }) => language in EXTENSIONS);

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
for (const snippet of snippets) {
  const { file, line, language, code } = snippet;
  snippet.path = `${FOLDER}/${file.replaceAll(/\W/g, "_")}_${line}.${EXTENSIONS[language]}`;
  // Padded, so that an error's line is its line on the page.
  writeFileSync(snippet.path, "\n".repeat(line - 1) + code);
}
const having = (extension) => snippets.filter(({ path }) => path.endsWith(`.${extension}`));

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

function run(command, ...args) {
  const env = { ...process.env, MYPYPATH: "python" };
  const { status, stdout, stderr, error } = spawnSync(command, args, { env, encoding: "utf8" });
  if (status !== 0) fail(error?.message ?? stdout + stderr);
}

const compilerOptions = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  module: "nodenext",
  moduleDetection: "force",
  types: ["node"],
};
const include = ["*.ts", "../../scripts/snippets/ambient.d.ts"];
writeFileSync(`${FOLDER}/tsconfig.json`, JSON.stringify({ compilerOptions, include }));
run("npx", "tsc", "--project", FOLDER);
// The Python frameworks are not installed, so calls to them go unchecked. The adapters' own tests check their types.
const MYPY = `[mypy]
follow_imports = silent
[mypy-agents.*,langgraph.*,shop]
ignore_missing_imports = True
`;
writeFileSync(`${FOLDER}/mypy.ini`, MYPY);
run(
  "mypy",
  "--strict",
  `--config-file=${FOLDER}/mypy.ini`,
  ...having("py").map(({ path }) => path),
);

for (const { path } of having("sh")) run("bash", "-n", path);
for (const { path, code } of having("yaml")) {
  const [error] = parseAllDocuments(code).flatMap((document) => document.errors);
  if (error) fail(`${path}: ${error.message}`);
  if (/^version: 1/m.test(code)) run("node", "bin/countersign.js", "policy", "check", path);
}
for (const { path, code } of having("json")) {
  try {
    JSON.parse(code);
  } catch (error) {
    fail(`${path}: ${error.message}`);
  }
}

rmSync(FOLDER, { recursive: true });
console.log(`Checked ${snippets.length} snippets.`);
