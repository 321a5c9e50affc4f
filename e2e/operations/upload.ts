import { once } from "node:events";
import { connect } from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";

interface Upload {
  url: string;
  /** Such as `POST /api/v1/actions`. */
  line: string;
  headers: Record<string, string>;
  parts: Buffer[];
  chunked: boolean;
}

/** Opens a request and sends its headers. Like Python's urllib, it reads nothing until it has sent everything. */
export function startUpload({ url, line, headers, parts, chunked }: Upload) {
  const { hostname, host, port } = new URL(url);
  const framing = chunked
    ? { "transfer-encoding": "chunked" }
    : { "content-length": parts.reduce((sum, part) => sum + part.length, 0) };
  const all = {
    host,
    connection: "close",
    "content-type": "application/json",
    ...framing,
    ...headers,
  };
  const fields = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  const socket = connect(Number(port), hostname);
  socket.write(`${line} HTTP/1.1\r\n${fields.join("")}\r\n`);

  const frames = chunked
    ? [...parts.flatMap((part) => [`${part.length.toString(16)}\r\n`, part, "\r\n"]), "0\r\n\r\n"]
    : parts;
  return {
    socket,
    async finish() {
      for (const frame of frames) if (!socket.write(frame)) await once(socket, "drain");
      const answer = await text(Readable.from(socket));
      return { status: Number(answer.split(" ")[1]), answer };
    },
  };
}
