// What a guide asks its reader to do, read from its Markdown.

type Step = { file: string; text: string } | { command: string; shown: string } | { image: string };

const FENCED = /^ *(?:```|~~~)(.*)\n([^]*?)^ *(?:```|~~~)$/;
const IMAGE = /!\[[^\]]*\]\([^)]*\/([^/)]+)\)/;
const COMMAND_IN_TEXT = /`((?:countersign|npx|node|curl) [^`]*)`|^ {4}(\S.*)/;
const PARTS = new RegExp([FENCED, IMAGE, COMMAND_IN_TEXT].map((r) => r.source).join("|"), "gm");

/** Throws at anything that looks like a step and would not be run. */
export function stepsOf(markdown: string): Step[] {
  return [...markdown.matchAll(PARTS)].flatMap(([part, language, code, image]): Step[] => {
    if (image) return [{ image }];
    if (language === "console" && code?.startsWith("$ ")) return commandsOf(code);
    const file = /^(?:#|\/\/) (\w+\.(?:mjs|json|yaml))\n/.exec(code ?? "")?.[1];
    if (file && code) return [{ file, text: code }];
    throw new Error(
      `This would not be run. Put a command after "$ " in a console block, and name a file in its first line:\n${part}`,
    );
  });
}

const commandsOf = (session: string) =>
  session
    .split(/^\$ /m)
    .slice(1)
    .map((text) => {
      const end = text.search(/(?<!\\)\n/);
      return { command: text.slice(0, end), shown: text.slice(end) };
    });

/** Matches a whole output, however its lines are broken. "…" stands for what the guide leaves out. */
export function showsAs(shown: string): RegExp {
  const literal = (text: string) =>
    text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(/\s+/g, "\\s+");
  const pieces = shown.trim().split(/\s*…\s*/);
  return new RegExp(`^\\s*${pieces.map(literal).join("[^]*")}\\s*$`);
}
