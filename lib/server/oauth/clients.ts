// Anyone may register a client, so nothing is stored: its id is its registration, signed.
import { errors, jwtVerify, SignJWT } from "jose";
import { z } from "zod";
import { refuse, type Refusal } from "../../contract/http/problem";
import { LOOPBACK } from "../../contract/http/proxy-settings";
import { labelSchema } from "../../contract/people/access";
import { OAUTH_LIMITS } from "../../contract/people/oauth";
import { sharedSecret } from "../access/secrets.store";
import { newToken } from "../access/tokens";
import type { Context } from "../runtime/context";

export interface Client {
  name: string;
  redirects: string[];
}

/**
 * Editors' own schemes. Any other custom scheme must contain a dot, which rules out `javascript:`,
 * `file:` and the like.
 */
const EDITORS = ["cursor:", "vscode:", "vscode-insiders:", "windsurf:", "zed:"];

export const isLoopback = ({ protocol, hostname }: URL): boolean =>
  protocol === "http:" && LOOPBACK.includes(hostname);

function isSafeRedirect(uri: string): boolean {
  if (!/^[a-z][!-~]+$/i.test(uri) || uri.includes("#") || !URL.canParse(uri)) return false;
  const url = new URL(uri);
  const { protocol, username, password } = url;
  if (username || password) return false;
  return (
    protocol === "https:" || isLoopback(url) || EDITORS.includes(protocol) || protocol.includes(".")
  );
}

export const registrationSchema = z.object({
  client_name: labelSchema.default("A program with no name"),
  redirect_uris: z
    .array(
      z
        .string()
        .refine(
          isSafeRedirect,
          "must be https, http on loopback, or an application's own scheme, with no fragment or password",
        ),
    )
    .min(1)
    .max(10),
});

const signingKey = async ({ store }: Context) =>
  Buffer.from(await sharedSecret(store.db, "oauth clients", newToken()));

/** Every client is public, whatever it asks for: PKCE takes the place of a secret. */
export async function register(context: Context, asked: z.infer<typeof registrationSchema>) {
  const client: Client = { name: asked.client_name, redirects: asked.redirect_uris };
  const id = await new SignJWT({ ...client })
    .setProtectedHeader({ alg: "HS256" })
    .sign(await signingKey(context));
  if (id.length > OAUTH_LIMITS.clientId)
    return refuse("invalid_request", "client_name and redirect_uris are too long together.");
  const terms = { grant_types: ["authorization_code"], response_types: ["code"] };
  return Response.json(
    { client_id: id, ...asked, ...terms, token_endpoint_auth_method: "none" },
    { status: 201 },
  );
}

export async function clientOf(context: Context, id: string): Promise<Client | Refusal> {
  const key = await signingKey(context);
  try {
    return (await jwtVerify<Client>(id, key, { algorithms: ["HS256"] })).payload;
  } catch (error) {
    if (!(error instanceof errors.JOSEError)) throw error;
    return refuse(
      "invalid_request",
      "The program has not registered with this gate. Remove the server from it, and add it again.",
    );
  }
}

/** A program on the person's machine takes whichever port is free (RFC 8252). */
const withoutPort = (uri: string) =>
  uri.replace(/^(http:\/\/(?:[\w.]+|\[::1\])):\d{1,5}(?=[/?]|$)/, "$1");

export const mayReturnTo = ({ redirects }: Client, uri: string): boolean =>
  isSafeRedirect(uri) && redirects.map(withoutPort).includes(withoutPort(uri));
