import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** What the model has been told so far. */
interface Conversation {
  model: string;
  instructions: string;
  /** The user's latest message. */
  input: string;
  /** The replies of the tools and handoffs it has called, oldest first. */
  results: string[];
}

/** A final answer, or the tools to call. A handoff is the tool `transfer_to_NAME`. */
export type Reply = string | { tool: string; args?: object }[];

interface ScriptedModel {
  /** The base URL for an OpenAI client. */
  url: string;
  close(): Promise<void>;
}

interface ChatRequest {
  model: string;
  stream?: boolean;
  messages: { role: string; content?: string | { text?: string }[] | null }[];
}

type Script = (conversation: Conversation) => Reply | Promise<Reply>;

/** Serves OpenAI's chat completions on loopback, streamed or not, so that real model clients need no key. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    answer(script, request, response).catch((error: unknown) => {
      response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

async function answer(script: Script, request: IncomingMessage, response: ServerResponse) {
  const chat = (await json(request)) as ChatRequest;
  const reply = await script(conversationOf(chat));
  const message = messageOf(reply, chat.messages.length);
  const completion = (object: string, part: object) =>
    JSON.stringify({
      id: `chatcmpl-${chat.messages.length}`,
      object,
      created: Math.floor(Date.now() / 1000),
      model: chat.model,
      choices: [{ index: 0, ...part, finish_reason: message.tool_calls ? "tool_calls" : "stop" }],
      usage: usageOf(chat.messages, message),
    });
  if (chat.stream) {
    const chunk = completion("chat.completion.chunk", { delta: message });
    response.setHeader("content-type", "text/event-stream");
    response.end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  } else {
    response.setHeader("content-type", "application/json");
    response.end(completion("chat.completion", { message }));
  }
}

function conversationOf({ model, messages }: ChatRequest): Conversation {
  const said = (role: string) =>
    messages
      .filter((message) => message.role === role)
      .map(({ content }) =>
        Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? ""),
      );
  return {
    model,
    instructions: said("system").join("\n"),
    input: said("user").at(-1) ?? "",
    results: said("tool"),
  };
}

function messageOf(reply: Reply, position: number) {
  if (typeof reply === "string") return { role: "assistant", content: reply };
  const tool_calls = reply.map(({ tool, args = {} }, index) => ({
    index,
    id: `call_${position}_${index}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(args) },
  }));
  return { role: "assistant", content: null, tool_calls };
}

/** A token for every four characters. */
function usageOf(prompt: object, completion: object) {
  const tokens = (value: object) => Math.ceil(JSON.stringify(value).length / 4);
  const [prompt_tokens, completion_tokens] = [tokens(prompt), tokens(completion)];
  return { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
}
