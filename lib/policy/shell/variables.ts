// A variable can change what any program does, as PATH, PAGER and LD_PRELOAD do. These are known not to.
import type { Scene } from "./scene";
import { judgeVerb } from "./task-names";
import { literal } from "./words";

const anyOf = (names: string) => new RegExp(`^(${names.trim().split(/\s+/).join("|")})$`);

/** They change only how output looks. */
const COSMETIC = anyOf(
  "LANG LANGUAGE LC_[A-Z]+ TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CI",
);

/** They matter only to interpreters and build tools, which are `run` already. */
const FOR_PROJECT_CODE = anyOf(`
  DEBUG VERBOSE LOG_LEVEL PORT HOST
  PYTHON[A-Z]+ PYTEST_[A-Z_]+ DJANGO_SETTINGS_MODULE MPLBACKEND [A-Z]+_NUM_THREADS FLASK_APP
  NODE_OPTIONS NODE_PATH NODE_NO_WARNINGS NODE_ENV
  RUST_LOG RUST_BACKTRACE RUSTFLAGS RUSTDOCFLAGS CARGO_TERM_COLOR
  CGO_ENABLED GOOS GOARCH GOFLAGS GODEBUG GOEXPERIMENT GOMAXPROCS GOWORK
  CFLAGS CXXFLAGS CPPFLAGS LDFLAGS ASAN_OPTIONS UBSAN_OPTIONS JAVA_OPTS GRADLE_OPTS MAVEN_OPTS
`);

/** A value that can name no file, program or host: it switches something in the project's code. */
const SWITCH = /^(\d+|true|false|yes|no|on|off|test|testing|dev|development|local)$/i;

/** With these, even such a value changes which program runs, skips a hook or waives a safeguard. */
const NO_SWITCH =
  /^(GIT|GH|LD|DYLD|BASH|SSH|AWS|TF|NPM|PIP|DOCKER|KUBE|CLAUDE|COUNTERSIGN|HUSKY|LEFTHOOK|OVERCOMMIT|PRE_COMMIT|XDG|POSIX)|^(ENV|IFS|PS\d|SKIP|PWD|OLDPWD|YES)$|PATH|HOME|DIR|SHELL|PAGER|EDITOR|VISUAL|PROXY|CONFIG|GLOB|FORCE|CONFIRM|APPROVE|DANGER|UNSAFE|INSECURE|ALLOW|DISABLE|VERIFY|TLS|SSL|PROD|LIVE|DRY/i;

/** `assignment` is `NAME=value`, or a name alone. */
export function judgeVariable(assignment: string, outer: Scene): void {
  const [, name = "", value = ""] = /^([^=]*)=?(.*)/s.exec(assignment) ?? [];
  if (COSMETIC.test(name)) return;
  const scene = outer.calling([`${name}=`]);
  const isSwitch = /^[A-Z]\w*$/.test(name) && SWITCH.test(value) && !NO_SWITCH.test(name);
  if (isSwitch || FOR_PROJECT_CODE.test(name)) {
    scene.note("run", "changes how the project's code runs");
    if (isSwitch) judgeVerb(literal(name), scene);
  } else scene.note("unknown", "sets a variable that may change what programs do");
}

/** A variable in lower case is not exported, unless it was before. Zsh ties `path` and its like to `PATH`. */
export const isShellsOwn = (name: string): boolean =>
  /^[a-z_][a-z0-9_]*$/.test(name) && !/^(cd|f|man|mail|module_)?path$|_proxy$|^npm_/.test(name);
