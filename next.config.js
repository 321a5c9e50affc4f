// As TypeScript, this file would have the server load a compiler and keep it.

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  images: { unoptimized: true },
  // Types have a check of their own, which a first `npm start` should not wait for.
  typescript: { ignoreBuildErrors: true },
  // Development mode would otherwise write instructions for coding agents into the checkout.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // A first start should not wait for half a gigabyte of cache to be written.
    turbopackFileSystemCacheForBuild: false,
  },
  turbopack: { root: process.cwd() },
  outputFileTracingRoot: process.cwd(),
};

export default config;
