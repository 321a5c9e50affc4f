import { defineConfig } from "tsdown";

const shared = { platform: "node", target: "node20.19", fixedExtension: false } as const;

export default defineConfig([
  {
    ...shared,
    entry: {
      cli: "lib/cli/main.ts",
      "policy-sources": "lib/server/policy/sources.ts",
    },
    outDir: "dist",
    dts: false,
    // The demo brings its own Agents SDK, since a user's is an optional peer.
    deps: { alwaysBundle: [/^@openai\/agents/], onlyBundle: false },
  },
  // Most of a hook's call is spent loading, and Node loads nothing faster than one CommonJS file.
  {
    ...shared,
    entry: { hook: "lib/cli/hook/main.ts" },
    outDir: "dist",
    dts: false,
    format: "cjs",
    minify: true,
    deps: {
      alwaysBundle: [/^@noble\/hashes/, "canonicalize", "commander"],
      onlyBundle: ["@noble/hashes", "canonicalize", "commander"],
      // An install is run by the whole program.
      neverBundle: [/hook\/install$/],
    },
    outputOptions: { dynamicImportInCjs: false },
    checks: { legacyCjs: false },
  },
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
