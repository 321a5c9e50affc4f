// What is particular to each framework. What all adapters share is in adapters.test.ts.
import { AIMessage } from "@langchain/core/messages";
import { tool as langchainTool } from "@langchain/core/tools";
import { Command, interrupt } from "@langchain/langgraph";
import { Agent, tool as agentTool, webSearchTool } from "@openai/agents";
import { generateText, stepCountIs, tool as aiTool } from "ai";
import { describe, expect, it } from "vitest";
import { NothingHappened } from "../../lib/sdk";
import { guardTools as guardAi } from "../../lib/sdk/adapters/ai";
import { guardTools as guardLangchain } from "../../lib/sdk/adapters/langchain";
import { guardTools as guardAgents } from "../../lib/sdk/adapters/openai-agents";
import { modelCalling } from "./drivers/ai";
import { orderSchema, PAUSED } from "./drivers/driver";
import { graphCalling, heardIn, THREAD, toolsFor } from "./drivers/langchain";
import { runnerCalling } from "./drivers/openai-agents";
import { newOrder, useShop } from "./shop";

const shop = useShop();

describe("the OpenAI Agents SDK", () => {
  function agentWith(name: string, definition: object, options = {}) {
    const tool = agentTool({
      name,
      description: "",
      parameters: orderSchema,
      execute: shop.write,
      ...definition,
    });
    return new Agent({ name: "Support", tools: guardAgents(shop.gate, [tool], options) });
  }
  const failing = (error: Error) => ({ execute: () => Promise.reject(error) });

  it("waits in place without spending the tool's time-out, and joins the action to its run", async () => {
    const order = newOrder();
    const onWait = ({ id }: { id: string }) => void setTimeout(() => void shop.approve(id), 100);
    const runner = await runnerCalling("issue_refund", order);
    const { finalOutput } = await runner.run(
      agentWith("issue_refund", { timeoutMs: 50 }, { onWait }),
      "Go",
    );
    expect(JSON.parse(finalOutput)).toEqual(order);
    expect((await shop.actionOf(order.order_id)).run?.traceId).toMatch(/^[0-9a-f]{32}$/);
  });

  it.each([
    ["the default errorFunction, with tracing off", {}, true],
    ["a custom errorFunction", { errorFunction: () => "Oops" }, false],
  ])("does not take an error for success behind %s", async (_, definition, untraced) => {
    const runner = await runnerCalling("note", newOrder(), untraced);
    const { finalOutput } = await runner.run(
      agentWith("note", { ...failing(new Error("reset")), ...definition }),
      "Go",
    );
    expect(finalOutput).toContain("could not be confirmed");
    expect(finalOutput).not.toContain("Please try again");
  });

  it("hears NothingHappened from a tool with no errorFunction", async () => {
    const agent = agentWith("note", {
      ...failing(new NothingHappened("closed")),
      errorFunction: null,
    });
    const { finalOutput } = await (await runnerCalling("note", newOrder())).run(agent, "Go");
    expect(finalOutput).toContain("nothing was changed");
  });

  it.each([false, true])(
    "keeps apart two runs that use one call id (untraced: %s)",
    async (untraced) => {
      const order = newOrder();
      const runner = await runnerCalling("note", order, untraced);
      for (const input of ["Go", "Go"]) await runner.run(agentWith("note", {}), input);
      expect(shop.effects(order)).toBe(2);
    },
  );

  it("refuses a tool that runs elsewhere", () => {
    expect(() => guardAgents(shop.gate, [webSearchTool()])).toThrow("cannot be guarded");
  });
});

describe("LangGraph", () => {
  const resume = () => new Command({ resume: true });

  it("does not run arguments that were changed after the approval", async () => {
    const order = newOrder();
    const graph = graphCalling(
      toolsFor({ address: shop.address, destination: shop.destination.url }),
      order,
    );
    await graph.invoke({ messages: [] }, THREAD);
    await shop.approve((await shop.actionOf(order.order_id)).id);
    const tool_calls = [{ id: "call_1", name: "issue_refund", args: { ...order, amount: 4000 } }];
    const update = { messages: [new AIMessage({ id: "ask", content: "", tool_calls })] };
    expect(heardIn(await graph.invoke(new Command({ resume: true, update }), THREAD))).toBe(PAUSED);
    expect(shop.effects(order)).toBe(0);
  });

  it("lets a tool's own interrupt through", async () => {
    const order = newOrder();
    const asking = langchainTool(
      async (args) => interrupt("Sure?") && (await shop.write(args)) && "Noted",
      {
        name: "note",
        schema: orderSchema,
      },
    );
    const graph = graphCalling(guardLangchain(shop.gate, [asking]), order);
    expect(heardIn(await graph.invoke({ messages: [] }, THREAD))).toBe(PAUSED);
    expect(heardIn(await graph.invoke(resume(), THREAD))).toBe("Noted");
    expect(shop.effects(order)).toBe(1);
  });

  it("guards a tool that takes a string", async () => {
    const [echo] = guardLangchain(shop.gate, [
      langchainTool((text: string) => `${text}!`, { name: "get_order" }),
    ]);
    expect(await echo.invoke("a-plain-string")).toBe("a-plain-string!");
    expect((await shop.actionOf("a-plain-string")).envelope.args).toEqual({
      input: "a-plain-string",
    });
  });
});

describe("the Vercel AI SDK", () => {
  it("keeps apart two steps that use one call id, and drains a tool that streams", async () => {
    const order = newOrder();
    const note = aiTool({
      inputSchema: orderSchema,
      async *execute(args) {
        yield "Working";
        await shop.write(args);
        yield "Noted";
      },
    });
    const tools = guardAi(shop.gate, { note });
    const { text } = await generateText({
      model: modelCalling("note", order, 2),
      tools,
      prompt: "Go",
      stopWhen: stepCountIs(3),
    });
    expect([text, shop.effects(order)]).toEqual(["Noted", 2]);
  });

  it("does not run amended arguments that the tool's schema refuses", async () => {
    const order = newOrder();
    const onWait = ({ id }: { id: string }) =>
      void shop.amendAndApprove(id, { ...order, amount: "all" });
    const tools = guardAi(
      shop.gate,
      { issue_refund: aiTool({ inputSchema: orderSchema, execute: shop.write }) },
      { onWait },
    );
    const { text } = await generateText({
      model: modelCalling("issue_refund", order),
      tools,
      prompt: "Go",
      stopWhen: stepCountIs(2),
    });
    expect(text).toContain("do not fit the tool");
    expect(shop.effects(order)).toBe(0);
  });
});
