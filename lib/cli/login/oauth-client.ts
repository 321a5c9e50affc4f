// The command line as an OAuth client of a gate. It reads no metadata, so one gate cannot send its user to another.
import { hash, randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { z } from "zod";
import { OAUTH_PATHS, type AuthorizationRequest } from "../../contract/people/oauth";
import { nameSchema } from "../../contract/values/names";
import { messageOf } from "../../sdk/errors";
import type { Address } from "../../sdk/http/connection";
import { proxiedFetch } from "../../sdk/http/proxied-fetch";
import { awaitRedirect } from "./redirect";

const ANSWER_MS = 15_000;

const tokenSchema = z.object({
  access_token: z.string().regex(/^\w+$/),
  agent: nameSchema,
  email: z.email(),
});
const errorSchema = z.object({ error_description: z.string().regex(/^\P{Cc}*$/u) });

async function post<T>(gate: string, path: string, body: object, schema: z.ZodType<T>): Promise<T> {
  const json = { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await proxiedFetch(gate + path, {
    method: "POST",
    ...(body instanceof URLSearchParams ? { body } : json),
    redirect: "manual",
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch((error: Error) => {
    throw new Error(`No answer from ${gate} (${messageOf(error.cause ?? error)}).`);
  });
  const answer: unknown = await response.json().catch(() => null);
  const { data } = schema.safeParse(answer);
  if (response.ok && data) return data;
  const refusal = errorSchema.safeParse(answer).data;
  throw new Error(
    refusal
      ? `${gate} refused: ${refusal.error_description}`
      : `${gate} answered ${response.status}, but not as Countersign 0.3 or later does.`,
  );
}

/** `show` is given the link at which the person signs in. */
export async function signIn(gate: string, show: (link: string) => void) {
  const secret = () => randomBytes(32).toString("base64url");
  const [state, code_verifier] = [secret(), secret()];
  const redirect = await awaitRedirect(state);
  try {
    const { uri: redirect_uri } = redirect;
    const { client_id } = await post(
      gate,
      OAUTH_PATHS.registration,
      { client_name: `countersign login on ${hostname()}`, redirect_uris: [redirect_uri] },
      z.object({ client_id: z.string() }),
    );
    const request: AuthorizationRequest = {
      ...{ response_type: "code", client_id, redirect_uri, state, resource: gate },
      code_challenge: hash("sha256", code_verifier, "base64url"),
      code_challenge_method: "S256",
    };
    show(`${gate}${OAUTH_PATHS.authorization}?${new URLSearchParams(request)}`);

    const code = (await redirect.answer).get("code");
    if (code === null) throw new Error("The sign-in was refused, so nothing has changed.");
    const grant = {
      grant_type: "authorization_code",
      client_id,
      redirect_uri,
      code,
      code_verifier,
    };
    const token = await post(gate, OAUTH_PATHS.token, new URLSearchParams(grant), tokenSchema);
    return { key: token.access_token, agent: token.agent, email: token.email };
  } finally {
    redirect.close();
  }
}

/** Ends a key that signing in made. A gate that is gone must not keep its user from leaving. */
export async function revoke({ url, key: token }: Address): Promise<void> {
  if (!url || !token) return;
  await post(url, OAUTH_PATHS.revocation, new URLSearchParams({ token }), z.object({})).catch(
    (error: unknown) =>
      console.error(`${messageOf(error)} Your old key may still work: end it there, in Settings.`),
  );
}
