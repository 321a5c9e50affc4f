// As TypeScript, this file would have the server load a compiler and keep it.

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  images: { unoptimized: true },
  // Types have a check of their own, which a first `npm start` should not wait for.
  typescript: { ignoreBuildErrors: true },
  // Development mode would otherwise write instructions for coding agents into the checkout.
  agentRules: false,
  experimental: { agentUpgrade: false },
  turbopack: { root: process.cwd() },
  outputFileTracingRoot: process.cwd(),
  // Nothing reads the traces, which take a quarter of a build.
  outputFileTracingExcludes: { "*": ["**/*"] },
};

export default config;
