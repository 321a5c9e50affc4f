import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { client } from "../support/client";
import { startGate } from "../support/gate";
import { onBothStores } from "../support/stores";
import { startIdentityProvider } from "./identity-provider";

const claimsOf = (name, more = {}) => ({
  email: `${name}@example.com`,
  email_verified: true,
  ...more,
});

/** Follows the redirects as a browser would, until they reach a page of the gate. */
async function signOn(gateUrl, account, next = "/approvals") {
  const jar = new Map();
  const cookie = () => [...jar].map((pair) => pair.join("=")).join("; ");
  let url = new URL(`/api/auth/oidc?${new URLSearchParams({ next })}`, gateUrl);
  while (/^\/(api|auth|interaction)\b/.test(url.pathname)) {
    if (url.pathname.startsWith("/interaction")) url.searchParams.set("account", account);
    const { headers } = await fetch(url, { redirect: "manual", headers: { cookie: cookie() } });
    for (const line of headers.getSetCookie()) jar.set(...line.split(";")[0].split(/=(.*)/));
    url = new URL(headers.get("location") ?? "/no-redirect", url);
  }
  const { person } = (await client(gateUrl, { cookie: cookie() }).get("/api/console/me")).body;
  return { at: url.href.replace(gateUrl, ""), person };
}

onBothStores("single sign-on", (newStore) => {
  const accounts = {
    member: claimsOf("Member", { groups: ["finance", "ops"] }),
    newcomer: claimsOf("newcomer", { name: "New Comer", groups: "ops" }),
    unverified: claimsOf("admin", { email_verified: false }),
    garbled: claimsOf("garbled", { groups: [{ id: 1 }] }),
  };
  let provider, gate;

  async function start(env) {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const started = await startGate(await newStore());
    vi.unstubAllEnvs();
    return started;
  }

  beforeAll(async () => {
    provider = await startIdentityProvider(accounts);
    gate = await start(provider.env);
    for (const email of ["member@example.com", "garbled@example.com"]) {
      await gate.admin.post("/api/console/people", { email, role: "reviewer", groups: ["legal"] });
    }
  });
  afterAll(async () => {
    await gate.close();
    provider.close();
  });

  it("says that the provider is down, and follows its groups once it is up", async () => {
    expect(await signOn(gate.url, "member")).toEqual({ at: "/sign-in?error=provider_unreachable" });
    provider.register(gate.url);
    expect(await signOn(gate.url, "member")).toMatchObject({
      at: "/approvals",
      person: { email: "member@example.com", role: "reviewer", groups: ["finance", "ops"] },
    });

    delete accounts.member.groups;
    expect((await signOn(gate.url, "member")).person.groups).toEqual([]);
    expect((await gate.admin.get("/api/console/changes")).body.items[0]).toMatchObject({
      actor: "single sign-on",
      text: "Changed member@example.com: left finance; left ops",
    });
  });

  it.each([
    ["newcomer", "/", "signup_disabled"],
    ["unverified", "/", "account_not_linked"],
    ["garbled", "/", "groups_unreadable"],
    ["member", "https://example.com", "invalid_next"],
  ])("turns away %s on the way to %s", async (account, next, error) => {
    provider.register(gate.url);
    const { at, person } = await signOn(gate.url, account, next);
    expect(at).toContain(`/sign-in?error=${error}`);
    expect(person).toBeUndefined();
  });

  it("admits a newcomer when a role is set for them", async ({ onTestFinished }) => {
    const open = await start({ ...provider.env, COUNTERSIGN_OIDC_ROLE: "viewer" });
    onTestFinished(() => open.close());
    provider.register(open.url);
    const { person } = await signOn(open.url, "newcomer");
    expect(person).toMatchObject({ name: "New Comer", role: "viewer", groups: ["ops"] });
  });
});
