// The gateway's servers: which one owns each tool name, and the gateway's own connection to each.
import { unescape } from "node:querystring";
import { definitionsOf, type Tool } from "../sdk/mcp/definitions";
import { connect, type Connection } from "./connection";
import { OWN_META } from "./revisions";
import type { Server } from "./servers-file";

export class Catalogue {
  /** By the name that the policy knows a tool by. */
  readonly #owners = new Map<string, Server>();
  readonly #own = new Map<Server, Promise<Connection>>();

  constructor(readonly servers: Server[]) {}

  named(name: unknown): Server | undefined {
    return this.servers.find((server) => server.name === name);
  }

  /** A name may have a slash, which clients write escaped or not. */
  at(pathname: string): Server | undefined {
    const path = unescape(pathname).replace(/\/$/, "");
    return this.servers.find(({ name }) => path === `/mcp/${name}`);
  }

  ownerOf(tool: string): Server | undefined {
    return this.#owners.get(tool);
  }

  /** The policy could not tell two tools of one name apart, so the first server to list it keeps it. */
  clashOf(server: Server, ownName: string): string | null {
    const tool = server.prefix + ownName;
    const owner = this.ownerOf(tool) ?? server;
    if (owner === server) return null;
    return `The tool ${tool} is that of the server ${owner.name}. Give it or ${server.name} a "prefix".`;
  }

  /**
   * Records a server's tools. Returns an error message for each name that another server has taken.
   */
  enter(server: Server, tools: Tool[]): string[] {
    for (const { name } of tools)
      if (!this.ownerOf(server.prefix + name)) this.#owners.set(server.prefix + name, server);
    return tools.flatMap(({ name }) => this.clashOf(server, name) ?? []);
  }

  /** The gateway's own connection to a server, reopened if it has ended. */
  connectionTo(server: Server): Promise<Connection> {
    const forget = () => this.#own.delete(server);
    const known = this.#own.get(server);
    if (known) return known;
    const opening = connect(server, null, () => undefined);
    this.#own.set(server, opening);
    opening.then(({ upstream }) => upstream.closed.addEventListener("abort", forget), forget);
    return opening;
  }

  async list(server: Server): Promise<Tool[]> {
    const connection = await this.connectionTo(server);
    if (!("tools" in Object(connection.greeting.capabilities))) return [];
    const definitions = definitionsOf(connection.upstream);
    definitions.forget();
    return definitions.list(OWN_META);
  }

  close(): void {
    for (const opening of this.#own.values())
      void opening.then(
        (connection) => connection.close(),
        () => undefined,
      );
  }
}
