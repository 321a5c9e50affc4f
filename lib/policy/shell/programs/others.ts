// These would be `unknown` without an entry. It gives a reviewer a better reason, and the right harm.
import type { Verdict } from "../findings";
import { byName, guessAfterVerb, never, type Program, type Programs } from "../program";

/** Not understood, and worse if an argument or its input matches `form`. */
const worseIf = (does: string, form: RegExp, verdict: Verdict): Program => ({
  ...never("unknown", does),
  judge({ operands }, scene) {
    if ([...operands, scene.input].some((arg) => form.test(arg?.text ?? "")))
      scene.note(...verdict);
  },
});

export const OTHERS: Programs = {
  "wget http https xh nc ncat socat telnet ftp scp sftp rsync rclone ping dig nslookup host":
    worseIf("reaches the network", /^(--delete(-\w+)?|(--method=)?DELETE|delete|purge)$/, [
      "destroy",
      "deletes something at its destination",
    ]),
  "psql pgcli mysql mariadb mongo mongosh redis-cli sqlite3 duckdb sqlcmd pg_restore": worseIf(
    "acts on a database",
    /\b(drop|dropDatabase|truncate|delete|deleteMany|flushall|flushdb)\b/i,
    ["destroy", "may delete from a database"],
  ),
  "apt apt-get dpkg dnf yum apk brew conda mamba gem pipx rustup winget choco": {
    ...never("install", "installs or removes software"),
    subcommands: {
      push: never("publish", "publishes a package"),
      yank: never("destroy", "withdraws a published package"),
      "list info search outdated show": { level: "fetch", options: "", operands: ["remote"] },
    },
    otherwise: { ...never("install", "installs or removes software"), judge: guessAfterVerb },
  },
  "kill pkill killall systemctl launchctl service crontab shutdown reboot": never(
    "unknown",
    "controls other processes",
  ),
  "dd shred srm truncate mkfs wipefs dropdb rimraf del rd": never("destroy", "destroys data"),
  "patch tar unzip 7z cpio install rename": never("unknown", "writes files that it does not name"),
  "chown chgrp": never("unknown", "changes who owns a file"),
  ln: never("unknown", "makes a link, through which a later command could leave the project"),
  "open xdg-open": never("unknown", "opens a file or an address in another program"),
  "claude codex gemini copilot aider": { ...never("unknown", "starts another agent"), helps: true },
  "gzip gunzip zip": byName("packs or unpacks files"),
  "security op pass vault gpg ssh-add ssh-keygen": never("protected", "handles keys or secrets"),
  printenv: never("protected", "shows the environment, which holds secrets"),
  countersign: never("protected", "acts on the gate itself"),
};
