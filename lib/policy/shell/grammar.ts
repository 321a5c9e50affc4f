// What bash's own syntax does, apart from the programs that it starts.
import type { Redirect, SyntaxNode } from "unbash";
import type { Scene } from "./scene";
import { isShellsOwn } from "./variables";
import type { Arg } from "./words";

// Bash evaluates text as arithmetic, and then runs any substitution in a subscript: `$(( 'a[$(x)]' ))`.
const ARITHMETIC = "is arithmetic, in which bash can run text as a command";

// Bash joins the lines first, and the parser does not.
const SPLIT_EXPANSION = "breaks a line after a $, which hides what is expanded";

/** Why this syntax is `other` whatever it holds, or null. */
export function objectionTo(node: SyntaxNode, source: string): string | null {
  switch (node.type) {
    case "Command": {
      // The parser passes over this mistake in silence.
      const stray = node.name && /^(?:[ \t]|\\\n)*\(/.test(source.slice(node.name.end));
      return stray ? "does not parse: unexpected token '('" : null;
    }
    case "Word": {
      const open = node.parts?.filter(({ type }) => type !== "SingleQuoted") ?? [node];
      return open
        .map(({ text }) => text)
        .join("")
        .includes("$\\\n")
        ? SPLIT_EXPANSION
        : null;
    }
    case "HereDoc":
      return !node.delimiter?.quoted && node.body.text.includes("$\\\n") ? SPLIT_EXPANSION : null;
    case "Function":
      return "defines a function, which can stand in for any program";
    case "Coproc":
    case "Select":
      return `uses ${node.type.toLowerCase()}, which is not followed`;
    case "ArithmeticCommand":
    case "ArithmeticFor":
      return ARITHMETIC;
    case "For":
      return isShellsOwn(node.name.text) ? null : "sets a variable for each turn of a loop";
    case "TestUnary":
      return ["-v", "-R"].includes(node.operator) ? ARITHMETIC : null;
    case "TestBinary": {
      const numbers = [node.left, node.right].every(({ text }) => /^(\d+|\$\?)$/.test(text));
      return /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) && !numbers ? ARITHMETIC : null;
    }
    default:
      return null;
  }
}

export function judgeRedirect({ operator, descriptor }: Redirect, target: Arg, scene: Scene): void {
  const copies = operator.endsWith("&") && /^(\d+-?|-)$/.test(target.text);
  const reads = operator === "<" || operator === "<&";
  // A file that is open for reading as descriptor 1 can be written through /dev/stdout.
  const usual = reads
    ? !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 0)
    : !copies || /^[12-]$/.test(target.text);

  if (!usual) scene.note("unknown", "rearranges file descriptors");
  else if (!copies) scene.use(reads ? "read" : "write", target);
}
