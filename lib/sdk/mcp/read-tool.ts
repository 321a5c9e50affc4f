import type { JsonObject } from "../../contract/json";
import type { Reader } from "../read-back";
import { resultIn } from "./messages";
import type { Upstream } from "./upstream";

/** The server's tool that shows what one of its writes did. */
export interface ReadTool {
  write: string;
  read: string;
  /** Each of the read's arguments, with the write's argument that supplies it. */
  args: [name: string, from: string][];
}

/** Reads `WRITE=READ[:ARG[=FROM],…]`. */
export function parseReadTool(text: string): ReadTool {
  const [, write, read, list] = /^([^=]+)=([^:=]+)(?::(.+))?$/.exec(text) ?? [];
  if (!write || !read) {
    throw new TypeError(`"${text}" is not WRITE=READ:ARG, such as write_file=read_text_file:path.`);
  }
  const args = (list?.split(",") ?? []).map((pair): [string, string] => {
    const [name = "", from = name] = pair.split("=").map((word) => word.trim());
    return [name, from];
  });
  return { write, read, args };
}

export const readerOf =
  (upstream: Upstream, { read, args }: ReadTool, meta: JsonObject): Reader<JsonObject> =>
  async (written, { signal }) => {
    const given = args.map(([name, from]) => [name, written[from]]);
    const params = { name: read, arguments: Object.fromEntries(given) as JsonObject, _meta: meta };
    return { status: 200, body: resultIn(await upstream.callTool(params, signal)) };
  };
