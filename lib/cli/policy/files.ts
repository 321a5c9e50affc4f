import { readFile } from "node:fs/promises";
import type { PolicyProblem } from "../../contract/policy/policy";
import { compilePolicy, loadParsersFor } from "../../policy/compile";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8; save it as UTF-8",
};

export async function readText(file: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new Error(`${file}: ${CAUSES[code] ?? message}`);
  }
}

/** Text from agents, destinations and other people must not control the terminal. */
export const printable = (line: string): string => line.replace(/\p{C}/gu, "\uFFFD");

export const located = (file: string, problems: PolicyProblem[], label = ""): string =>
  problems.map(({ line, message }) => `${file}:${line}: ${label}${message}`).join("\n");

/** Throws the file's problems, each as `FILE:LINE: cause`. */
export async function readPolicyFile(file: string) {
  const source = await readText(file);
  const compiled = compilePolicy(source);
  if (!compiled.ok) throw new Error(located(file, compiled.problems));
  await loadParsersFor(compiled.document);
  return { source, compiled };
}
