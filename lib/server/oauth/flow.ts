// The authorization code flow with PKCE. The library runs it; its codes are in the store, and its tokens are keys.
import OAuth from "@node-oauth/oauth2-server";
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import { OAUTH_LIMITS, type AuthorizationRequest } from "../../contract/people/oauth";
import type { Person } from "../../contract/people/roles";
import { connectKey } from "../access/keys";
import type { Context } from "../runtime/context";
import { clientOf, mayReturnTo, type Client } from "./clients";
import { findCode, saveCode, useUpCode, type Consent } from "./codes.store";
import { offerFor, type OAuthServices } from "./offer";

type Registered = OAuth.Client & Client;

const grants = ["authorization_code"];
const TOKEN_SECONDS = OAUTH_LIMITS.tokenDays * 86_400;

/** `resource` is what a request for a token names, if it names any. */
function serverFor(context: Context, resource?: string) {
  const { db } = context.store;
  const model: Omit<OAuth.AuthorizationCodeModel, "getAccessToken"> = {
    async getClient(id) {
      const client = await clientOf(context, id);
      return !isRefusal(client) && { ...client, id, grants, redirectUris: client.redirects };
    },
    validateRedirectUri: (uri, client: Registered) => Promise.resolve(mayReturnTo(client, uri)),
    async saveAuthorizationCode(code, client, user: Consent) {
      await saveCode(db, code.authorizationCode, user, code.expiresAt);
      return { ...code, client, user };
    },
    async getAuthorizationCode(authorizationCode) {
      const found = await findCode(db, authorizationCode);
      if (!found) return null;
      const { consent: user, expiresAt } = found;
      const { clientId: id, redirectUri, codeChallenge } = user;
      const proof = { redirectUri, codeChallenge, codeChallengeMethod: "S256" };
      return { authorizationCode, expiresAt, client: { id, grants }, user, ...proof };
    },
    revokeAuthorizationCode: ({ authorizationCode }) => useUpCode(db, authorizationCode),
    async saveToken({ accessTokenExpiresAt }: OAuth.Token, client: Registered, user: Consent) {
      if (resource !== undefined && originOf(resource) !== originOf(user.resource))
        throw new OAuth.InvalidGrantError("The code was given for another resource.");
      // A hook cannot send its user to sign in again, so its key lasts until it is ended.
      const seconds = user.gateway === null ? undefined : TOKEN_SECONDS;
      const key = await connectKey(context, { ...user, client: client.name, seconds });
      if (isRefusal(key)) throw new OAuth.InvalidGrantError(key.detail);
      const expiry = seconds ? { accessTokenExpiresAt } : {};
      return { accessToken: key.key, ...expiry, client, user, agent: key.name, email: key.for };
    },
  };
  return new OAuth({
    model: model as OAuth.AuthorizationCodeModel,
    requirePKCE: true,
    allowEmptyState: true,
    allowExtendedTokenAttributes: true,
    authorizationCodeLifetime: OAUTH_LIMITS.codeSeconds,
    accessTokenLifetime: TOKEN_SECONDS,
  });
}

const originOf = (url: string) => URL.canParse(url) && new URL(url).origin;

/**
 * Returns an OAuth refusal, and rethrows anything else. The library wraps a store's fault in a
 * ServerError.
 */
function refusalIn(error: unknown): OAuth.OAuthError {
  if (!(error instanceof OAuth.OAuthError)) throw error;
  if (error instanceof OAuth.ServerError) throw error.inner ?? error;
  return error;
}

/** Where the person's browser goes next: with a code for `agent`, or with their refusal if that is null. */
export async function answerRequest(
  services: OAuthServices,
  person: Person,
  { agent, ...request }: AuthorizationRequest & { agent: string | null },
): Promise<{ redirect: string } | Refusal> {
  const offer = await offerFor(services, person, request);
  if (isRefusal(offer)) return offer;
  const { redirect_uri: redirectUri, state, resource } = request;
  function back(name: "code" | "error", value: string) {
    const url = new URL(redirectUri);
    url.searchParams.set(name, value);
    url.searchParams.set("iss", services.publicUrl);
    if (state !== undefined) url.searchParams.set("state", state);
    return { redirect: url.href };
  }
  if (agent === null) return back("error", "access_denied");
  if (!offer.agents.includes(agent))
    return refuse("forbidden", `The policy does not offer you ${agent} here.`);

  const consent: Consent = {
    ...{ personId: person.id, agent, gateway: offer.gateway?.name ?? null },
    ...{ clientId: request.client_id, redirectUri, resource },
    codeChallenge: request.code_challenge,
  };
  const asked = new OAuth.Request({ method: "GET", headers: {}, query: request });
  return serverFor(services)
    .authorize(asked, new OAuth.Response(), { authenticateHandler: { handle: () => consent } })
    .then(
      ({ authorizationCode }) => back("code", authorizationCode),
      (error: unknown) => refuse("invalid_request", refusalIn(error).message),
    );
}

export async function exchangeCode(
  context: Context,
  { headers }: Request,
  body: Record<string, string>,
): Promise<Response> {
  const asked = { method: "POST", headers: Object.fromEntries(headers), query: {}, body };
  const answer = new OAuth.Response();
  try {
    await serverFor(context, body.resource).token(new OAuth.Request(asked), answer);
    return Response.json(answer.body);
  } catch (error) {
    const { name, message, code: status } = refusalIn(error);
    return Response.json({ error: name, error_description: message }, { status });
  }
}
