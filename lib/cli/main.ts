import { VERSION } from "../server/package-path";
import { commands } from "./commands";
import { runProgram } from "./program";

runProgram(commands, VERSION);
