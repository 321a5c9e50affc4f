// Tells an MCP client that has no key where its person can sign in (RFC 9728).
import { LOOPBACK } from "../contract/http/proxy-settings";
import { messageOf } from "../sdk/errors";
import { Connection } from "../sdk/http/connection";
import { refused } from "./incoming";

const METADATA = "/.well-known/oauth-protected-resource";

/** Where the gateway is, by its operator's word. */
interface OwnAddress {
  port: number;
  publicUrl?: string;
}

/**
 * The origin to announce. The gate sends keys to it, so a request's Host may only choose among the
 * gateway's own names.
 */
function originFor(url: URL, { port, publicUrl }: OwnAddress): string | undefined {
  if (publicUrl !== undefined) return publicUrl;
  const isOwn = LOOPBACK.includes(url.hostname) && Number(url.port || 80) === port;
  return isOwn ? `http://${url.host}` : undefined;
}

/** Answers for the well-known documents, and has each 401 point at its own. */
export function protectedResource(address: OwnAddress) {
  const gate = new Connection({});
  return async (http: Request, answer: () => Promise<Response>): Promise<Response> => {
    const url = new URL(http.url);
    const origin = originFor(url, address);
    const path = url.pathname.replace(/\/$/, "");
    if (path.startsWith("/.well-known/")) {
      if (http.method !== "GET" || !path.startsWith(`${METADATA}/mcp/`))
        return refused(404, "There is no such document.");
      if (origin === undefined)
        return refused(
          404,
          "People can sign in at this address once the gateway has --public-url.",
        );
      return describe(gate, origin, path.slice(METADATA.length));
    }
    const response = await answer();
    if (response.status === 401 && origin) {
      const challenge = `Bearer resource_metadata="${origin}${METADATA}${path}"`;
      response.headers.set("www-authenticate", challenge);
    }
    return response;
  };
}

/**
 * Answers for any server name, even an unknown one, so that a stranger cannot discover the real
 * ones.
 */
async function describe(gate: Connection, origin: string, path: string): Promise<Response> {
  try {
    const { issuer } = await gate.send<{ issuer: string }>("/gateway-addresses", { origin });
    return Response.json({
      resource: origin + path,
      authorization_servers: [issuer],
      bearer_methods_supported: ["header"],
    });
  } catch (error) {
    return refused(503, messageOf(error));
  }
}
