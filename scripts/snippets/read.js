import { readFileSync } from "node:fs";

/** The fenced blocks of a Markdown file, each with the line that its code starts on. */
export function snippetsIn(file) {
  const text = readFileSync(file, "utf8");
  return [...text.matchAll(/^( *)```(\w*)\n(.*?)^\1```/gms)].map((match) => ({
    file,
    line: text.slice(0, match.index).split("\n").length + 1,
    language: match[2],
    code: match[3].replaceAll(new RegExp(`^${match[1]}`, "gm"), ""),
  }));
}
