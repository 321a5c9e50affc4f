// Tells the gate how tools are defined, so that it can show admins what changes.
import type { ReportedDefinition } from "../../contract/actions/servers";
import { SERVER_REPORTS } from "../../contract/http/gateway";
import { only } from "./messages";
import type { ActionsApi } from "../http/actions-api";
import { digestOfTool, meaningOf, type Tool } from "./definitions";

/** Whether a policy could name it. */
export const isNameable = (tool: string): boolean => /^\P{Cc}+$/u.test(tool) && tool.length <= 200;

export class DefinitionReports {
  /** The digest that was last sent for each tool. */
  readonly #sent = new Map<string, string>();

  constructor(private readonly api: ActionsApi) {}

  /** Sends the definitions that have changed. If that fails, they are sent the next time. */
  async send(tools: Tool[], prefix = ""): Promise<void> {
    const news = tools
      .filter(({ name }) => name !== "" && isNameable(prefix + name))
      .map((own) => ({ own, tool: prefix + own.name, digest: digestOfTool(own) }))
      .filter(({ tool, digest }) => this.#sent.get(tool) !== digest);
    while (news.length > 0) {
      const batch = news.splice(0, SERVER_REPORTS.definitions);
      const described = batch.map(async ({ own, ...named }) => ({
        ...named,
        ...(await describe(own)),
      }));
      await this.api.reportDefinitions(await Promise.all(described));
      for (const { tool, digest } of batch) this.#sent.set(tool, digest);
    }
  }
}

async function describe(tool: Tool): Promise<Pick<ReportedDefinition, "text" | "hints">> {
  const { stringify } = await import("yaml");
  const text = stringify(meaningOf(tool), { sortMapEntries: true, lineWidth: 0 });
  const hints = Object.entries(only(tool.annotations, ["readOnlyHint", "destructiveHint"])).filter(
    ([, hint]) => typeof hint === "boolean",
  );
  return {
    text: text.slice(0, SERVER_REPORTS.definition).toWellFormed(),
    hints: { name: tool.name, ...Object.fromEntries(hints) },
  };
}
