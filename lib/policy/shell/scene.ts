import { isAtHand, locate, resolve, type Location, type Workspace } from "../path/path";
import type { Bounds } from "./bounds";
import type { Declared } from "./declared";
import { judgeFile, type Role } from "./files";
import { weightOf, type CallName, type Findings, type Level, type Span } from "./findings";
import { FROM_INPUT, nameOf, type Arg } from "./words";

/** The folders that a command could be in. Null is one that the agent did not name. */
export type Folders = readonly (string | null)[];

/** What a scene asks of the walk through the command that it is part of. */
export interface Walker {
  readonly bounds: Bounds;
  readonly findings: Findings;
  readonly workspace: Workspace;
  readonly declared: Declared;
  start(words: Arg[], scene: Scene): void;
  text(text: string, span: Span): void;
  guess(words: Arg[], scene: Scene): void;
  /** The arguments and input of the command before, which is all that is known of what a pipe brings. */
  readonly said: Arg[];
  moveTo(folders: Folders, span: Span): void;
}

interface Standing {
  name: CallName | null;
  /** Whether the call is only a guess at what another program starts. */
  guessed?: boolean;
  /** Whether policy says what the call is, so that only the harm that the table knows of counts. */
  vouched?: boolean;
}

/** One program's call in its surroundings. An entry in the table says through this what the call does. */
export class Scene {
  constructor(
    private readonly walk: Walker,
    private readonly span: Span,
    private readonly folders: Folders,
    /** The here-document or here-string on its standard input. */
    readonly input: Arg | null,
    private readonly standing: Standing = { name: null },
  ) {}

  get declared(): Declared {
    return this.walk.declared;
  }

  /** The same surroundings, for the call of one program. */
  calling(name: CallName, vouched = false): Scene {
    return this.with({ name, vouched });
  }

  /** Adds a subcommand, or a word that says as much, to the call's name. */
  name(word: string): void {
    const { name } = this.standing;
    if (name && !name.includes(word)) name.push(word);
  }

  /** What is `unknown` leaves the command without a family. */
  note(level: Level, reason: string): void {
    this.record(level, reason, level === "unknown" ? null : this.standing.name);
  }

  /** The call is `unknown`, and yet its name tells a person what they would be allowing. */
  noteByName(reason: string): void {
    this.record("unknown", reason, this.standing.name);
  }

  /** The call does this with a file. */
  use(role: Role, arg: Arg): void {
    for (const cwd of this.folders) {
      const locate = (text: string) => this.locateFrom(cwd, text);
      const verdict = judgeFile(role, arg, { workspace: this.walk.workspace, locate });
      if (!verdict) continue;
      // A program's name does not say which file it changes outside the project.
      const [level, reason] = verdict;
      const name = level === "edit" ? this.standing.name : null;
      this.walk.findings.note({ ...this.span, level, reason }, name);
    }
  }

  /** The call starts another program. */
  start(words: Arg[]): void {
    this.walk.start(words, this);
  }

  /** The call may start a command that is somewhere among these words. By default, in what it is fed. */
  guess(words = this.walk.said): void {
    // The guess that this call came from tries the later words too.
    if (this.standing.guessed) return;
    this.walk.guess(words, this.with({ guessed: true }));
  }

  /** The call hands text to a shell. */
  interpret({ text, form }: Arg): void {
    this.walk.text(text, this.span);
    if (form !== "literal") this.note("unknown", "runs text that is computed");
  }

  /** The call changes the shell's folder. */
  moveTo(folder: Arg): void {
    this.walk.moveTo(this.in(folder).folders, this.span);
  }

  /** The same call, working in another folder. */
  in({ text, form }: Arg): Scene {
    const folders = this.folders.map((cwd) => resolve(text, cwd));
    // After a link, `..` takes the shell to one folder and other programs to another.
    const forks = this.locate(text).some(
      ({ absolute }, index) => absolute !== this.locateFrom(null, folders[index] ?? "").absolute,
    );
    if (form !== "literal" || forks) this.note("unknown", "works in a folder that is not known");
    this.walk.bounds.scan(folders.join().length);
    return new Scene(this.walk, this.span, folders, this.input, this.standing);
  }

  /** Under the name that it is known by as well, so that no spelling hides it from a rule. */
  list(written: string, args: Arg[]): void {
    const texts = args.filter((arg) => arg !== FROM_INPUT).map(({ text }) => text);
    for (const program of new Set([written, nameOf(written) || written]))
      this.walk.findings.commands.push({ program, args: texts });
  }

  /** Where a path could lead. */
  locate(text: string): Location[] {
    return this.folders.map((cwd) => this.locateFrom(cwd, text));
  }

  /** Whether a path could lead out of the project and the scratch folder. With no root, only its spelling tells. */
  leaves(text: string): boolean {
    if (this.walk.workspace.root === null) return /^[/~]|^\.\.(\/|$)/.test(text);
    return this.locate(text).some((location) => !isAtHand(location));
  }

  private with(standing: Partial<Standing>): Scene {
    const { walk, span, folders, input } = this;
    return new Scene(walk, span, folders, input, { ...this.standing, ...standing });
  }

  private record(level: Level, reason: string, name: CallName | null): void {
    const harmless = level === "unknown" || weightOf(level) <= weightOf("run");
    if (this.standing.vouched && harmless) return;
    this.walk.findings.note({ ...this.span, level, reason }, name);
  }

  private locateFrom(cwd: string | null, text: string): Location {
    const location = locate(text, { ...this.walk.workspace, cwd });
    const lengths = location.places.map((path) => path?.length ?? 0);
    this.walk.bounds.scan(Math.max(text.length + (cwd?.length ?? 0), ...lengths));
    return location;
  }
}
