// One call's tool, as its server defined it when it was last looked up.
import { notRun } from "../../contract/actions/sentences";
import type { Json, JsonObject } from "../../contract/values/json";
import { messageOf, NothingHappened } from "../errors";
import type { ActionsApi } from "../http/actions-api";
import { definitionsOf, digestOfTool, type Definitions, type Tool } from "./definitions";
import type { CallRequest } from "./messages";
import type { Upstream } from "./upstream";

export class CalledTool {
  /** Undefined until the server has listed its tools. */
  #digest?: string;
  #tool?: Tool;
  readonly #definitions: Definitions;

  /** `name` is the server's own, and `meta` goes with each request for the list. */
  constructor(
    upstream: Upstream,
    private readonly name: Json | undefined,
    private readonly meta: JsonObject,
    private readonly onFound?: (tool: Tool) => void,
  ) {
    this.#definitions = definitionsOf(upstream);
  }

  /** For the proposal. A claim that comes later asks the server again. */
  get terms() {
    return { definition: this.#digest, definitionNow: this.definitionNow };
  }

  readonly definitionNow = (): Promise<string> => {
    this.#definitions.forget();
    return this.#lookUp();
  };

  /**
   * What the model is told if the call should not be proposed. A repeated one always is, since it may have run.
   * So is one that policy does not list or only observes: the gate records it, and shows no schema.
   */
  async objection(api: ActionsApi, { tool, args }: CallRequest, isNew: boolean) {
    // A cached tool list may be stale, so ask the server again before refusing a call or resuming one.
    if (isNew && (await this.#faultOf(args, () => this.#lookUp())) === null) return null;
    const fault = await this.#faultOf(args, this.definitionNow);
    if (!fault || !isNew) return null;
    const { tools, observed } = await api.listing([tool]);
    return tools.length > 0 && !observed ? fault : null;
  }

  /** For what was granted, which a reviewer may have amended. */
  async refuseMisfit(args: JsonObject): Promise<void> {
    const misfit = await this.#definitions.misfitOf(this.#tool, args);
    if (misfit) throw new NothingHappened(misfit);
  }

  async #faultOf(args: JsonObject, lookUp: () => Promise<string>): Promise<string | null> {
    try {
      await lookUp();
    } catch (error) {
      return notRun(messageOf(error));
    }
    const misfit = await this.#definitions.misfitOf(this.#tool, args);
    return misfit && `${misfit} Nothing ran. Call again with corrected arguments.`;
  }

  async #lookUp(): Promise<string> {
    this.#digest = undefined;
    this.#tool = await this.#definitions.find(this.name, this.meta);
    if (this.#tool) this.onFound?.(this.#tool);
    return (this.#digest = digestOfTool(this.#tool));
  }
}
