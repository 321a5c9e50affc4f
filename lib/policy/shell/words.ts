// What a word will be once bash has expanded it, as far as the text alone tells.
import type { CommandExpansionPart, HereDoc, Word, WordPart } from "unbash";

const FORMS = ["literal", "pattern", "computed"] as const;

export interface Arg {
  /** Without its quotes. What is computed stands as it was written. */
  text: string;
  /** A pattern stands for any number of file names. */
  form: (typeof FORMS)[number];
}

/** The variables whose values are known, or are known not to matter. */
export type Known = ReadonlyMap<string, Arg>;

export const literal = (text: string): Arg => ({ text, form: "literal" });
const computed = (text: string): Arg => ({ text, form: "computed" });

/** Stands for the arguments that `xargs` adds. */
export const FROM_INPUT = computed("its input");

/** The name that a program is known by: `terraform` for `bin/Terraform.exe` and `terraform@1.9`. */
export const nameOf = (word: string): string =>
  (word.split(/[/\\#]/).at(-1) ?? "")
    .toLowerCase()
    .replace(/(?<=.)[@:=].*/s, "")
    .replace(/(?<=.)\.(exe|com|cmd|bat|ps1)$/, "");

export const valueOf = ({ parts, value }: Word, known: Known): Arg =>
  parts ? joined(parts, known, false) : literal(value);

export function bodyOf({ body, delimiter, operator }: HereDoc, known: Known): Arg {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const { text, form } = body.parts ? joined(body.parts, known, true) : literal(plain);
  return { text: operator === "<<-" ? text.replace(/^\t+/gm, "") : text, form };
}

function joined(parts: readonly WordPart[], known: Known, quoted: boolean): Arg {
  const values = parts.map((part) => valueOfPart(part, known, quoted));
  return {
    text: values.map(({ text }) => text).join(""),
    form: FORMS.findLast((form) => values.some((value) => value.form === form)) ?? "literal",
  };
}

function valueOfPart(part: WordPart, known: Known, quoted: boolean): Arg {
  // Outside quotes, bash splits a value into words and matches it against file names.
  const expanded = (value: Arg | undefined) =>
    !value?.text || (!quoted && /[\s*?[]/.test(value.text)) ? computed(part.text) : value;

  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return literal(part.value);
    case "AnsiCQuoted":
      // Bash ends the text at a NUL, and keeps a continued line that the parser joins.
      if (part.value.includes("\0") || part.text.includes("\\\n")) return computed(part.text);
      // A name that is spelled by its codes is one whose links the hook cannot have looked for.
      return /\\[xuU\d]/.test(part.text) ? computed(part.value) : literal(part.value);
    case "DoubleQuoted":
      return joined(part.parts, known, true);
    case "Glob": {
      const inner = joined(part.parts ?? [], known, false);
      return { text: part.text, form: inner.form === "computed" ? "computed" : "pattern" };
    }
    case "SimpleExpansion":
      // An exit status is a number, and which one makes no difference.
      return part.text === "$?" ? literal(part.text) : expanded(known.get(part.text.slice(1)));
    case "ParameterExpansion":
      return expanded(known.get(part.text.slice(2, -1)));
    case "CommandExpansion":
      return expanded(outputOf(part, known));
    default:
      return computed(part.text);
  }
}

/** Whether all that is computed in a word is the output of commands, or a variable that was set here. Each is judged itself. */
export const holdsOnlyOutput = (parts: readonly WordPart[], known: Known): boolean =>
  parts.every((part) =>
    part.type === "DoubleQuoted"
      ? holdsOnlyOutput(part.parts, known)
      : (part.type === "CommandExpansion" && part.text.startsWith("$(")) ||
        (part.type.endsWith("Expansion") &&
          known.has(/^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? "")) ||
        valueOfPart(part, known, true).form !== "computed",
  );

/** These print digits, with no space or slash among them, and which digits makes no difference. */
const NUMBER = /^\$\((nproc|date( -u)? (["']?)\+(%[YymdHMSsFTNj][-_:.TZ]?)+\3)\)$/;

/** The substitutions that are as good as literal: a number, `$(pwd)`, and `$(cat <<'EOF' … EOF)`. */
function outputOf({ text, script }: CommandExpansionPart, known: Known): Arg | undefined {
  if (text === "$(pwd)" || text === "`pwd`") return known.get("PWD");
  if (NUMBER.test(text)) return literal(text.replaceAll(" ", "_"));
  const [statement, ...more] = script?.commands ?? [];
  const command = statement?.command;
  if (command?.type !== "Command" || command.name?.text !== "cat" || more.length > 0) return;

  const [input, ...rest] = [...command.prefix, ...command.suffix];
  if (input?.type !== "HereDoc" || !input.delimiter?.quoted || input.descriptor) return;
  if (rest.length > 0) return;
  const lines = bodyOf(input, known).text.split("\n");
  return literal(lines.slice(0, lines.findLastIndex(Boolean) + 1).join("\n"));
}
