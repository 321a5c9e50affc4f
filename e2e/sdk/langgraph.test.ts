import { randomUUID } from "node:crypto";
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import {
  Command,
  interrupt,
  MemorySaver,
  MessagesAnnotation,
  ParentCommand,
  Send,
  StateGraph,
} from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { tool as olderTool } from "langchain-core-1.1/tools";
import { describe, expect, it } from "vitest";
import { guardTools } from "../../lib/sdk/adapters/langchain";
import { orderSchema, PAUSED } from "./drivers/driver";
import { graphCalling, heardIn, THREAD, toolsFor } from "./drivers/langchain";
import { newOrder, useShop } from "./shop";

const shop = useShop();

const guarded = (name: string, run = shop.write, make = tool) =>
  guardTools(shop.gate, [make(run, { name, schema: orderSchema })], { pause: true })[0];

const graphOf = (node, checkpointer = new MemorySaver()) =>
  new StateGraph(MessagesAnnotation)
    .addNode("work", async (state, config) => ({
      messages: [new AIMessage(JSON.stringify(await node(state, config)))],
    }))
    .addEdge("__start__", "work")
    .compile({ checkpointer });

/** Runs a graph. Each step resolves with the question that it stops at, or else with its last message. */
function driving(graph, byId = false) {
  let id: string;
  async function step(input: unknown) {
    const state = await graph.invoke(input, THREAD);
    const [asked] = state.__interrupt__ ?? [];
    id = asked?.id;
    if (asked) return asked.value.countersign ? PAUSED : asked.value;
    return JSON.parse(state.messages.at(-1).content);
  }
  return {
    step,
    start: () => step({ messages: [] }),
    answer: (value: unknown) => step(new Command({ resume: byId ? { [id]: value } : value })),
  };
}

const approve = async ({ order_id }) => shop.approve((await shop.actionOf(order_id)).id);
const stateOf = async ({ order_id }) => (await shop.actionOf(order_id)).state;

const asking =
  (...questions: string[]) =>
  async (order) => {
    const answers = questions.map((question) => interrupt(question));
    await shop.write(order);
    return answers.join();
  };

describe.each([false, true])("an answer (given by its interrupt's id: %s)", (byId) => {
  it("that ends the gate's pause is not taken for the tool's own", async () => {
    const order = newOrder();
    const refund = guarded("issue_refund", asking("Which account?"));
    const run = driving(
      graphOf(() => refund.invoke(order)),
      byId,
    );
    expect([await run.start(), await run.answer(true)]).toEqual([PAUSED, PAUSED]);
    await approve(order);
    expect(await run.answer(true)).toBe("Which account?");
    expect(await run.answer("Savings")).toBe("Savings");
    expect([await stateOf(order), shop.effects(order)]).toEqual(["verified", 1]);
  });

  it("stays with its question, before and after a guarded call", async () => {
    const order = newOrder();
    const refund = guarded("issue_refund", asking("Which account?"));
    const node = async () => [interrupt("Who?"), await refund.invoke(order), interrupt("Receipt?")];
    const run = driving(graphOf(node), byId);
    expect([await run.start(), await run.answer("Ada")]).toEqual(["Who?", PAUSED]);
    await approve(order);
    expect(await run.answer(true)).toBe("Which account?");
    expect(await run.answer("Savings")).toBe("Receipt?");
    expect(await run.answer("By post")).toEqual(["Ada", "Savings", "By post"]);
  });

  it("goes to the one of two parallel tools that asked", async () => {
    const tools = ["Account?", "Reason?"].map((question) => guarded("note", asking(question)));
    const orders = [newOrder(), newOrder()];
    const node = () => Promise.all(tools.map((each, index) => each.invoke(orders[index])));
    const run = driving(graphOf(node), byId);
    let heard = await run.start();
    while (typeof heard === "string") heard = await run.answer(`To ${heard}`);
    expect(heard).toEqual(["To Account?", "To Reason?"]);
  });
});

describe("a tool that pauses", () => {
  it("may ask more questions than it has attempts", async () => {
    const order = newOrder();
    const note = guarded("checked_note", asking("1", "2", "3", "4"));
    const run = driving(graphOf(() => note.invoke(order)));
    await run.start();
    expect((await shop.actionOf(order.order_id)).lastAttempt.outcome).toBe("paused");
    for (const answer of "abc") await run.answer(answer);
    expect(await run.answer("d")).toBe("a,b,c,d");
  });

  it("for a payment in its own graph is done only once that is", async () => {
    const [errand, payment] = [newOrder(), newOrder()];
    const refund = guarded("issue_refund");
    const inner = graphOf(() => refund.invoke(payment), true);
    const delegate = guarded("note", async () => (await inner.invoke({ messages: [] })) && "Paid");
    const run = driving(graphOf(() => delegate.invoke(errand)));
    expect([await run.start(), await run.answer(true)]).toEqual([PAUSED, PAUSED]);
    expect(await stateOf(errand)).toBe("ready");
    await approve(payment);
    expect(await run.answer(true)).toBe("Paid");
    expect([await stateOf(errand), shop.effects(payment)]).toEqual(["completed", 1]);
  });

  it("is let through by a plain guard too", async () => {
    const order = newOrder();
    const note = shop.gate.guard("note", asking("Sure?"));
    const run = driving(graphOf(async () => (await note(order, { key: order.order_id })).result));
    expect([await run.start(), await run.answer("Yes")]).toEqual(["Sure?", "Yes"]);
  });
});

it("goes on without an answer once the call is approved", async () => {
  const order = newOrder();
  const refund = guarded("issue_refund");
  const run = driving(graphOf(() => refund.invoke(order)));
  await run.start();
  await approve(order);
  expect(await run.step(null)).toEqual(order);
});

it.each([
  ["no answer", () => null],
  ["their ids", (ids) => new Command({ resume: Object.fromEntries(ids.map((id) => [id, true])) })],
])("resumes parallel branches with %s, and leaves another's question open", async (_, resumeOf) => {
  const orders = [newOrder(), newOrder()];
  const refund = guarded("issue_refund");
  const branches = [...orders.map((order) => new Send("pay", order)), new Send("ask", {})];
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("pay", async (order) => void (await refund.invoke(order)))
    .addNode("ask", () => void interrupt("Close the account?"))
    .addConditionalEdges("__start__", () => branches)
    .compile({ checkpointer: new MemorySaver() });
  let state = await graph.invoke({ messages: [] }, THREAD);

  async function resume() {
    const ids = state.__interrupt__.filter(({ value }) => value.countersign).map(({ id }) => id);
    state = await graph.invoke(resumeOf(ids), THREAD);
    return { open: state.__interrupt__.length, effects: orders.map(shop.effects) };
  }
  expect(await resume()).toEqual({ open: 3, effects: [0, 0] });
  await approve(orders[1]);
  expect(await resume()).toEqual({ open: 2, effects: [0, 1] });
  await approve(orders[0]);
  expect(await resume()).toEqual({ open: 1, effects: [1, 1] });
  expect(state.__interrupt__[0].value).toBe("Close the account?");
});

it("passes on a tool's command to the parent graph", async () => {
  const order = newOrder();
  const handover = new ParentCommand(new Command({ goto: "billing", graph: Command.PARENT }));
  await expect(guarded("note", () => Promise.reject(handover)).invoke(order)).rejects.toBe(
    handover,
  );
  expect(await stateOf(order)).toBe("completed");
});

describe("a node that is replayed under fresh call ids", () => {
  const calling = (name: string, ...orders: object[]) => {
    const tools = new ToolNode([guarded(name)]);
    return async (_, config) => {
      const tool_calls = orders.map((args) => ({ id: randomUUID(), name, args }));
      const messages = [new AIMessage({ content: "", tool_calls })];
      return (await tools.invoke({ messages }, config)).messages.length;
    };
  };

  it("runs the payment that was approved", async () => {
    const order = newOrder();
    const run = driving(graphOf(calling("issue_refund", order)));
    expect(await run.start()).toBe(PAUSED);
    await approve(order);
    expect([await run.answer(true), shop.effects(order)]).toEqual([1, 1]);
  });

  it("does not repeat what it did before the pause", async () => {
    const order = newOrder();
    const note = calling("note", order);
    const node = async (state, config) =>
      (await note(state, config)) + (await note(state, config)) + interrupt("More?");
    const run = driving(graphOf(node));
    await run.start();
    expect([await run.answer(1), shop.effects(order)]).toEqual([3, 2]);
  });
});

it("does not run arguments that were changed after the approval", async () => {
  const order = newOrder();
  const graph = graphCalling(
    toolsFor({ address: shop.address, destination: shop.destination.url }),
    order,
  );
  await graph.invoke({ messages: [] }, THREAD);
  await approve(order);
  const tool_calls = [{ id: "call_1", name: "issue_refund", args: { ...order, amount: 4000 } }];
  const update = { messages: [new AIMessage({ id: "ask", content: "", tool_calls })] };
  expect(heardIn(await graph.invoke(new Command({ resume: true, update }), THREAD))).toBe(PAUSED);
  expect(shop.effects(order)).toBe(0);
});

it("guards a tool that takes a string", async () => {
  const [echo] = guardTools(shop.gate, [tool((text: string) => `${text}!`, { name: "get_order" })]);
  expect(await echo.invoke("a-plain-string")).toBe("a-plain-string!");
  expect((await shop.actionOf("a-plain-string")).envelope.args).toEqual({
    input: "a-plain-string",
  });
});

it("guards a tool of @langchain/core 1.1", async () => {
  const order = newOrder();
  const refund = guarded("issue_refund", asking("Which account?"), olderTool);
  const run = driving(graphOf(() => refund.invoke(order)));
  await run.start();
  await approve(order);
  expect([await run.answer(true), await run.answer("Cash")]).toEqual(["Which account?", "Cash"]);
});
