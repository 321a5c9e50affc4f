import "../bin/node-version.js";
import { install, run } from "./set-up.js";

await install();
run("npm run -s generate");
(await import("tsx/esm/api")).register();
await import("./dev/front.js");
