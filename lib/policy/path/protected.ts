// Well-known files, by name. Case is ignored, as it is on macOS and Windows.

const names = (list: string) => list.trim().split(/\s+/);

/** Each is secret, with all that lies under it. */
const SECRETS = names(`
  .ssh .gnupg .aws .azure .kube .docker/config.json .config/gcloud .config/gh .password-store
  .netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .vault-token .cargo/credentials.toml
  .envrc .dev.vars .bash_history .zsh_history .psql_history .countersign hook.env
  .claude.json .claude/.credentials.json .claude/settings.local.json .codex/auth.json
  .gemini/oauth_creds.json .gemini/mcp-oauth-tokens.json .copilot/config.json
  id_rsa id_dsa id_ecdsa id_ed25519 credentials.json secrets.json secrets.yaml secrets.yml
  etc/shadow etc/gshadow etc/ssh run/secrets library/keychains
`);

const SECRET_FORMS = [
  /(^|\/)\.env(\.[^/]*)?$(?<!\.(example|sample|template|dist))/,
  /[^/]\.(pem|key|p12|pfx|jks|keystore|tfstate|tfvars)$/,
  /(^|\/)(prod|production|secrets?|local)\.env$/,
  /(^|\/)proc\/.*\/(environ|mem)$/,
];

/** What decides how git, the shell, an editor, a build tool, an agent or this gate behaves, with all that lies under it. */
const SETTINGS = names(`
  .git .gitconfig .gitmodules .config/git .githooks .husky
  .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml
  .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .profile
  .zshrc .zshenv .zprofile .zlogin .zlogout .ripgreprc
  .claude .mcp.json .codex .cursor .gemini .copilot .github/hooks .github/copilot
  .vscode .idea .devcontainer .devcontainer.json
  .cargo .mvn maven-wrapper.properties gradle-wrapper.properties .bazelrc .bazelversion .bazeliskrc
  .yarn .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml
  pyrightconfig.json
  countersign.yaml countersign.db node_modules/countersign node_modules/.bin/countersign
`);

const holds = (list: string[], path: string) => {
  const whole = `/${path.toLowerCase()}/`;
  return list.some((name) => whole.includes(`/${name}/`));
};

export const isSecret = (path: string): boolean =>
  holds(SECRETS, path) || SECRET_FORMS.some((form) => form.test(path.toLowerCase().slice(-300)));

export const isSetting = (path: string): boolean => holds(SETTINGS, path);

const SECRET_NAMES = [".env.", ...SECRETS.filter((name) => /^\.|^[^/]*$/.test(name))];

/** Whether a pattern such as `.e*` reaches for a secret file. A bare `*` matches no hidden one. */
export const mayMatchSecret = (pattern: string): boolean =>
  pattern.split("/").some((name) => {
    const start = /^(\.|[^*?[]{3})[^*?[]*(?=[*?[])/.exec(name.toLowerCase())?.[0];
    return start && SECRET_NAMES.some((secret) => secret.startsWith(start));
  });

/** Whether a pattern such as `logs/*.log` takes from one folder a kind of file that no secret file is. */
export function sparesSecrets(pattern: string): boolean {
  const ending = /\.[a-z\d]{1,10}$/.exec(pattern.toLowerCase())?.[0];
  if (!ending || /[*?[(]/.test(pattern.slice(0, pattern.lastIndexOf("/") + 1))) return false;
  return !isSecret(`prod${ending}`) && !SECRETS.some((name) => name.endsWith(ending));
}

/** Whether searching this folder would reach the secrets of a person or a machine. */
export const holdsSecrets = (path: string): boolean =>
  /^(~[^/]*|([A-Z]:)?\/|\/etc|\/proc|\/root|([A-Z]:)?\/(home|Users)(\/[^/]+)?)(\/|\/\.(config|claude|docker))?$/.test(
    path,
  );
