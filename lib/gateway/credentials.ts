// Which parts of a server's entry are taken for credentials.

const CREDENTIAL = /key|token|secret|pass|pwd|credential|auth(?!or(?!iz))|cookie|dsn/i;
/**
 * A shorter value, such as a port, would match answers by chance, so it counts only if its name
 * looks secret.
 */
const SHORTEST_UNNAMED = 8;

interface Entry {
  /** What was taken from the gateway's environment. */
  variables: [name: string, value: string][];
  /** Its `env`, or its headers and query. */
  named: Record<string, string>;
  others: string[];
}

export function credentialsIn({ variables, named, others }: Entry): string[] {
  const all = [...variables, ...Object.entries(named)];
  const byName = all.flatMap(([name, value]) => (CREDENTIAL.test(name) ? value : []));
  const found = [
    ...variables.flatMap(([, value]) => (value.length >= SHORTEST_UNNAMED ? value : [])),
    ...byName.map((value) => value.replace(/^(Bearer|Basic|Token) +/i, "")),
    ...[...all.map(([, value]) => value), ...others].flatMap(passwordIn),
  ];
  // The longest first, or a password would be cut out of an address that then no longer matches.
  return [...new Set(found)].sort((a, b) => b.length - a.length);
}

function passwordIn(text: string): string[] {
  const password = /:\/\/[^/:@]*:([^/]+)@/.exec(text)?.[1];
  // Also the password with its URL escapes decoded, which is how the server would echo it.
  return password ? [password, new URLSearchParams(`it=${password}`).get("it") ?? ""] : [];
}
