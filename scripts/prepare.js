// npm runs `prepare` before it packs, whether for a tarball or for an install from a git URL, and
// those need a build. It also runs it on every install in a checkout, where `npm start` builds.
import { execSync } from "node:child_process";
import { realpathSync } from "node:fs";

const { npm_command: command, npm_config_local_prefix: project } = process.env;
const inCheckout = project !== undefined && realpathSync(project) === realpathSync(".");

if (command === "pack" || command === "publish" || !inCheckout) {
  // Standard output is left to npm, which prints the tarball's name there.
  execSync("npm run build && npm run build:sdk", { stdio: ["ignore", 2, 2] });
}
