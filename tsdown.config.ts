import { defineConfig } from "tsdown";

const shared = { platform: "node", target: "node20.19", fixedExtension: false } as const;

export default defineConfig([
  { ...shared, entry: { cli: "lib/cli/main.ts" }, outDir: "dist", dts: false },
  {
    ...shared,
    name: "sdk",
    entry: {
      index: "lib/sdk/index.ts",
      "openai-agents": "lib/sdk/adapters/openai-agents.ts",
      langchain: "lib/sdk/adapters/langchain.ts",
      ai: "lib/sdk/adapters/ai.ts",
    },
    outDir: "dist/sdk",
    dts: false,
  },
]);
