import { defineConfig } from "tsdown";

const shared = { platform: "node", target: "node20.19", fixedExtension: false } as const;

export default defineConfig([
  { ...shared, entry: { cli: "lib/cli/main.ts" }, outDir: "dist", dts: false },
]);
