import { betterAuth } from "better-auth/minimal";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { emailSchema, groupsSchema, labelSchema } from "../../../contract/people/access";
import type { Context } from "../../runtime/context";
import { addPerson, changePerson } from "../people";
import { findPerson } from "../people.store";
import { authOptions } from "./auth-options";
import { isWithheld, readClaims, type Claims } from "./claims";
import type { Provider } from "./provider";

const PROVIDER_ID = "oidc";
const ACTOR = "single sign-on";

/**
 * A separate better-auth instance, because it waits for the provider's discovery and password
 * sign-in must not.
 */
export function createSingleSignOn(context: Context, secret: string, provider: Provider) {
  const options = authOptions(context, secret);
  const auth = betterAuth({
    ...options,
    account: { encryptOAuthTokens: true },
    user: {
      ...options.user,
      validateUserInfo: ({ user, source }) =>
        adoptGroups(context, provider, user.id ?? "", source.oauth?.profile ?? {}),
    },
    plugins: [
      genericOAuth({
        config: [
          {
            providerId: PROVIDER_ID,
            discoveryUrl: provider.discoveryUrl,
            clientId: provider.clientId,
            clientSecret: provider.clientSecret,
            authentication: "basic",
            scopes: provider.scopes,
            requireIdTokenVerification: true,
            disableSignUp: true,
            getUserInfo: (tokens) =>
              readClaims(provider, tokens).catch((err: unknown) => {
                context.log.warn({ err }, "cannot read a person's claims from the provider");
                return null;
              }),
            async mapProfileToUser(claims) {
              if (claims.emailVerified) await admitNewcomer(context, provider, claims);
              return {};
            },
          },
        ],
      }),
    ],
  });

  /** Sends the browser to the provider, which sends it back to `finish`. */
  async function start(request: Request): Promise<Response> {
    const callbackURL = new URL(request.url).searchParams.get("next") ?? "/";
    const answer = await auth.handler(
      new Request(`${context.publicUrl}/api/auth/sign-in/social`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ provider: PROVIDER_ID, callbackURL }),
      }),
    );
    if (answer.ok) return new Response(null, { status: 302, headers: answer.headers });
    const error = answer.status === 403 ? "invalid_next" : "provider_unreachable";
    return Response.redirect(`${context.publicUrl}/sign-in?error=${error}`);
  }

  return { start, finish: auth.handler };
}

async function admitNewcomer(context: Context, { role }: Provider, claims: Claims): Promise<void> {
  const email = emailSchema.safeParse(claims.email).data;
  if (!role || !email || (await findPerson(context.store.db, { email }))) return;
  const name = labelSchema.safeParse(claims.name).data;
  await addPerson(context, { email, name, role, groups: [] }, ACTOR);
}

async function adoptGroups(context: Context, provider: Provider, id: string, claims: Claims) {
  if (!provider.groupsClaim) return;
  if (isWithheld(claims, provider.groupsClaim)) return { error: "groups_overage" };
  // Providers leave the claim out for someone in no group, and some send a lone group as a string.
  const { data: groups } = groupsSchema.safeParse([claims[provider.groupsClaim] ?? []].flat());
  if (!groups) return { error: "groups_unreadable" };
  const person = await findPerson(context.store.db, { id });
  if (JSON.stringify(person?.groups) === JSON.stringify(groups)) return;
  await changePerson(context, id, { groups }, ACTOR);
}
