// servers.json, as MCP clients and editors save it.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ClientCredentialsProvider } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { parse as parseEnv } from "dotenv";
import { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "../contract/values/json";
import { ArgumentHeaders } from "../sdk/mcp/argument-headers";
import type { RemoteServer } from "../sdk/mcp/remote-wire";
import type { LocalServer } from "../sdk/mcp/wire";
import { readCommentedJson } from "./commented-json";
import { credentialsIn } from "./credentials";
import { bareVariableIn, substituted, workspaceOf } from "./variables";

export interface Server {
  name: string;
  prefix: string;
  place: LocalServer | RemoteServer;
  /** Whether a client may tell it which folders to work in. */
  takesRoots: boolean;
  /** Whether a call may be run on the gateway's own connection, once its client has gone. */
  runLate: boolean;
  /** Whether it is sent a signed grant with each call. */
  signed: boolean;
  /** What must never reach a client. An access token is among them once it has been issued. */
  credentials(): string[];
  /** Set once it is known to speak only the revisions that begin with a handshake. */
  needsHandshake?: true;
}

const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });
const text = z.union([z.string(), z.boolean().transform(String)], "must be a text");
const headers = z
  .record(z.string(), text)
  .default({})
  .refine(
    (given) => Object.entries(given).every(([name, it]) => /^[\w-]+:[ -~]*$/.test(`${name}:${it}`)),
    "must be plain names, each with one line of ASCII",
  );

const common = {
  prefix: z.string().default(""),
  runLate: z.boolean().optional(),
  signed: z.boolean().default(false),
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
};
const localSchema = z.object({
  ...common,
  command: z.string("must be given, or else url").min(1),
  args: z.array(text).default([]),
  /** Null takes a variable away. */
  env: z.record(z.string(), text.nullable()).default({}),
  envFile: z.string().min(1).optional(),
  cwd: z.string().optional(),
  roots: z.boolean().default(false),
});
const transport = z
  .unknown()
  .refine((type) => type !== "sse", "only Streamable HTTP is spoken")
  .optional();
const remoteSchema = z.object({
  ...common,
  url: httpUrl.refine((url) => !/^\w+:\/\/[^/]*@/.test(url), "cannot hold a password; use headers"),
  command: z.undefined("does not go with url").optional(),
  envFile: z.undefined("does not go with url; write ${VARIABLE} in headers").optional(),
  type: transport,
  transport,
  transportType: transport,
  headers,
  oauth: z
    .strictObject({
      issuer: httpUrl,
      clientId: z.string(),
      clientSecret: z.string(),
      scope: z.string().optional(),
    })
    .optional(),
});
const entriesSchema = z.record(
  z.string().regex(/^(?!\.+$)[^\p{C}\s]([^\p{C}]{0,98}[^\p{C}\s])?$/u),
  z.record(z.string(), z.json(), "must be an object, with a command or a url"),
  "must map each name, of 100 visible characters at most, to its server",
);

const URL_KEYS = ["url", "serverUrl", "httpUrl"];
const READ_KEYS = [...Object.keys({ ...localSchema.shape, ...remoteSchema.shape }), ...URL_KEYS];

const BY_POLICY = "the policy lists each agent's tools";
/**
 * Other unknown keys are ignored, since clients add their own. Ignoring these would drop a
 * restriction or a setting, so they are refused.
 */
const NOT_HONOURED = new Map([
  ...["includeTools", "excludeTools", "disabledTools"].map((key) => [key, BY_POLICY] as const),
  ["sandboxEnabled", "make the sandbox part of command"],
  ["headersHelper", "use headers or oauth"],
  ["environment", "write env"],
  ["arguments", "write args"],
]);

const spelling = (key: string) => key.toLowerCase().replace(/[\W_]|s$/g, "");

function objectionTo(key: string, value: Json): string | undefined {
  if (key === "env" || key === "headers") {
    const [name] = Object.values(value ?? {}).flatMap((it: Json) => bareVariableIn(it) ?? []);
    return name && `write the variable ${name} as \${${name}}`;
  }
  if (READ_KEYS.includes(key)) return undefined;
  const meant = READ_KEYS.find((known) => spelling(known) === spelling(key));
  const instead = meant ? `write ${meant}` : NOT_HONOURED.get(key);
  const isEmpty = key !== "includeTools" && ["[]", "false"].includes(JSON.stringify(value));
  return instead && !isEmpty ? `is not read; ${instead}` : undefined;
}

function parsed<T>(schema: z.ZodType<T>, value: unknown, path: string[]): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const causes = error.issues.map((it) => `${[...path, ...it.path].join(".")}: ${it.message}`);
  throw new Error(causes.join("; "));
}

function remoteOf({ url, headers, oauth }: z.infer<typeof remoteSchema>) {
  const authProvider =
    oauth && new ClientCredentialsProvider({ ...oauth, expectedIssuer: oauth.issuer });
  return { url: new URL(url), headers, authProvider, argumentHeaders: new ArgumentHeaders() };
}

interface Environment {
  /** The servers file. */
  file: string;
  env: NodeJS.ProcessEnv;
  readText: (file: string) => Promise<string>;
}

type Entry = ReturnType<typeof substituted> & { name: string; path: string[] };

/** Leaves out COUNTERSIGN_KEY, since a project's `.env` may hold the gateway's own key. */
async function readEnvFile(envFile: string, { file, readText }: Environment) {
  const { COUNTERSIGN_KEY, ...rest } = parseEnv(
    await readText(resolve(workspaceOf(file), envFile)),
  );
  return rest;
}

const secretsAmong = (variables: Record<string, string>) =>
  Object.entries(variables).filter(([, value]) => !existsSync(value));

async function localServerOf({ name, path, filled, taken }: Entry, around: Environment) {
  const entry = parsed(localSchema, filled, path);
  const { command, args, env, envFile, cwd, prefix, roots, signed, runLate = !roots } = entry;
  const given = { ...(envFile && (await readEnvFile(envFile, around))), ...env };
  const named = withoutNulls(given);
  const credentials = credentialsIn({ variables: secretsAmong(taken), named, others: args });
  const place = { command, args, cwd, env: withoutNulls({ ...getDefaultEnvironment(), ...given }) };
  return {
    name,
    prefix,
    place,
    takesRoots: roots,
    runLate,
    signed,
    credentials: () => credentials,
  };
}

const withoutNulls = (values: Record<string, string | null>) =>
  Object.fromEntries(Object.entries(values).filter((it): it is [string, string] => it[1] !== null));

async function serverOf(given: Entry, around: Environment): Promise<Server> {
  const { name, path, taken } = given;
  const filled = given.filled as JsonObject;
  const [urlKey, second] = URL_KEYS.filter((key) => key in filled);
  if (!urlKey) return localServerOf(given, around);
  if (second) throw new Error(`${path.join(".")}: has both ${urlKey} and ${second}; keep one`);
  const variables = secretsAmong(taken);
  const entry = parsed(remoteSchema, { ...filled, url: filled[urlKey] }, path);
  const place = remoteOf(entry);
  const named = {
    ...Object.fromEntries(place.url.searchParams),
    ...entry.headers,
    secret: entry.oauth?.clientSecret ?? "",
  };
  const known = new Set(credentialsIn({ variables, named, others: [] }));
  const credentials = () => [...known.add(place.authProvider?.tokens()?.access_token ?? "")];
  const { prefix, signed, runLate = true } = entry;
  return { name, prefix, place, takesRoots: true, runLate, signed, credentials };
}

/** VS Code has them under `servers`, and in its settings under `mcp.servers`. */
function entriesIn(root: Json) {
  const { mcpServers, servers, mcp } = isJsonObject(root) ? root : ({} as JsonObject);
  const places = {
    mcpServers,
    servers,
    "mcp.servers": isJsonObject(mcp) ? mcp.servers : undefined,
  };
  const [key, second] = Object.entries(places).filter(([, it]) => it !== undefined);
  if (!key) throw new Error('it has neither "mcpServers" nor "servers"');
  if (second) throw new Error(`it has both "${key[0]}" and "${second[0]}"; keep one`);
  const entries = Object.entries(parsed(entriesSchema, key[1], [key[0]]))
    .filter(([, entry]) => entry.disabled !== true && entry.enabled !== false)
    .map(([name, entry]) => ({ name, path: [key[0], name], entry }));
  if (entries.length === 0) throw new Error(`${key[0]} names no server`);
  return entries;
}

/** Throws the problems that it finds. Its messages never include a variable's value. */
export async function readServers(text: string, around: Environment): Promise<Server[]> {
  const entries = entriesIn(readCommentedJson(text)).map(({ entry, ...named }) => ({
    ...named,
    ...substituted(entry, around.env, workspaceOf(around.file)),
    objections: Object.entries(entry).flatMap(([key, value]) => {
      const objection = objectionTo(key, value);
      return objection ? `${[...named.path, key].join(".")}: ${objection}` : [];
    }),
  }));
  const problems = entries.flatMap(({ name, missing, objections }) => [
    ...objections,
    ...missing.map((variable) => `${name} needs the variable ${variable}, which is not set`),
  ]);
  if (problems.length > 0) throw new Error(problems.join("; "));
  return Promise.all(entries.map((entry) => serverOf(entry, around)));
}

/** The remote server of `countersign mcp --url`, with each `--header` as `Name: value`. */
export function remoteServer(url: string, lines: string[], env: NodeJS.ProcessEnv): RemoteServer {
  const headers = lines.map((line) => {
    const [, name, value] = /^\s*([^:\s]+)\s*:(.*)$/.exec(line) ?? [];
    if (!name) throw new Error('A --header is written "Name: value".');
    return [name, value?.trim()];
  });
  const { filled, missing } = substituted(
    { url, headers: Object.fromEntries(headers) as Json },
    env,
  );
  if (missing.length > 0) throw new Error(`The variable ${missing.join(", ")} is not set.`);
  return remoteOf(parsed(remoteSchema, filled, []));
}
