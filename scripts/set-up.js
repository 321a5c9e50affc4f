// Brings a checkout up to date. It runs before anything is installed, so it imports only from Node.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

const SOURCES = ["app", "components", "lib", "prisma", "package-lock.json", "package.json"];
const PYTHON_CORE = "python/countersign/__init__.py";
const CONFIGS = ["next.config.js", "postcss.config.mjs", "tsdown.config.ts", "tsconfig.json"];
const NOT_BUILT = /generated|\.(test|fixture)\.ts$/;
const NPM_FLAGS = "--include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
/** The development dependencies, or their scopes, that a build does not need. One that is missing here only slows the first start. */
const TEST_TOOLS = `@ai-sdk ai ai-7 @langchain langchain langchain-core-1.1 @modelcontextprotocol
  @opentelemetry @bytebase stripe oidc-provider smtp-server vitest fast-check @playwright @axe-core
  @seriousme tsx @eslint eslint eslint-plugin-react-hooks typescript-eslint globals knip prettier`.split(
  /\s+/,
);

process.env.NEXT_TELEMETRY_DISABLED = "1";

/** Runs a command, and ends this process if it fails. */
export function run(command, { stdout = "inherit" } = {}) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", stdout, "inherit"] });
  if (status !== 0) process.exit(status ?? 1);
}

/** Shows what the command printed only if it fails. */
function runQuietly(command) {
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: "utf8" });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\nThis failed: ${command}`);
  process.exit(status ?? 1);
}

function digestOf(paths) {
  const files = paths
    .flatMap((path) =>
      statSync(path).isFile()
        ? path
        : readdirSync(path, { recursive: true }).map((name) => join(path, name)),
    )
    .filter((file) => !NOT_BUILT.test(file) && statSync(file).isFile());
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

const stampIn = (file) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);

/** npm can leave out all of `devDependencies` but not some, so it is given a manifest that lacks them. */
function installWithoutTestTools() {
  const folder = ".countersign/install";
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const kept = Object.entries(manifest.devDependencies).filter(
    ([name]) => !TEST_TOOLS.includes(name.split("/")[0]),
  );
  manifest.devDependencies = Object.fromEntries(kept);
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  copyFileSync("package-lock.json", join(folder, "package-lock.json"));
  runQuietly(`npm ci --prefix ${folder} ${NPM_FLAGS}`);
  rmSync("node_modules", { recursive: true, force: true });
  renameSync(join(folder, "node_modules"), "node_modules");
  rmSync(folder, { recursive: true });
}

/** The driver fits one version of Node. Where no binary can be downloaded for it, it is compiled. */
async function prepareSqlite() {
  const opens = spawnSync(process.execPath, ["-e", 'require("better-sqlite3")(":memory:")']);
  if (opens.status === 0) return;
  // SQLite's own builds use -O2, which compiles sooner than the driver's -O3.
  const options = {
    shell: true,
    stdio: ["ignore", "ignore", 2],
    env: { CFLAGS: "-O2", ...process.env },
  };
  const [status] = await once(
    spawn("npm rebuild better-sqlite3 --loglevel=error", options),
    "exit",
  );
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Returns with the packages in place, and resolves once SQLite's driver is ready too. A build does
 * not need the driver, so it can run meanwhile.
 */
export function install({ forTests = true, step = "" } = {}) {
  const stamp = "node_modules/.countersign-installed";
  const whole = digestOf(["package-lock.json"]);
  const partial = `${whole} without test tools`;
  const installed = stampIn(stamp);
  const wanted = forTests ? whole : partial;
  if (installed === whole || installed === wanted) {
    if (step) console.error(`${step}The dependencies are installed already.`);
  } else {
    console.error(`${step}Installing dependencies.`);
    if (!forTests) installWithoutTestTools();
    // Unlike `npm ci`, this keeps what is there, with the compiled driver.
    else runQuietly(`npm ${installed === partial ? "install --no-save" : "ci"} ${NPM_FLAGS}`);
    writeFileSync(stamp, wanted);
  }
  return prepareSqlite();
}

export function build({ always = false, step = "" } = {}) {
  const stamp = ".next/countersign-built";
  const digest = digestOf([...SOURCES, PYTHON_CORE, ...CONFIGS]);
  if (!always && existsSync("dist/cli.js") && stampIn(stamp) === digest) {
    if (step) console.error(`${step}The gate and its console are built already.`);
    return;
  }
  console.error(`${step}Building the gate and its console.`);
  for (const script of ["generate", "build:server", "build:console"])
    runQuietly(`npm run -s ${script}`);
  writeFileSync(stamp, digest);
}
