// What a program asks a person for, and which agents they may give it.
import { isRefusal, refuse, type Refusal } from "../../contract/http/problem";
import { isLive } from "../../contract/people/access";
import type { AuthorizationRequest, ConnectionOffer } from "../../contract/people/oauth";
import { mayUse, type Person } from "../../contract/people/roles";
import { listKeys } from "../access/keys.store";
import { ownOrigins } from "../access/sign-in/origin";
import type { InForceCache } from "../policy/in-force";
import { namesInForce } from "../policy/names";
import type { Context } from "../runtime/context";
import { gatewayAt } from "./addresses.store";
import { clientOf, isLoopback, mayReturnTo } from "./clients";

export type OAuthServices = Context & { inForceCache: InForceCache };

const invalid = (detail: string) => refuse("invalid_request", detail);

export async function offerFor(
  services: OAuthServices,
  person: Person,
  request: AuthorizationRequest,
): Promise<ConnectionOffer | Refusal> {
  const client = await clientOf(services, request.client_id);
  if (isRefusal(client)) return client;
  if (!mayReturnTo(client, request.redirect_uri))
    return invalid("The program wants you sent to an address that it did not register.");
  const redirect = new URL(request.redirect_uri);
  const gateway = await gatewayOf(services, request.resource);
  if (isRefusal(gateway)) return gateway;
  if (!gateway && !isLoopback(redirect))
    return invalid("A key for the gate itself is given only to a program on your own machine.");

  const elsewhere = redirect.protocol === "https:" ? redirect.host : redirect.protocol;
  return {
    email: person.email,
    client: client.name,
    returnsTo: isLoopback(redirect) ? null : elsewhere,
    gateway,
    agents: await agentsFor(services, person, { direct: !gateway }),
  };
}

/**
 * The gateway at `resource`, or null for the gate itself. Any other address is refused, since
 * whoever runs it would be sent a key.
 */
async function gatewayOf({ store, publicUrl }: Context, resource: string) {
  if (!URL.canParse(resource)) return invalid("resource: must be the address of an MCP server");
  const { origin, pathname } = new URL(resource);
  if (pathname === "/" && ownOrigins(publicUrl).includes(origin)) return null;
  const name = await gatewayAt(store.db, origin);
  return name === null
    ? invalid(`${origin} is neither this gate, which is at ${publicUrl}, nor one of its gateways.`)
    : { name, origin };
}

/**
 * The agents that a person may connect. A `direct` key can report its own outcomes, so it is
 * offered only for coding agents that are not confined to a gateway.
 */
async function agentsFor(services: OAuthServices, person: Person, { direct }: { direct: boolean }) {
  const { store, clock, inForceCache } = services;
  const keys = direct ? await listKeys(store.db) : [];
  function isEnforced(agent: string) {
    const own = keys.filter(({ kind, name }) => kind === "agent" && name === agent);
    return own.some(({ via }) => via) && !own.some((key) => !key.via && isLive(key, clock.now()));
  }

  const offered: string[] = [];
  for (const agent of (await namesInForce(services)).agents) {
    const { policy } = await inForceCache.of(store.db, { agent });
    const hasShell =
      policy.observed.includes(agent) || (policy.allows(agent, "Bash") && policy.tool("Bash"));
    if (direct && (!hasShell || isEnforced(agent))) continue;
    if (mayUse(person, policy.usableBy(agent) ?? [])) offered.push(agent);
  }
  return offered;
}
