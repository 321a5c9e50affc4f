// Visits every part of a command's syntax, and keeps track of the folders that it could be in.
import { forEachChild, parse } from "unbash";
import type {
  AndOr,
  Assignment,
  Command,
  For,
  ParsedScript,
  Redirection,
  SyntaxNode,
  Word,
} from "unbash";
import { excerpt } from "../file/excerpt";
import type { Workspace } from "../path/path";
import { Bounds } from "./bounds";
import type { Declared } from "./declared";
import type { Findings, Level, Span } from "./findings";
import { judgeRedirect, objectionTo } from "./grammar";
import { guessCalls, judgeStrangeWords } from "./guess";
import { judgeCall } from "./judge";
import { Scene, type Folders, type Walker } from "./scene";
import { isShellsOwn, judgeVariable } from "./variables";
import { bodyOf, holdsOnlyOutput, literal, valueOf, type Arg, type Known } from "./words";

const MOST_FOLDERS = 8;
const MOST_TURNS = 40;
const LONGEST_VALUE = 1000;
const SET_AGAIN = "sets a variable again, which is not followed";
const COMPUTED = "is computed, so its value is not known";

export class Walk implements Walker {
  readonly bounds = new Bounds();
  said: Arg[] = [];
  /** More than one after a `cd` that may have failed or been skipped. */
  private folders: Folders;
  /** Where the latest command leads if it succeeds, when it is a `cd`. */
  private destination: Folders | null = null;
  private loops = 0;
  /** The variables that are surely set by now. A loop's has its value in this turn. */
  private values = new Map<string, Arg>();
  /** The text that the positions of the nodes being visited count in. */
  private source = "";
  /** Positions in text that was unquoted to be parsed mean nothing outside, so this stands for them. */
  private pinned: Span | null = null;

  constructor(
    readonly findings: Findings,
    readonly workspace: Workspace,
    readonly declared: Declared,
  ) {
    this.folders = [workspace.cwd];
  }

  /** The whole command, or with `within`, text that the part there hands to a shell. */
  text(source: string, within: Span | null = null): void {
    this.bounds.admit(source);
    // Another shell does not see this one's variables.
    const { values } = this;
    this.values = new Map();
    this.pinning(within, () => this.visit({ ...parse(source), source }));
    this.values = values;
  }

  start(words: Arg[], scene: Scene): void {
    this.bounds.count(words.length);
    this.bounds.descend(() => judgeCall(words, scene));
  }

  guess(words: Arg[], scene: Scene): void {
    // Text that is guessed at is fed nothing, least of all itself.
    this.said = [];
    judgeStrangeWords(words, scene);
    this.findings.guess(() => guessCalls(words, scene));
  }

  moveTo(folders: Folders, span: Span): void {
    const all = [...new Set([...this.folders, ...folders])];
    if (this.loops > 0 || all.length > MOST_FOLDERS) {
      const reason = "changes folder too often to be followed";
      this.findings.note({ ...span, level: "unknown", reason });
    }
    this.folders = all.slice(-MOST_FOLDERS);
    this.destination = folders;
  }

  private visit(node: SyntaxNode): void {
    this.bounds.descend(() => {
      if (/Expansion|Substitution/.test(node.type)) this.bounds.scan(node.end - node.pos);
      const objection = objectionTo(node, this.source);
      if (!objection) return this.read(node);
      this.step(node, () => {
        this.read(node);
        this.note(node, "unknown", objection);
      });
    });
  }

  /** For a node that is read without being visited. */
  private object(node: SyntaxNode): void {
    const objection = objectionTo(node, this.source);
    if (objection) this.note(node, "unknown", objection);
  }

  private children(node: SyntaxNode): void {
    forEachChild(node, (child) => this.visit(child));
  }

  private read(node: SyntaxNode): void {
    switch (node.type) {
      case "Script":
        return this.scoped(() => this.script(node));
      case "CompoundList":
        return this.scoped(() => this.children(node));
      case "Statement":
        return node.background ? this.scoped(() => this.children(node)) : this.member(node.command);
      case "Command":
        return this.step(node, () => this.command(node));
      case "TestCommand":
        return this.step(node, () => this.children(node));
      case "AndOr":
        return this.chain(node);
      case "Redirected":
        // The files are opened before the command can change folder.
        for (const redirect of node.redirects) this.visit(redirect);
        return this.visit(node.command);
      case "Redirect":
      case "HereDoc":
      case "HereString":
        return this.step(node, () => void this.redirect(node));
      case "Word":
        return void this.word(node);
      case "Subshell": {
        const { folders, loops } = this;
        this.loops = 0;
        this.children(node);
        this.folders = folders;
        this.loops = loops;
        return;
      }
      case "For":
      case "While":
        this.loops++;
        if (node.type === "For") this.loop(node);
        else this.children(node);
        this.loops--;
        return;
      case "CommandExpansion":
      case "ProcessSubstitution":
        return this.step(node, () => {
          const unescaped = node.script?.source !== undefined;
          this.pinning(unescaped ? this.spanOf(node) : null, () => this.children(node));
        });
      default:
        return this.children(node);
    }
  }

  private script(script: ParsedScript): void {
    const [error] = script.errors ?? [];
    const outer = this.source;
    this.source = script.source ?? outer;
    // Bash runs the lines that come before a mistake, so what was parsed is still listed.
    if (error) {
      this.step(script, () => {
        this.note(script, "unknown", `does not parse: ${excerpt(error.message)}`);
        this.children(script);
      });
    } else this.children(script);
    this.source = outer;
  }

  /** Its body is read once for each value. Past too many, the variable is computed. */
  private loop({ name, wordlist = [], body }: For): void {
    const values = wordlist.map((word) => this.word(word));
    if (this.values.has(name.text)) this.note(name, "unknown", SET_AGAIN);
    const followed = values.length <= MOST_TURNS && name.text !== "_" ? values : [];
    for (const value of followed) {
      this.values.set(name.text, value);
      this.visit(body);
    }
    this.values.delete(name.text);
    if (followed.length === 0) this.visit(body);
  }

  /** What `read` sets may not be set afterwards, so it is forgotten. */
  private scoped(read: () => void): void {
    const before = [...this.values.keys()];
    read();
    this.keepOnly(before);
  }

  private keepOnly(names: string[]): void {
    for (const name of this.values.keys()) if (!names.includes(name)) this.values.delete(name);
  }

  /** A member of a list runs in this shell, so a variable that it sets holds for the next. */
  private member(node: SyntaxNode): void {
    const [only, ...more] =
      node.type === "Command" && !node.name ? [...node.prefix, ...node.suffix] : [];
    if (only?.type !== "Assignment" || more.length > 0) return this.visit(node);
    const { name, value, append, index } = only;
    const isPlain = value.type === "Word" && !append && !index && name !== "_" && isShellsOwn(name);
    if (!isPlain) return this.visit(node);
    this.step(node, () => {
      const set = this.word(value, this.known(), true);
      if (this.values.delete(name)) this.note(node, "unknown", SET_AGAIN);
      else if (set.text.length <= LONGEST_VALUE) this.values.set(name, set);
    });
  }

  /** After `cd a &&` the folder is certain. Once a link may have failed, it is any that was met. */
  private chain({ commands, operators }: AndOr): void {
    let met = this.folders;
    let certain = true;
    let surelySet: string[] | undefined;
    for (const [index, command] of commands.entries()) {
      this.member(command);
      surelySet ??= [...this.values.keys()];
      met = [...new Set([...met, ...this.folders])];
      certain &&= operators[index] === "&&";
      const moved = command.type === "Command" && command.name?.text === "cd";
      if (!certain) this.keepOnly(surelySet);
      if (!certain) this.folders = met;
      else if (moved && this.destination) this.folders = this.destination;
    }
  }

  private command(node: Command): void {
    const words = node.name ? [this.word(node.name)] : [];
    const shown = node.name?.text === "echo";
    for (const arg of node.args)
      words.push(arg.type === "Word" ? this.word(arg, this.known(), shown) : this.assign(arg));
    for (const part of node.prefix) if (part.type === "Assignment") this.assign(part);
    const inputs = node.redirects.map((redirect) => this.redirect(redirect));
    this.destination = null;
    const input = inputs.findLast(Boolean) ?? null;
    judgeCall(words, this.sceneAt(node, input));
    this.said = [...words.slice(1), ...(input ? [input] : [])];
  }

  /** A word that is only `shown` may hold what any command prints. */
  private word(word: Word, known = this.known(), shown = false): Arg {
    this.bounds.count(this.folders.length);
    this.object(word);
    if (!word.parts) return literal(word.value);
    this.children(word);
    const value = valueOf(word, known);
    if (value.form === "computed" && !(shown && holdsOnlyOutput(word.parts, known)))
      this.note(word, "unknown", COMPUTED);
    return value;
  }

  private assign(node: Assignment): Arg {
    const { name, value, index } = node;
    if (value.type === "ArrayValue" || index) {
      this.children(node);
      this.values.delete(name);
      this.note(node, "unknown", "sets an array, whose subscripts bash evaluates");
      return literal(node.text);
    }
    // To extend a variable, as in `PYTHONPATH=src:$PYTHONPATH`, is no more than to set it.
    const { text } = this.word(value, new Map([...this.known(), [name, literal(`$${name}`)]]));
    this.values.delete(name);
    judgeVariable(`${name}=${text}`, this.sceneAt(node));
    return literal(`${name}=${text}`);
  }

  /** Answers with the text that it feeds to the command, if any. */
  private redirect(node: Redirection): Arg | null {
    if (node.descriptor?.type === "FileDescriptorVariable") {
      this.note(node, "unknown", "sets a variable to a file descriptor");
    }
    if (node.type === "HereDoc") {
      this.children(node.body);
      this.object(node);
      const body = bodyOf(node, this.known());
      if (body.form === "computed") this.note(node.body, "unknown", COMPUTED);
      if (!node.closing) this.note(node, "unknown", "starts a here-document that never ends");
      return body;
    }
    const target = node.target ? this.word(node.target) : literal("");
    if (node.type === "HereString") return target;
    judgeRedirect(node, target, this.sceneAt(node));
    return null;
  }

  private known(): Known {
    const [folder, ...others] = this.folders;
    const known = new Map(this.values);
    if (folder?.startsWith("/") && others.length === 0) known.set("PWD", literal(folder));
    return known;
  }

  private pinning(span: Span | null, read: () => void): void {
    const before = this.pinned;
    this.pinned ??= span;
    read();
    this.pinned = before;
  }

  private spanOf({ pos, end }: SyntaxNode): Span {
    return this.pinned ?? { start: pos, end: Math.min(end, this.source.length) };
  }

  private sceneAt(node: SyntaxNode, input: Arg | null = null): Scene {
    return new Scene(this, this.spanOf(node), this.folders, input);
  }

  private step(node: SyntaxNode, read: () => void): void {
    this.findings.step(this.spanOf(node), read);
  }

  private note(node: SyntaxNode, level: Level, reason: string): void {
    this.findings.note({ ...this.spanOf(node), level, reason });
  }
}
