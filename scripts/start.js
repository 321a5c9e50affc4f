import "../bin/node-version.js";
import { build, install } from "./set-up.js";

const sqlite = install({ forTests: false, step: "1/3 " });
build({ step: "2/3 " });
const notice = setTimeout(console.error, 1000, "    SQLite's driver is still being compiled.");
await sqlite;
clearTimeout(notice);
console.error("3/3 Starting.");
// The server runs in this process, so that signals reach it.
process.argv.splice(2, 0, "serve");
import("../dist/cli.js");
