import type { Role } from "./files";
import type { Level, Verdict } from "./findings";
import type { Scene } from "./scene";
import type { Arg } from "./words";

/** What is known of one program, or of one of its subcommands. Whatever it leaves out is `unknown`. */
export interface Program {
  /** The least that a call is. Its files may raise it. */
  level: Level;
  /** The reason for that level, completing "this part …". */
  does?: string;
  /** It is `unknown`, and yet its name says what it does, so it has a family. */
  named?: true;
  /**
   * The options that are known to do no more, with spaces between:
   *
   * - `-abc`, `--all`: switches, and `-#` for a number such as `-20`
   * - `-n=`, `--lines=`: takes a value
   * - `-f=read`, `-o=write`: takes a file, which it uses in that role
   * - `-C=folder`: takes the folder that it works in
   * - `--color=?`: may have a value attached
   *
   * Without this, every argument is an operand.
   */
  options?: string;
  /** What the other options do, for those that people reach for. A key may hold several. */
  refused?: Record<string, Verdict>;
  /** The role of each operand, the last repeating. By default there may be none, or from `run` up, any. */
  operands?: Role[] | ((call: Call) => Role[]);
  /** No option at all makes it write or run anything, so `*` may safely match a file named like one. */
  inert?: true;
  /** Given only `--help` after it, each of its subcommands prints its manual and does nothing else. */
  helps?: true;
  subcommands?: Programs;
  /** For a first operand that is known by its form, such as a script's file. The entry gets it too. */
  forms?: [RegExp, Program][];
  /** For a subcommand that is not listed, which it gets as its first operand. */
  otherwise?: Program;
  /** It starts the command that follows its options and this many operands. */
  wraps?: number;
  /** For what the keys above cannot say. It answers for the operands, unless `operands` is given. */
  judge?: (call: Call, scene: Scene) => void;
}

/** A key may hold several names, with spaces between. */
export type Programs = Record<string, Program>;

export interface Call {
  options: { name: string; value: Arg | null; role: Role | "folder" }[];
  operands: Arg[];
  /** Whether a `--` ended its options. */
  ended: boolean;
  /** Whether any of these options was given. */
  has(...names: string[]): boolean;
}

export const never = (level: Level, does: string): Program => ({ level, does });

/** What a person must agree to, and may agree to for good. */
export const byName = (does: string): Program => ({ level: "unknown", does, named: true });

const BEFORE_COMMAND = /^(run|exec|debug|ssh|foreach|-x|--exec(=.*)?)$/s;

/** For a program that starts others after a word such as `run` or `exec`. */
export function guessAfterVerb({ operands }: Call, scene: Scene): void {
  const at = operands.findIndex(({ text }) => BEFORE_COMMAND.test(text));
  if (at < 0) return;
  scene.note("unknown", "may start a command that is not understood");
  scene.guess(operands.slice(operands[at]?.text.includes("=") ? at : at + 1));
}

const indexes = new WeakMap<Programs, Map<string, Program>>();

export function lookUp(programs: Programs, name: string): Program | undefined {
  const index =
    indexes.get(programs) ??
    new Map(
      Object.entries(programs).flatMap(([names, program]) =>
        names.split(/\s+/).map((each) => [each, program] as const),
      ),
    );
  indexes.set(programs, index);
  return index.get(name);
}
