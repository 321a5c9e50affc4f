// Rewords YAML syntax errors for someone who edits a policy. The parser's own messages use grammar terms.
import type { Document, YAMLError } from "yaml";
import { findUnclosed } from "./unclosed";

interface Fault {
  /** An offset in the text. */
  at: number;
  message: string;
}

interface Row {
  at: number;
  line: number;
  /** Where its key begins, and where its dash does if it has one. */
  column: number;
  indent: number;
  /** From its key on. */
  said: string;
}

const KEY = /^("[^"]*"|'[^']*'|[^\s:]+(?::[^\s:]+)*):(?:\s+|$)/;

/** The lines that are neither blank nor comments. */
function rowsOf(text: string): Row[] {
  let next = 0;
  return text.split("\n").flatMap((row, index) => {
    const at = next;
    next += row.length + 1;
    if (/^\s*(#|$)/.test(row)) return [];
    const column = /^ *(- +)*/.exec(row)?.[0].length ?? 0;
    return { at, line: index + 1, column, indent: row.search(/\S/), said: row.slice(column) };
  });
}

export function explainFault(text: string, document: Document, fault: YAMLError): Fault {
  const unclosed = findUnclosed(text, document, fault);
  if (unclosed) return unclosed;
  const [at] = fault.pos;
  const plain = byCode(fault, text.slice(at, at + 2));
  if (plain) return { at, message: plain };

  if (/^\S#$/.test(text.slice(at - 1, at + 1)))
    return { at, message: 'a space is missing before "#"' };

  const rows = rowsOf(text);
  // A fault of indentation is placed on the spaces, or on a comment above them.
  const start = at + (/^(\s*#.*)*\s*/.exec(text.slice(at))?.[0].length ?? 0);
  const index = rows.findLastIndex((row) => row.at <= start);
  const [row, next] = [rows[index], rows[index + 1]];
  if (!row) return { at, message: "this cannot be read as YAML" };

  const atStart = start <= row.at + row.column;
  const ofLine = faultOfLine(row, fault) ?? (atStart ? null : faultOfValue(row, text, start));
  if (ofLine) return { at: row.at, message: ofLine };
  const runsOn = !atStart && fault.code === "BLOCK_AS_IMPLICIT_KEY";
  if (runsOn && next) return misaligned(next, rows.slice(0, index + 1));
  if (atStart) return misaligned(row, rows.slice(0, index));
  return { at, message: `"${text.charAt(start)}" is not expected here` };
}

function byCode({ code }: YAMLError, written: string): string | null {
  if (code === "TAB_AS_INDENT") return "a tab is used to indent; YAML takes only spaces";
  if (code === "MULTIPLE_DOCS") return 'a second document starts here; remove the "---"';
  if (code === "RESOURCE_EXHAUSTION") return "this is nested too deeply";
  if (code === "BAD_DQ_ESCAPE") return `inside "…", write ${written} as \\${written}, or use '…'`;
  if (code === "BLOCK_IN_FLOW")
    return 'a comma is missing inside { } or [ ], or a value that holds ": " needs quotes';
  return null;
}

function faultOfLine({ said }: Row, { code }: YAMLError): string | null {
  if (/^([<=>])\1{6}/.test(said)) return "this line is left from a merge conflict";
  if (/^-\w/.test(said)) return "a space is missing after the dash";
  const word = /^[\w./*-]+/.exec(said)?.[0];
  const lacksKey = ["MULTILINE_IMPLICIT_KEY", "BLOCK_AS_IMPLICIT_KEY", "MISSING_CHAR"].includes(
    code,
  );
  if (!word || !lacksKey || KEY.test(said)) return null;
  return said.startsWith(`${word}:`)
    ? `a space is missing after "${word}:"`
    : `a colon is missing after "${word}"`;
}

function faultOfValue({ said }: Row, text: string, at: number): string | null {
  const value = said.replace(KEY, "");
  const [first, found] = [value.charAt(0), text.charAt(at)];
  if (found === "{" && text.charAt(at - 1) === "$")
    return 'inside { } or [ ], put quotes around a value that holds "{"';
  if (found === ",") return "there is a comma too many";
  if (first === "'" && text.charAt(at - 1) === "'" && /\w/.test(found))
    return "inside '…', write an apostrophe twice";
  if (/^(["'[\]{}@`%|>*&]|[-?:] )/.test(value))
    return `put quotes around the whole value, since it starts with ${first}`;
  return /:(\s|$)/.test(value.replace(/\s#.*/, ""))
    ? 'put quotes around a value that holds ": "'
    : null;
}

/** Compares the row's indentation with the nearest level that it could belong to. */
function misaligned(row: Row, above: Row[]): Fault {
  const open: { line: number; indent: number }[] = [];
  for (const { line, column, indent } of above.toReversed())
    for (const each of [column, indent])
      if (each < (open.at(-1)?.indent ?? Infinity)) open.push({ line, indent: each });
  const distance = ({ indent }: { indent: number }) => Math.abs(indent - row.indent);
  const [nearest] = open.sort((one, other) => distance(one) - distance(other));
  if (!nearest || nearest.indent === row.indent) {
    const message = "this line does not fit those above it; check its indentation, dash and colon";
    return { at: row.at, message };
  }
  const spaces = `${row.indent} ${row.indent === 1 ? "space" : "spaces"}`;
  const message = `this line is indented by ${spaces}, and line ${nearest.line} by ${nearest.indent}; keys that belong together must line up`;
  return { at: row.at, message };
}
