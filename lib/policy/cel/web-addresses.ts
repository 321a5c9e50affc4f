// The web addresses in a text: whatever a mail or chat program would let a reader click.

/** Up to the end of a word, a bracket, a quote, or the next address. */
const REST = String.raw`(?:(?!https?:)[^\s<>"'\x60()[\]])`;
/** What comes before an `@` is not the host, whatever it looks like. */
const USER = String.raw`(?:[^\s/<>"]{0,256}@)?`;
const WITH_SCHEME = new RegExp(
  String.raw`((?:https?:[/\\]{0,8}|ftps?://|(?<=[("'=])//)${USER}${REST}+)`,
  "iu",
);
const WORDS = new RegExp(String.raw`([\p{L}\p{N}@._-]+)((?::\d{1,5})?[/?]${REST}*)?`, "giu");

/** With any other ending, a bare name is as likely to be a file's as a host's. */
const COMMON_DOMAINS = new Set(
  "com net org edu gov info biz io co ai app dev me xyz top site online link shop ly uk de fr nl eu us ca au ru cn jp in br".split(
    " ",
  ),
);
const CLOSING = ".,;:!?*_";

function trimmed(text: string): string {
  let end = text.length;
  while (end > 0 && CLOSING.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function withoutScheme(text: string): string[] {
  return Array.from(text.matchAll(WORDS)).flatMap(([, word = "", rest = ""]) => {
    const [name, path] = [trimmed(word).replace(/^[._-]+/, ""), trimmed(rest)];
    const labels = name.toLowerCase().split(".");
    const domain = labels.at(-1) ?? "";
    if (labels.length < 2 || (name.includes("@") && !path)) return [];
    const isHost = /^\p{L}[\p{L}\d-]+$/u.test(domain) || /^(?:\d{1,3}\.){3}\d{1,3}$/.test(name);
    const isAddress = path ? isHost : labels[0] === "www" || COMMON_DOMAINS.has(domain);
    return isAddress ? name + path : [];
  });
}

export const webAddressesIn = (text: string): string[] =>
  text.split(WITH_SCHEME).flatMap((part, n) => (n % 2 === 1 ? trimmed(part) : withoutScheme(part)));
