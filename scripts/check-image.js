// Builds the Dockerfile with buildah, which needs root but no engine or registry, and uses the image.
// The base is made of this machine's Node. The checkout's install and build go in with the sources, so
// the Dockerfile finds them up to date, as it does only if .dockerignore has let every source through.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, install } from "./set-up.js";
import { env, listeningAt, POLICY, tryOut } from "./try-out.js";

const PROGRAMS = ["sh", "env", "id", "install", "ln", "mkdir", "mv", "rm"];
const BUILT = ["!node_modules", "!dist", "!.next", ".next/cache"];

await Promise.all([install(), build()]);
const startedAt = performance.now();
const scratch = mkdtempSync(join(tmpdir(), "countersign-image-"));
const at = (...names) => join(scratch, ...names);
const storage = ["--storage-driver=vfs", `--root=${at("store")}`, `--runroot=${at("run")}`];
const output = (program, ...args) =>
  execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" }).trim();
const buildah = (...args) => output("buildah", ...storage, ...args);
const which = (name) => realpathSync(output("sh", "-c", `command -v ${name}`));

function makeBase() {
  const copy = (from, to = from) =>
    cpSync(from, at("base", to), { recursive: true, dereference: true });
  const programs = [...PROGRAMS.map((name) => [name, which(name)]), ["node", process.execPath]];
  for (const [name, path] of programs) {
    copy(path, `usr/bin/${name}`);
    for (const library of output("ldd", path).match(/\/\S+/g)) copy(library);
  }
  copy(join(which("npm"), "../.."), "usr/lib/npm");
  symlinkSync("../lib/npm/bin/npm-cli.js", at("base/usr/bin/npm"));
  symlinkSync("usr/bin", at("base/bin"));
  for (const folder of ["usr/local/bin", "tmp"]) mkdirSync(at("base", folder), { recursive: true });

  const container = buildah("from", "scratch");
  buildah("copy", container, at("base"), "/");
  buildah("config", "--env=PATH=/usr/local/bin:/usr/bin", container);
  buildah("commit", "--quiet", "--rm", "--format=docker", container, "localhost/base");
}

function makeImage() {
  writeFileSync(at("ignore"), [readFileSync(".dockerignore", "utf8"), ...BUILT].join("\n"));
  const bases = ["BASE", "BUILD_BASE"].map((name) => `--build-arg=${name}=localhost/base`);
  // OCI's own format has no health check.
  const flags = [
    "--isolation=chroot",
    "--pull-never",
    "--format=docker",
    `--ignorefile=${at("ignore")}`,
  ];
  buildah("bud", ...flags, ...bases, "--tag=localhost/countersign", ".");
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function useImage() {
  const container = buildah("from", "--pull-never", "localhost/countersign");
  const { Entrypoint, Cmd, Healthcheck } = JSON.parse(buildah("inspect", container)).Docker.config;
  const variables = { LISTEN_HOST: "127.0.0.1", LISTEN_PORT: await freePort(), NAME: "staging" };
  const flags = Object.entries(variables).map(
    ([name, value]) => `--env=COUNTERSIGN_${name}=${value}`,
  );
  const inside = ["run", "--isolation=chroot", ...flags, container, "--"];
  const checkHealth = () => buildah(...inside, ...Healthcheck.Test.slice(1));
  assert.notEqual(buildah(...inside, "id", "-u"), "0");

  buildah(...inside, "sh", "-c", 'echo "$0" > policy.yaml', POLICY);
  const key = buildah(...inside, ...Entrypoint, "key", "create", "--agent", "writer");
  const serve = [...storage, ...inside, ...Entrypoint, ...Cmd, "--policy", "policy.yaml"];
  const server = spawn("buildah", serve, { env, stdio: ["ignore", "pipe", 2] });
  const exited = once(server, "exit");
  try {
    mkdirSync(at("agent/node_modules"), { recursive: true });
    symlinkSync(process.cwd(), at("agent/node_modules/countersign"));
    writeFileSync(at("agent/package.json"), '{ "type": "module" }');
    const page = await tryOut(await listeningAt(server), key, at("agent"));
    assert.match(page, /<title>Sign in · staging · Countersign/);
    checkHealth();
  } finally {
    server.kill();
    await exited;
  }
  assert.throws(checkHealth, /ECONNREFUSED/, "The health check passed with no server.");
}

try {
  makeBase();
  makeImage();
  await useImage();
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(`image: built, served the console and took an action to verified, in ${seconds} s.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
