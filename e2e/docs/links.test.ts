import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, it } from "vitest";

const filesIn = (...roots: string[]) =>
  roots.flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)));
const inDocs = filesIn("docs").filter((file) => /\.\w+$/.test(file));
const pages = ["README.md", "CHANGELOG.md", ...inDocs.filter((file) => file.endsWith(".md"))];
const sources = filesIn("app", "bin", "components", "lib", "public", "python", "scripts").filter(
  (file) => /\.(tsx?|js|py|toml|yaml)$/.test(file) && !/generated|node_modules|\.test\./.test(file),
);

const prose = (page: string) => readFileSync(page, "utf8").replaceAll(/^ *```[^]*?^ *```/gm, "");

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = [
  ...pages.flatMap((from) =>
    [
      ...prose(from)
        .replaceAll(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g),
    ].map(([, path, anchor]) => ({ from, to: path ? join(dirname(from), path) : from, anchor })),
  ),
  ...sources.flatMap((from) =>
    [...readFileSync(from, "utf8").matchAll(/\b(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)].map(
      ([, path, anchor]) => ({ from, to: normalize(path), anchor }),
    ),
  ),
];

it("every link to a file or a heading, from the docs or the source, leads to one", () => {
  const broken = links.filter(
    ({ to, anchor }) => !existsSync(to) || (anchor && !anchorsOf(to).includes(anchor)),
  );
  expect(broken.map(({ from, to, anchor = "" }) => `${from}: ${to}#${anchor}`)).toEqual([]);
});

it("the README leads to every page, and some page shows each image", () => {
  const isLinked = (file: string) =>
    links.some(({ from, to }) => to === file && (from === "README.md" || !file.endsWith(".md")));
  expect(inDocs.filter((file) => !isLinked(file))).toEqual([]);
});
