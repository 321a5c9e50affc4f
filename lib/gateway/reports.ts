// Tells the gate, for Settings, which servers answer and what tools they have.
import { SERVER_REPORTS } from "../contract/http/gateway";
import { redact } from "../contract/values/redact";
import { messageOf } from "../sdk/errors";
import type { ActionsApi } from "../sdk/http/actions-api";
import { DefinitionReports, isNameable } from "../sdk/mcp/definition-reports";
import { digestOfTool, type Tool } from "../sdk/mcp/definitions";
import { pause } from "../sdk/time";
import type { Catalogue } from "./catalogue";
import type { Server } from "./servers-file";

export class Reports {
  readonly #definitions: DefinitionReports;
  /** What the gateway's own connection last listed. A session may have started a newer server since. */
  readonly #listed = new Map<Server, { tools: Tool[]; reported?: string }>();
  readonly #stopping = new AbortController();

  constructor(
    private readonly api: ActionsApi,
    private readonly catalogue: Catalogue,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#definitions = new DefinitionReports(api);
  }

  async keepSending(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await this.#send().catch(this.onError);
      await Promise.allSettled([pause(SERVER_REPORTS.everyMs, signal)]);
    }
  }

  stop(): void {
    this.#stopping.abort();
  }

  /** Reports the tool definitions that a session has seen. */
  note(server: Server, tools: Tool[]): void {
    this.#definitions.send(tools, server.prefix).catch(this.onError);
  }

  async #send(): Promise<void> {
    const servers = await Promise.all(this.catalogue.servers.map((it) => this.#check(it)));
    if (this.#stopping.signal.aborted) return;
    for (const [server, listed] of this.#listed) {
      const digests = listed.tools.map((tool) => tool.name + digestOfTool(tool)).join();
      if (digests !== listed.reported) await this.#definitions.send(listed.tools, server.prefix);
      listed.reported = digests;
    }
    await this.api.reportServers({ servers });
  }

  async #check(server: Server) {
    const { catalogue } = this;
    let problem: string | undefined;
    try {
      const all = await catalogue.list(server);
      [problem] = catalogue.enter(server, all);
      const tools = all.filter(({ name }) => !catalogue.clashOf(server, name));
      this.#listed.set(server, { ...this.#listed.get(server), tools });
    } catch (error) {
      problem = redact(messageOf(error), server.credentials());
    }
    const { tools = [] } = this.#listed.get(server) ?? {};
    return {
      name: server.name,
      problem: problem?.slice(0, SERVER_REPORTS.problem).toWellFormed() ?? null,
      tools: tools.map(({ name }) => server.prefix + name).filter(isNameable),
    };
  }
}
