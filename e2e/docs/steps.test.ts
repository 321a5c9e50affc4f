import { expect, it } from "vitest";
import { showsAs, stepsOf } from "./steps";

const block = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

it("reads a guide's files, commands and screenshots in order", () => {
  const guide = [
    block("js", "// a.mjs\nrun();"),
    block("console", "$ one \\\n    --more\nDone.\n$ two"),
    "![The queue](../images/queue.png)",
  ];
  expect(stepsOf(guide.join("\n"))).toEqual([
    { file: "a.mjs", text: "// a.mjs\nrun();\n" },
    { command: "one \\\n    --more", shown: "\nDone.\n" },
    { command: "two", shown: "\n" },
    { image: "queue.png" },
  ]);
});

it.each([
  block("sh", "countersign status"),
  block("console", "countersign status"),
  block("yaml", "version: 1"),
  "Then run `countersign status`.",
  "Then run:\n\n    countersign status\n",
])("refuses a step that it would not run: %j", (guide) => {
  expect(() => stepsOf(guide)).toThrow("This would not be run");
});

it("holds the whole output to what the guide shows", () => {
  expect("Halted (all).\nTo lift it: halt_1\n").toMatch(
    showsAs("Halted (all). To lift it: halt_…"),
  );
  expect("Halted.\nwarning: but not all").not.toMatch(showsAs("Halted."));
  expect("unverified: no").not.toMatch(showsAs("verified: …"));
  expect("anything").not.toMatch(showsAs("\n"));
});
