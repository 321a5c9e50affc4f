import "../bin/node-version.js";
import { existsSync } from "node:fs";
import { build, install } from "./set-up.js";

// npm may be in the middle of installing this package from git, with the dependencies in place.
await Promise.all([existsSync("node_modules") || install(), build({ always: true })]);
