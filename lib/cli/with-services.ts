import { existsSync } from "node:fs";
import type { Services } from "../server/services";

export function configuredPublicUrl(): string | undefined {
  const text = process.env.COUNTERSIGN_PUBLIC_URL;
  if (!text) return undefined;
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname !== "/") {
    throw new Error(
      `COUNTERSIGN_PUBLIC_URL must be an origin such as https://gate.example.com, not "${text}".`,
    );
  }
  return url.origin;
}

/**
 * Runs a command directly on the store, even while a server has it open. If the environment names a
 * server but no store, it refuses to create a store, and warns before it uses an existing one.
 */
export async function withServices<T>(work: (services: Services) => Promise<T>): Promise<T> {
  const {
    COUNTERSIGN_URL: url,
    COUNTERSIGN_TOKEN: token,
    COUNTERSIGN_DATABASE_URL: named,
  } = process.env;
  if (named || !(url || token)) return withStore(work);
  const { configuredStoreUrl, describeLocation, locate } = await import("../server/db/location");
  const path = describeLocation(locate(configuredStoreUrl()));
  const variable = url ? "COUNTERSIGN_URL" : "COUNTERSIGN_TOKEN";
  if (!existsSync(path)) {
    throw new Error(
      [
        `Nothing was done: ${variable} names a server, but this command would make a new store at ${path}.`,
        token
          ? "Only the policy and audit commands act on a server. Run this one where its store is."
          : "COUNTERSIGN_TOKEN is empty. With a token, the policy and audit commands act on that server.",
        `To act on a store, set COUNTERSIGN_DATABASE_URL, or unset ${variable}.`,
      ].join("\n"),
    );
  }
  return withStore((services) => {
    if (URL.parse(url ?? "")?.origin !== services.publicUrl)
      console.error(
        `warning: this acts on the store at ${path}, which may not be that of the server that ${variable} names.`,
      );
    return work(services);
  });
}

/** For a command that has no use for an empty store. */
export async function withExistingStore<T>(work: (services: Services) => Promise<T>): Promise<T> {
  const { configuredStoreUrl, locateExisting } = await import("../server/db/location");
  // Where only a server is named, the refusal of withServices says more.
  if (process.env.COUNTERSIGN_DATABASE_URL || !process.env.COUNTERSIGN_URL)
    locateExisting(configuredStoreUrl());
  return withServices(work);
}

export async function withStore<T>(
  work: (services: Services) => Promise<T>,
  databaseUrl?: string,
): Promise<T> {
  const configured = configuredPublicUrl();
  const { openContext } = await import("../server/runtime/context");
  const { createServices, prepareStore } = await import("../server/services");
  const { configuredStoreUrl } = await import("../server/db/location");
  const { findAddress } = await import("../server/runtime/address.store");
  const context = await openContext({
    databaseUrl: databaseUrl ?? configuredStoreUrl(),
    publicUrl: `http://127.0.0.1:${Number(process.env.COUNTERSIGN_LISTEN_PORT) || 3000}`,
  });
  try {
    await prepareStore(context);
    const publicUrl = configured ?? (await findAddress(context.store.db)) ?? context.publicUrl;
    return await work(createServices({ ...context, publicUrl }));
  } finally {
    await context.close();
  }
}
