import "../bin/node-version.js";
import { build, install } from "./set-up.js";

install();
build();
// The server runs in this process, so that signals reach it.
process.argv.splice(2, 0, "serve");
import("../dist/cli.js");
