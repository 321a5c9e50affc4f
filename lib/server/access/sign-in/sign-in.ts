import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import { isRefusal, refuse, type Refusal } from "../../../contract/http/problem";
import { asEntitled, type Person } from "../../../contract/people/roles";
import { readBody } from "../../routing/input";
import { problemResponse } from "../../routing/problem";
import { systemClock } from "../../runtime/clock";
import type { Context } from "../../runtime/context";
import { Recent } from "../../runtime/recent";
import { findSignedIn } from "../people.store";
import { endPush } from "../second-factor.store";
import { hashToken } from "../tokens";
import { authOptions } from "./auth-options";
import { Guesses, type Guesser } from "./guesses";
import { oneTimeLink } from "./link";
import { checkOrigin } from "./origin";
import type { Provider } from "./provider";
import { createSingleSignOn } from "./single-sign-on";
import { totp } from "./totp";

const credentialsSchema = z.object({
  email: z.string().trim().toLowerCase().max(320),
  password: z.string(),
});
const passwordChangeSchema = z.object({ currentPassword: z.string(), newPassword: z.string() });
const passwordSchema = z.object({ password: z.string() });
/** Authenticators show a code with a space in it, which people copy too. */
const codeSchema = z.object({
  code: z
    .string()
    .max(100)
    .transform((code) => code.replace(/\s/g, "")),
});

type Handler = (request: Request, address: string) => Promise<Response | Refusal>;

export type SignIn = ReturnType<typeof createSignIn>;

export function createSignIn(context: Context, secret: string, provider: Provider | null) {
  const { publicUrl, clock } = context;
  const auth = betterAuth({
    ...authOptions(context, secret),
    plugins: [oneTimeLink(context), ...totp(context)],
  });
  const singleSignOn = provider && createSingleSignOn(context, secret, provider);
  const guesses = new Guesses();
  /**
   * Caches each cookie's session token. Whether that session is still valid is checked at every
   * request.
   */
  const tokens = new Recent<string, string | undefined>(10_000);

  async function personOf({ headers }: Request): Promise<Person | null> {
    const token = await tokens.get(hashToken(headers.get("cookie") ?? ""), async () => {
      return (await auth.api.getSession({ headers }))?.session.token;
    });
    // better-auth dates a session by the system's clock.
    const person = token && (await findSignedIn(context.store.prepared, token, systemClock.now()));
    return person ? asEntitled(person) : null;
  }

  /** Passes on only the body given, so that no field or header that was not checked reaches better-auth. */
  const forward = (request: Request, body: object) =>
    auth.handler(
      new Request(request.url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          cookie: request.headers.get("cookie") ?? "",
        },
        body: JSON.stringify(body),
      }),
    );

  async function tryPassword(guesser: Guesser, request: Request, body: object) {
    const answer = guesses.wait(guesser, clock.now()) > 0 ? null : await forward(request, body);
    // Checked again, so that parallel guesses cannot get past the limit.
    const seconds = guesses.wait(guesser, clock.now());
    if (!answer || seconds > 0) return tooManyGuesses(seconds);
    if (!answer.ok) guesses.countWrong(guesser, clock.now());
    return answer;
  }

  // A script sends no origin, and a browser always does.
  const foreign = (request: Request) =>
    request.headers.has("origin") && checkOrigin(request, publicUrl);

  const signInByPassword: Handler = async (request, address) => {
    const body = foreign(request) || (await readBody(request, credentialsSchema));
    if (isRefusal(body)) return body;
    return tryPassword({ address, account: body.value.email }, request, body.value);
  };

  /** better-auth limits these guesses itself, for each account and in the store. */
  const giveCode: Handler = async (request) => {
    const body = foreign(request) || (await readBody(request, codeSchema));
    return isRefusal(body) ? body : forward(request, body.value);
  };

  /** For a change to one's own account, which the password must confirm. */
  const confirmed =
    (schema: z.ZodType<object>, more = {}, then?: (person: Person) => Promise<void>): Handler =>
    async (request, address) => {
      const person = await personOf(request);
      if (!person) return refuse("unauthenticated", "Sign in first.");
      const body = checkOrigin(request, publicUrl) ?? (await readBody(request, schema));
      if (isRefusal(body)) return body;
      const answer = await tryPassword({ address, account: person.email }, request, {
        ...body.value,
        ...more,
      });
      if (answer.ok) await then?.(person);
      return answer;
    };

  // better-auth has many more routes, some of which change a person. Only these are reachable.
  const handlers: Record<string, Handler | undefined> = {
    "POST /api/auth/sign-in/email": signInByPassword,
    "POST /api/auth/change-password": confirmed(
      passwordChangeSchema,
      {
        revokeOtherSessions: true,
      },
      ({ id }) => endPush(context.store.db, id),
    ),
    "POST /api/auth/two-factor/enable": confirmed(passwordSchema),
    "POST /api/auth/two-factor/disable": confirmed(passwordSchema),
    "POST /api/auth/two-factor/generate-backup-codes": confirmed(passwordSchema),
    "POST /api/auth/two-factor/verify-totp": giveCode,
    "POST /api/auth/two-factor/verify-backup-code": giveCode,
    "POST /api/auth/sign-out": async (request) =>
      checkOrigin(request, publicUrl) ?? forward(request, {}),
    "GET /api/auth/get-session": auth.handler,
    "GET /api/auth/link": auth.handler,
    "GET /api/auth/oidc": singleSignOn?.start,
    "GET /api/auth/callback/oidc": singleSignOn?.finish,
  };

  async function handle(request: Request, address: string): Promise<Response> {
    const route = `${request.method} ${new URL(request.url).pathname}`;
    const answer =
      (await handlers[route]?.(request, address)) ??
      refuse("not_found", `There is no route ${route}.`);
    return isRefusal(answer) ? problemResponse(answer) : answer;
  }

  return { personOf, handle };
}

const tooManyGuesses = (seconds: number) =>
  Response.json(
    {
      code: "TOO_MANY_REQUESTS",
      message: `Too many wrong passwords. Try again in ${seconds} seconds.`,
    },
    { status: 429, headers: { "retry-after": String(seconds) } },
  );
