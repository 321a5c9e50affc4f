// Programs that change the files they are given. Their recursive options are left out.
import type { Role } from "../files";
import type { Level } from "../findings";
import type { Program, Programs } from "../program";
import { literal } from "../words";

const changes = (options: string): Program => ({ level: "edit", options, operands: ["change"] });

const recursively = (level: Level, does: string): Program["refused"] => ({
  "-r -R --recursive": [level, `${does} folders with all that they hold`],
});

/** The last operand may be a file, or a folder in which each source keeps its name. */
const transfers = (options: string, source: Role): Program => ({
  level: "edit",
  options,
  judge({ operands }, scene) {
    const target = operands.at(-1) ?? literal("");
    if (operands.some(({ form }) => form !== "literal")) {
      scene.note("unknown", "changes files that it does not name one by one");
    }
    for (const operand of operands.slice(0, -1)) {
      const name = operand.text.split("/").findLast(Boolean) ?? "";
      scene.use(source, operand);
      scene.use("change", literal(`${target.text}/${name}`));
    }
    if (scene.locate(target.text).some(({ secret }) => secret)) scene.use("change", target);
  },
});

export const EDITORS: Programs = {
  touch: changes("-acm --no-create"),
  mkdir: changes("-pv --parents --verbose"),
  rmdir: changes("-v"),
  unlink: { ...changes(""), operands: ["delete"] },
  rm: {
    ...changes("-fv --force --verbose"),
    operands: ["delete"],
    refused: recursively("destroy", "deletes"),
  },
  cp: {
    ...transfers("-fnpuv --force --no-clobber --verbose", "read"),
    refused: recursively("unknown", "copies"),
  },
  mv: transfers("-fnuv --force --no-clobber --verbose", "change"),
  tee: { level: "read", options: "-ai --append", operands: ["write"] },
  chmod: {
    ...changes("-cfv"),
    refused: recursively("unknown", "changes"),
    operands: ["text", "change"],
    judge({ operands: [mode] }, scene) {
      if (
        !/^(0?[0-7][0145]{2}|[ugoa]*[-+=][rxX]+|u?[-+=][rwxX]+|[ugoa]+-[rwx]+)$/.test(
          mode?.text ?? "",
        )
      ) {
        scene.note("unknown", "lets others write a file, or run it as its owner");
      }
    },
  },
};
