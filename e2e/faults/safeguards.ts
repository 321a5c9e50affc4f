// Builds of the server with one safeguard cut out, to show that the campaign can fail.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../lib/server/package-path";

/** The text in the built server that upholds each, and what is put in its place. Each has a scene in scenes.ts. */
export const SAFEGUARDS = {
  /** An effect that is absent now is taken never to arrive. */
  doubt: {
    text: `if (unproven === "differs") return`,
    cut: `if (unproven === "absent") return "again"; if (unproven === "differs") return`,
  },
  /** An action that needs a person does not wait for one. */
  approval: { text: "why === null || action.review.approvedAt !== null", cut: "true" },
  /** Any record at the destination counts as the promised one. */
  evidence: { text: "expectations.length > 0 && unmet.length === 0", cut: "answer.status === 200" },
  /** Evidence counts even after another action was granted on the same resource. */
  order: { text: "if (later === null) return false;", cut: "return false;" },
  /** The destination is taken not to have shown the promised state before the grant, and is not read. */
  before: {
    text: "const reading = readingBefore(step, verify, runner);",
    cut: `return { shows: "other" }; const reading = null;`,
  },
  /** Waits go by the time of day. */
  stopwatch: { text: "extendWait(step);", cut: "" },
  /** An action that was open in a backup goes on from there. */
  restore: { text: "if (facts.restored) followRestore(step);", cut: "" },
  /** A key that a restored store does not know is taken for a new one. */
  forgotten: { text: "doubtIfRestored(step);", cut: "" },
  /** A commit whose reply is lost is taken to have failed, and is run again. */
  commit: { text: `ROLLED_BACK.test(fault.code ?? "")`, cut: "true" },
  /** Actions on one target do not wait for each other. */
  turns: { text: "holder !== null && keepsTurn(holder.action, id)", cut: "false" },
  /** Tools read the budget that they share without its lock. */
  sharing: { text: `shared ? "shared" : "tool"`, cut: `"tool"` },
  /** A run's lists are read without their lock. */
  lists: { text: `ofTheRun = () => "shared"`, cut: `ofTheRun = () => "tool"` },
  /** A cache's copy is taken for a fresh answer. */
  cache: { text: "if (!answer.age) return judged;", cut: "return judged;" },
  /** An allowance never runs out of calls. */
  count: { text: `"callsLeft" - 1`, cut: `"callsLeft"` },
  /** An allowance covers every call of its run, whatever the value of `by`. */
  reach: { text: "like,\n\t\tvalue.value,", cut: "like," },
};
export type Safeguard = keyof typeof SAFEGUARDS;

/** Copies the build into the folder, patches the copy, and returns the path of its command. */
export function buildWithout(safeguard: Safeguard, folder: string): string {
  for (const part of ["bin", "dist", "prisma", "package.json"])
    cpSync(packagePath(part), join(folder, part), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"));

  const { text, cut } = SAFEGUARDS[safeguard];
  let places = 0;
  for (const name of readdirSync(join(folder, "dist")).filter((name) => name.endsWith(".js"))) {
    const file = join(folder, "dist", name);
    const parts = readFileSync(file, "utf8").split(text);
    places += parts.length - 1;
    if (parts.length > 1) writeFileSync(file, parts.join(cut));
  }
  if (places !== 1) {
    throw new Error(
      `Cannot remove the ${safeguard} safeguard: the build has \`${text}\` in ${places} places, not one. Update e2e/faults/safeguards.ts.`,
    );
  }
  return join(folder, "bin", "countersign.js");
}
