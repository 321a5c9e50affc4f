import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const manifest = require.resolve("countersign/package.json");

export const { version: VERSION } = require(manifest) as { version: string };

/** A file that ships with Countersign, whether it runs from source, from dist/ or under node_modules. */
export const packagePath = (...parts: string[]): string => join(dirname(manifest), ...parts);
