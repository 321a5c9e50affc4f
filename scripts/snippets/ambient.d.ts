// What the docs' snippets take for granted: the reader's own code, and names from an earlier snippet.
interface Refund {
  order_id: string;
  amount: number;
}

declare const billing: {
  refund(args: Refund, options: { idempotencyKey: string; signal?: AbortSignal }): Promise<object>;
};
declare const secret: string;
declare const rawBody: string;
declare const request: { headers: Record<string, string> };
declare const runs: { save(state: string): Promise<void>; load(): Promise<string> };

declare const gate: import("countersign/sdk").Countersign;
declare const agentTools: import("@openai/agents").Tool[];
declare const langchainTools: import("@langchain/core/tools").DynamicStructuredTool[];
declare const aiTools: { issue_refund: import("ai").Tool<Refund, object> };
declare const model: import("ai").LanguageModel;
declare const refund: (args: Refund) => Promise<object>;
